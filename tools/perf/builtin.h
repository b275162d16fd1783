/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The commands, one in each builtin-NAME.c. Each takes its own name as argv[0], may reorder `argv`,
 * prints its own errors, and returns the exit status.
 */
#ifndef BUILTIN_H
#define BUILTIN_H

#include "cmd/context.h"

int cmd_annotate(struct perf_context *context, int argc, char **argv);
int cmd_compare(struct perf_context *context, int argc, char **argv);
int cmd_diff(struct perf_context *context, int argc, char **argv);
int cmd_mem(struct perf_context *context, int argc, char **argv);
int cmd_report(struct perf_context *context, int argc, char **argv);
int cmd_script(struct perf_context *context, int argc, char **argv);
int cmd_test(struct perf_context *context, int argc, char **argv);
int cmd_top(struct perf_context *context, int argc, char **argv);
int cmd_version(struct perf_context *context, int argc, char **argv);

#endif
