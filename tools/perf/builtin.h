/* SPDX-License-Identifier: GPL-2.0-only */
/* The commands. Each takes its own name as argv[0], and gives the exit status. */
#ifndef BUILTIN_H
#define BUILTIN_H

#include "lib/cli/config.h"
#include "lib/cli/message.h"
#include "lib/cli/options.h"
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

int cmd_annotate(struct perf_context *context, int argc, char **argv);
int cmd_diff(struct perf_context *context, int argc, char **argv);
int cmd_mem(struct perf_context *context, int argc, char **argv);
int cmd_report(struct perf_context *context, int argc, char **argv);
int cmd_script(struct perf_context *context, int argc, char **argv);
int cmd_test(struct perf_context *context, int argc, char **argv);
int cmd_version(struct perf_context *context, int argc, char **argv);

/* Replace this process with the distribution's perf, on the same command line. */
int hand_over_to_system_perf(const struct perf_context *context);

#endif
