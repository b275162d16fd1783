/* SPDX-License-Identifier: GPL-2.0-only */
/* What every command starts from. */
#ifndef CMD_CONTEXT_H
#define CMD_CONTEXT_H

#include "lib/cli/message.h"
#include "lib/cli/terminal.h"

/* What the options before the command, and ~/.perfconfig, have set. */
struct perf_context {
	struct config config;
	struct terminal terminal;
	const char *buildid_dir; /* NULL: the default */
	bool debug_type_profile; /* explain every answer */
	char **command_line;	 /* as it was typed */
	char **command;		 /* its end, from the command's name on */
};

/*
 * Replace this process with the distribution's perf, on the same command line. It returns only if
 * there is none, with an exit status, after saying so.
 */
int hand_over_to_system_perf(const struct perf_context *context);

#endif
