/* SPDX-License-Identifier: GPL-2.0-only */
/* One struct's layout today, a new one that is being worked out, and what that must respect. */
#ifndef UTIL_ADVICE_PROPOSAL_H
#define UTIL_ADVICE_PROPOSAL_H

#include "util/advice/line-cost.h"
#include "util/advice/sharing.h"

/* Scores that differ by less than this are equal. */
#define SCORE_ROUNDING_ERROR 1e-9

struct piece_pair {
	u32 a, b;
};

struct proposal {
	const struct viewed_type *viewed;
	const struct sharings *sharings; /* of the whole profile */
	struct pieces pieces;
	struct line_cost cost;
	VEC(struct piece_pair) apart; /* they may not come to share a cache line */
	struct arrangement today, proposed;
	struct arrangement cold_half; /* what moves to a second struct; empty unless it is split */
};

/*
 * Record that the pieces which hold two members must stay on different lines. False if they cannot
 * be parted: they are one piece, or one of them is the whole type.
 */
bool proposal__keep_apart(struct proposal *proposal, u32 member_a, u32 member_b);

/*
 * A score for an arrangement; lower is better. It is infinite if the arrangement does harm: it is
 * larger, joins pieces that must be apart, or is worse than `today` in any of the three counts.
 */
double proposal__score(const struct proposal *proposal, struct lines_touched today,
		       const struct arrangement *arrangement);

/* The cache lines that an affinity group touches, as a weighted mean over the hot groups. */
double proposal__lines_per_group(const struct proposal *proposal,
				 const struct arrangement *arrangement);

/* The cache lines that the hot code touches for each element, when it walks an array. */
double proposal__lines_per_element(const struct proposal *proposal,
				   const struct arrangement *arrangement);

#endif
