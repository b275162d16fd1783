/* SPDX-License-Identifier: GPL-2.0-only */
/* `perf mem record`, which the distribution's perf refuses on a machine with no memory events. */
#ifndef CMD_MEM_RECORD_H
#define CMD_MEM_RECORD_H

#include "cmd/context.h"

/*
 * Replace this process with the distribution's `perf mem record`, or else with its `perf record` of
 * timer samples with registers. `action` is the word "record" in `context->command`. It returns
 * only if neither can be run, with an exit status, after saying why.
 */
int mem_record__run(const struct perf_context *context, char **action);

#endif
