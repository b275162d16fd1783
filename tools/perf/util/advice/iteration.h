/* SPDX-License-Identifier: GPL-2.0-only */
/* One pass through a trail's loop, with the functions on the way to the access. */
#ifndef UTIL_ADVICE_ITERATION_H
#define UTIL_ADVICE_ITERATION_H

#include "util/advice/trail.h"

struct iteration {
	u32 length;	  /* instructions */
	bool is_straight; /* it has no branch to mispredict, and no other call */
	bool is_open;	  /* other calls or inner loops make it longer than `length` */
	bool prefetches;
	double percent;	    /* of the profile */
	double own_percent; /* of that, in no inner loop */
	u64 count;	    /* how often the loop goes round, if that is a constant; else 0 */
};

/* The trail must be at a loop. */
struct iteration trail__iteration(const struct trail *trail);
/*
 * Whether an iteration may not come to this instruction of a frame, or may leave the loop between
 * the outermost frame's instruction `since` and it.
 */
bool trail__may_skip(const struct trail *trail, u32 frame, u32 insn, u32 since);

#endif
