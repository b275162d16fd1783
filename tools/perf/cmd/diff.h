/* SPDX-License-Identifier: GPL-2.0-only */
/* One run of `perf diff`. */
#ifndef CMD_DIFF_H
#define CMD_DIFF_H

#include "cmd/report.h"
#include "ui/stdio/diff.h"

struct diff_command {
	struct profile_command profile;
	struct report_format_options format;
	struct diff_options diff;
	struct diff_style style;
	u32 nr_old; /* with --vs, the inputs before it; else 0 */
	bool json;
};

/* After parsing, with two inputs or more: collect, compare and print. Returns the exit status. */
int diff_command__run(struct diff_command *command, struct terminal *terminal,
		      const struct option_parser *parser);

#endif
