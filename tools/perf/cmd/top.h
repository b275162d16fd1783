/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * One run of `perf top`. There is one thread: the collector reads the recorder's pipe, and whenever
 * it would wait, the screen is refreshed and the keys are handled.
 */
#ifndef CMD_TOP_H
#define CMD_TOP_H

#include "cmd/code-flags.h"
#include "ui/stdio/report.h"

struct top_command {
	struct profile_command profile;
	struct report_format_options format;
	struct report_view_options view;
	struct report_style style;
	struct code_options code;
	struct string_list record_arguments;
	double delay; /* seconds between refreshes */
	bool stdio, has_call_chains, zero, hides_kernel, hides_user;
};

/* After parsing: show until the user quits or the recorder ends. Returns the exit status. */
int top_command__run(struct top_command *command, struct perf_context *context);

#endif
