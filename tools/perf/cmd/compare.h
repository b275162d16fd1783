/* SPDX-License-Identifier: GPL-2.0-only */
/* One run of `perf compare`: time two commands, then record them to see where the time moved. */
#ifndef CMD_COMPARE_H
#define CMD_COMPARE_H

#include "cmd/benchmark.h"
#include "cmd/profile.h"

struct compare_command {
	struct benchmark benchmark;
	struct profile_command profile;
	const char *sort; /* NULL: a table of fields, and one of owners */
	const char *event;
	unsigned int nr_recordings; /* of each side */
	unsigned int max_rows;
	bool profiles, json;
};

/* After parsing. Returns the exit status, which does not depend on the verdict. */
int compare_command__run(struct compare_command *command, struct perf_context *context);

#endif
