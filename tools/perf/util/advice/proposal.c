// SPDX-License-Identifier: GPL-2.0-only
#include "util/advice/proposal.h"

#include <math.h>

/* How much rare paths, and all of the hot code together, weigh against one group's lines. */
#define SECONDARY_WEIGHT 0.1

bool proposal__keep_apart(struct proposal *proposal, u32 member_a, u32 member_b)
{
	u32 a = proposal->pieces.of_member[member_a], b = proposal->pieces.of_member[member_b];

	if (a == b || a == NO_PIECE || b == NO_PIECE)
		return false;
	vec__for_each(known, &proposal->apart) {
		if (known->a == a && known->b == b)
			return true;
	}
	vec__push(&proposal->apart, (struct piece_pair){ a, b });
	return true;
}

double proposal__score(const struct proposal *proposal, struct lines_touched today,
		       const struct arrangement *arrangement)
{
	struct lines_touched lines;

	if (arrangement->size > proposal->today.size)
		return INFINITY;
	vec__for_each(pair, &proposal->apart) {
		if (arrangement__share_line(arrangement, pair->a, pair->b) &&
		    !arrangement__share_line(&proposal->today, pair->a, pair->b))
			return INFINITY;
	}
	lines = line_cost__measure(&proposal->cost, arrangement);
	if (lines.likely > today.likely + SCORE_ROUNDING_ERROR ||
	    lines.possible > today.possible + SCORE_ROUNDING_ERROR ||
	    lines.all_hot > today.all_hot + SCORE_ROUNDING_ERROR)
		return INFINITY;
	return lines.likely + SECONDARY_WEIGHT * (lines.possible + lines.all_hot);
}

double proposal__lines_per_group(const struct proposal *proposal,
				 const struct arrangement *arrangement)
{
	return line_cost__measure(&proposal->cost, arrangement).likely;
}

double proposal__lines_per_element(const struct proposal *proposal,
				   const struct arrangement *arrangement)
{
	double touched = touches__count_lines(&proposal->cost.all_hot, arrangement);

	/* Neighbours in an array share lines, so an element never costs more than its size. */
	return MIN(touched, (double)arrangement->size / proposal->pieces.line_size);
}
