/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Owners that have been found, each by its question and by only those frames of the call chain that
 * it depended on. Chains are seldom equal to their ends, but a trace seldom goes that far.
 */
#ifndef UTIL_OWNER_MEMO_H
#define UTIL_OWNER_MEMO_H

#include "lib/hash.h"
#include "util/owner/owner.h"

/* A zeroed one is empty. */
struct owner_memo {
	struct u64map answers;
	struct u64map depths; /* by the question: a bit for each number of frames */
};

/* Free the tables, but not the owners. */
void owner_memo__deinit(struct owner_memo *memo);

/* `question` is a hash. `depth` counts the frames, and the chain's end if that was looked at. */
void owner_memo__add(struct owner_memo *memo, u64 question, const struct call_frame *chain,
		     u32 depth, const struct owner *owner);
/* The owner that was added, with its `*depth`; or NULL. */
const struct owner *owner_memo__find(const struct owner_memo *memo, u64 question,
				     const struct call_frame *chain, u32 *depth);

#endif
