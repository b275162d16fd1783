// SPDX-License-Identifier: GPL-2.0-only
/* Hot/cold splitting: a walk over an array then fetches only the members that it uses. */
#include "util/advice/kinds/kinds.h"

/* The percent of a type's weight that must be on array elements for a split to pay. */
#define LEAST_PERCENT_IN_ARRAYS 75.0
/* To be worth making, a split must leave at most this share of an element's lines. */
#define MOST_LINES_LEFT 0.5

static bool propose(struct proposal *proposal)
{
	struct arrangement *hot = &proposal->proposed, *cold = &proposal->cold_half;
	struct tally in_arrays = { 0 };

	vec__for_each(site, &proposal->viewed->sites)
		in_arrays.weight += site->access->in_array ? site->tally.weight : 0;
	/* A second section means that some piece must stay where it is. */
	if (viewed_type__share(proposal->viewed, &in_arrays) < LEAST_PERCENT_IN_ARRAYS ||
	    vec__last(&proposal->pieces)->section || proposal->apart.len ||
	    proposal__size_may_part_threads(proposal))
		return false;
	hot->len = 0;
	for (u32 piece = 0; piece < proposal->pieces.len; piece++) {
		struct arrangement *half = proposal->cost.is_used[piece] ? hot : cold;

		half->order[half->len++] = piece;
	}
	arrangement__pack(hot);
	arrangement__pack(cold);
	return hot->len && cold->len &&
	       (double)hot->size / proposal->pieces.line_size <=
		       MOST_LINES_LEFT * proposal__lines_per_element(proposal, &proposal->today);
}

const struct advice_kind advice_split = {
	.name = "split",
	.summary = "Split it into a hot and a cold struct, in two arrays with the same index.",
	.propose = propose,
};
