/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Call chains from the last branch records (LBR) of recorded samples.
 *
 * In call-stack mode (`perf record --call-graph lbr`) the hardware keeps the calls that have not
 * returned, and they take the place of the user's frames. Otherwise it keeps the last branches
 * taken, which --branch-history puts before the callers.
 */
#ifndef UTIL_TRACE_LBR_H
#define UTIL_TRACE_LBR_H

#include "lib/vec.h"
#include "util/recording/sample.h"

/* Zeroed, with the first three members set, it is ready. */
struct lbr_frames {
	bool stitch, branch_history;
	u32 nr_registers; /* how many entries the hardware has; 0 if unknown */

	VEC(struct lbr_stack) stacks; /* each thread's last, by `thread->index`, for stitching */
	VEC(u64) chain;
	VEC(struct branch_entry) history;
	struct sample amended;
};

/* Free the stacks and the last call chain. */
void lbr_frames__deinit(struct lbr_frames *lbr);

/* Whether it was recorded with `--call-graph lbr`. */
static inline bool event__has_lbr_call_stacks(const struct event *event)
{
	return event__has(event, PERF_SAMPLE_BRANCH_STACK) &&
	       (event->attr.branch_sample_type & PERF_SAMPLE_BRANCH_CALL_STACK);
}

/* The sample itself, or a copy with a new call chain that holds until the next call. */
const struct sample *lbr_frames__amend(struct lbr_frames *lbr, const struct sample *sample);

#endif
