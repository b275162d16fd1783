// SPDX-License-Identifier: GPL-2.0-only
#include "util/advice/proposal.h"

#include <math.h>

#include "util/advice/declaration.h"
#include "util/advice/obstacles.h"
#include "util/types/type.h"

/* How much rare paths, and all of the hot code together, weigh against one group's lines. */
#define SECONDARY_WEIGHT 0.1
/* In bytes: a few lines for each of a thousand threads. */
#define LARGEST_PER_THREAD_ARRAY (256 << 10)

void proposal__init(struct proposal *proposal, const struct type_view *view,
		    const struct viewed_type *viewed, const struct affinity_groups *groups,
		    const struct sharings *sharings)
{
	*proposal = (struct proposal){ view, viewed, groups, sharings,
				       .nr_header_members =
					       obstacles__count_header(view, viewed->type) };
	proposal->has_footprint = footprint__estimate(&proposal->footprint, view, viewed);
	pieces__init(&proposal->pieces, viewed->type, view->profile->line_size,
		     proposal->nr_header_members);
	line_cost__init(&proposal->cost, &proposal->pieces, viewed, groups);
	arrangement__init(&proposal->today, &proposal->pieces);
	arrangement__init(&proposal->proposed, &proposal->pieces);
	arrangement__init(&proposal->cold_half, &proposal->pieces);
}

void proposal__deinit(struct proposal *proposal)
{
	vec__deinit(&proposal->apart);
	u64map__deinit(&proposal->apart_set);
	arrangement__deinit(&proposal->cold_half);
	arrangement__deinit(&proposal->proposed);
	arrangement__deinit(&proposal->today);
	line_cost__deinit(&proposal->cost);
	pieces__deinit(&proposal->pieces);
}

bool proposal__size_may_part_threads(const struct proposal *proposal)
{
	return proposal->has_threads && proposal->footprint.bytes.low < LARGEST_PER_THREAD_ARRAY;
}

bool proposal__can_divide(const struct proposal *proposal)
{
	/* A second section means that some piece must stay where it is. */
	return !vec__last(&proposal->pieces)->section && !proposal->apart.len &&
	       !proposal__size_may_part_threads(proposal);
}

void proposal__divide(struct proposal *proposal, const bool *is_hot)
{
	proposal->proposed.len = proposal->cold_half.len = 0;
	for (u32 piece = 0; piece < proposal->pieces.len; piece++) {
		struct arrangement *half =
			is_hot[piece] ? &proposal->proposed : &proposal->cold_half;

		half->order[half->len++] = piece;
	}
	arrangement__pack(&proposal->proposed);
	arrangement__pack(&proposal->cold_half);
}

u64 proposal__size_after(const struct proposal *proposal)
{
	u64 size = proposal->proposed.size;

	return proposal->links_halves ? ROUND_UP(size, POINTER_SIZE) + POINTER_SIZE : size;
}

const char *proposal__declare(const struct proposal *proposal, struct arena *arena)
{
	struct textbuf text __cleanup(textbuf__deinit) = { 0 };
	const bool *is_hot = proposal->cost.is_hot;

	if (!data_type__can_be_declared(proposal->viewed->type))
		return NULL;
	/* The cold half comes first if the hot one has to name it. */
	if (proposal->links_halves) {
		arrangement__declare(&proposal->cold_half, "_cold", NULL, is_hot, &text);
		textbuf__add(&text, "\n");
	}
	arrangement__declare(&proposal->proposed, "", proposal->links_halves ? "_cold" : NULL,
			     is_hot, &text);
	if (proposal->cold_half.len && !proposal->links_halves) {
		textbuf__add(&text, "\n");
		arrangement__declare(&proposal->cold_half, "_cold", NULL, is_hot, &text);
	}
	return arena__strdup(arena, textbuf__text(&text));
}

bool proposal__rests_on_guess(const struct proposal *proposal)
{
	vec__for_each(sharing, proposal->sharings) {
		if (sharing->is_guess && sharing->is_costly &&
		    sharing->sides[0].viewed == proposal->viewed)
			return true;
	}
	return proposal->cost.guess;
}

static u64 pair_key(u32 a, u32 b)
{
	return (u64)MIN(a, b) << 32 | MAX(a, b);
}

bool proposal__must_be_apart(const struct proposal *proposal, u32 a, u32 b)
{
	return u64map__get(&proposal->apart_set, pair_key(a, b));
}

bool proposal__keep_apart(struct proposal *proposal, u32 member_a, u32 member_b)
{
	u32 a = proposal->pieces.of_member[member_a], b = proposal->pieces.of_member[member_b];

	if (a == b || a == NO_PIECE || b == NO_PIECE)
		return false;
	if (!proposal__must_be_apart(proposal, a, b)) {
		u64map__set(&proposal->apart_set, pair_key(a, b), true);
		vec__push(&proposal->apart, (struct piece_pair){ a, b });
	}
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
