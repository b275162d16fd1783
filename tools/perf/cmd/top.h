/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * One run of `perf top`. There is one thread: the collector reads the recorder's pipe, and whenever
 * it would wait, the screen is refreshed and the keys are handled.
 */
#ifndef CMD_TOP_H
#define CMD_TOP_H

#include "cmd/report.h"

struct top_command {
	struct report_command report; /* with only its shared options */
	struct string_list record_arguments;
	char *chain_method; /* for the recorder, from --call-graph: "dwarf,4096"; or NULL */
	double delay;	    /* seconds between refreshes */
	bool has_call_chains, zero, hides_kernel, hides_user;
};

/* After parsing: show until the user quits or the recorder ends. Returns the exit status. */
int top_command__run(struct top_command *command, struct perf_context *context);

#endif
