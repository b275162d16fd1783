// SPDX-License-Identifier: GPL-2.0-only
/* Make the struct smaller, by an order that leaves fewer holes. */
#include <math.h>

#include "util/advice/layouts/layouts.h"

/* To be worth making, a new order must leave at most this share of the size. */
#define MOST_SIZE_LEFT 0.8

/* Moving small members into today's holes is the smaller edit, so a full sort must beat that. */
static bool propose(struct proposal *proposal)
{
	struct lines_touched today = line_cost__measure(&proposal->cost, &proposal->today);
	struct arrangement packed __cleanup(arrangement__deinit), *result = &proposal->proposed;

	arrangement__fill_holes(result);
	if (isinf(proposal__score(proposal, today, result)))
		arrangement__assign(result, &proposal->today);
	arrangement__init(&packed, result->pieces);
	arrangement__pack(&packed);
	if (packed.size < result->size && !isinf(proposal__score(proposal, today, &packed)))
		arrangement__assign(result, &packed);
	if (proposal__size_may_part_threads(proposal) &&
	    proposal->today.size >= result->pieces->line_size)
		return false;
	return (double)result->size <= MOST_SIZE_LEFT * (double)proposal->today.size;
}

const struct layout_kind layout_close_holes = {
	.name = "reorder",
	.summary =
		"Reorder the members to close the holes, so that more instances fit in the cache.",
	.propose = propose,
};
