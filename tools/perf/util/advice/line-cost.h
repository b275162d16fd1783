/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * How many cache lines the hot code would touch under an arrangement.
 *
 * Where an instance starts within a line is not known. It is taken to be an element of an array
 * that starts on one, and counts are means over the starts that this allows: only 0 for a size of
 * 128, but 0, 8 ... 56 for a size of 136.
 */
#ifndef UTIL_ADVICE_LINE_COST_H
#define UTIL_ADVICE_LINE_COST_H

#include "util/advice/arrangement.h"
#include "util/view/affinity.h"

/* Bytes of a piece. */
struct touch {
	u32 piece;
	u64 offset, size;
	bool is_somewhere; /* an element of a long array: one more line, wherever the array is */
};

struct touches {
	struct touch *items;
	size_t len, capacity;
	struct u64map known; /* by a hash of the touch, so that none is there twice */
};

struct group_touches {
	struct touches likely, all;
	double share; /* of the groups' weight, out of 1 */
};

struct line_cost {
	VEC(struct group_touches) groups; /* as in `struct affinity_groups` */
	struct touches all_hot;		  /* the likely touches of every group that matters */
	bool *is_hot;			  /* by piece: it is in `all_hot` */
	bool *is_used;			  /* by piece: one of those groups may touch it */
	const struct heuristic *guess; /* behind a likely access of one of them; NULL if none is */
	double hot_weight;	       /* of the groups that matter */
	size_t nr_touches;	       /* in all groups: the work of one measurement */
};

/* Turn each group's accesses into bytes of pieces, so that any arrangement can be measured. */
void line_cost__init(struct line_cost *cost, const struct pieces *pieces,
		     const struct viewed_type *viewed, const struct affinity_groups *groups);
/* Free what line_cost__init() allocated. */
void line_cost__deinit(struct line_cost *cost);

/* The cache lines under the touches, as a mean over the starts described above. */
double touches__count_lines(const struct touches *touches, const struct arrangement *arrangement);

struct lines_touched {
	double likely;	 /* by a group; the figure that is shown */
	double possible; /* by a group that also takes its rare paths, in memory from malloc() */
	double all_hot;	 /* by all of the hot code together */
};

/* The arrangement must be of the same pieces, with its offsets worked out. */
struct lines_touched line_cost__measure(const struct line_cost *cost,
					const struct arrangement *arrangement);

#endif
