/* SPDX-License-Identifier: GPL-2.0-only */
/* Running the two commands of `perf compare`: to time them, and to record them. */
#ifndef CMD_BENCHMARK_H
#define CMD_BENCHMARK_H

#include "cmd/context.h"
#include "util/view/timing.h"

struct benchmark {
	const char *commands[NR_SIDES];
	struct string_list prepare; /* none, one for both, or one for each */
	const char *input;	    /* for their stdin; NULL is /dev/null */
	unsigned int nr_pairs;	    /* 0: as many as are worth the wait */
	unsigned int nr_warmups;
	bool no_shell, ignores_failure, shows_output, quiet;
};

/* Warm up, run the pairs, and fill in `timing` but for its texts. The caller frees its vectors. */
int benchmark__time(const struct benchmark *benchmark, struct timing *timing, struct error *error);

enum record_result {
	RECORD_DONE,
	RECORD_UNAVAILABLE, /* perf record is missing, or may not record here */
	RECORD_FAILED,	    /* the command did */
};

/*
 * Run one side under `perf record FLAGS...`, into the empty file `fd`, which children must inherit.
 * The error is set unless it is done.
 */
enum record_result benchmark__record(const struct benchmark *benchmark, size_t side,
				     const struct perf_context *context,
				     const struct string_list *flags, int fd, struct error *error);

#endif
