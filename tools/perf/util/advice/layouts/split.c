// SPDX-License-Identifier: GPL-2.0-only
/* Hot/cold splitting: a walk over an array then fetches only the members that it uses. */
#include "util/advice/layouts/layouts.h"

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
	if (viewed_type__share(proposal->viewed, &in_arrays) < LEAST_PERCENT_IN_ARRAYS ||
	    !proposal__can_divide(proposal))
		return false;
	proposal__divide(proposal, proposal->cost.is_used);
	return hot->len && cold->len &&
	       (double)hot->size / proposal->pieces.line_size <=
		       MOST_LINES_LEFT * proposal__lines_per_element(proposal, &proposal->today);
}

const struct layout_kind layout_split = {
	.name = "split",
	.summary = "Split it into a hot and a cold struct, in two arrays with the same index.",
	.propose = propose,
};

const struct layout_kind layout_split_node = {
	.name = "split",
	.summary =
		"Split it into a hot node from a pool, and a cold struct that the node points to.",
};
