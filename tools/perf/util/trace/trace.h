/* SPDX-License-Identifier: GPL-2.0-only */
/* Samples from branch traces: Intel PT, and Arm CoreSight's ETMv4 and ETE. */
#ifndef UTIL_TRACE_TRACE_H
#define UTIL_TRACE_TRACE_H

#include "util/recording/recording.h"
#include "util/trace/options.h"

/* Have a reading decode any branch trace that it meets. `itrace` must outlive the reading. */
void read_options__decode_traces(struct read_options *options, const struct itrace_options *itrace);

#endif
