/* SPDX-License-Identifier: GPL-2.0-only */
/* Samples and call chains from branch traces: Intel PT, Arm CoreSight (ETMv4 and ETE) and LBR. */
#ifndef UTIL_TRACE_TRACE_H
#define UTIL_TRACE_TRACE_H

#include "util/recording/recording.h"
#include "util/trace/options.h"

/*
 * recording__read(), which also decodes any trace into samples, and gives samples that have LBR
 * entries their call chains.
 */
int trace__read_recording(struct recording *recording, const struct read_options *options,
			  const struct itrace_options *itrace, struct error *error);

/* The remedy for a recording that has been read, and gave no samples. */
const char *trace__remedy_for_no_samples(const struct recording *recording);

#endif
