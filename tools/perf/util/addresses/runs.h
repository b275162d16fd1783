/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Which instructions are sure to have run just before a sampled one.
 *
 * At the target of a jump, the instruction above may not have run at all, and the registers say
 * nothing of its address. So every jump of the function must be known, those of its jump tables and
 * its .cold part included. This needs symbols, but no debug info.
 */
#ifndef UTIL_ADDRESSES_RUNS_H
#define UTIL_ADDRESSES_RUNS_H

#include "util/flow/flow.h"

/* Zeroed, it is ready. The objects must outlive it. */
struct run_finder {
	struct flow flow;
	struct arena arena;
	struct u64map functions; /* by symbol */
};

/* Free what it has learnt. */
void run_finder__deinit(struct run_finder *finder);

struct run_before {
	u64 above; /* the instruction that falls through to it; 0 if there is none */
	/*
	 * Those that ran in a row, ending with `above`, unless control came from one of `jumps`.
	 * There are none if it may have come in yet other ways. They live as long as the finder.
	 */
	const u64 *addresses;
	size_t len;
	u64 jumps[MAX_RIVAL_JUMPS];
	size_t nr_jumps;
};

/* At most `max` of them, before a link-time address of an object that has a decoder. */
struct run_before run_finder__before(struct run_finder *finder, struct object *object, u64 address,
				     size_t max);

#endif
