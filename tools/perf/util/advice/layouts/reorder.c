// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reorder the members, so that those used together share a cache line.
 *
 * The best order is a hard problem, and a user prefers a small edit anyway. So this is hill
 * climbing, where a step moves one hot piece next to another. For a loop that reads id and price:
 *
 *	today        id(8) note(120) price(8) next(8)     2 lines
 *	one step     id(8) price(8) note(120) next(8)     1 line, and no further step gains
 *
 * A climb can stall where only two moves together would gain. So a second one starts from all hot
 * pieces gathered at the front. That takes more edits, and wins only if it is clearly better.
 */
#include "util/advice/layouts/layouts.h"

/* To be worth making, a new order must leave at most this share of the lines, and save so many. */
#define MOST_LINES_LEFT 0.85
#define FEWEST_LINES_SAVED 0.4
/* A further edit must improve the score by this share. */
#define WORTHWHILE_STEP 0.02
#define COLD UINT64_MAX

/* Each piece's place in the order of the hottest groups' touches, likely ones first; or COLD. */
static u64 *rank_by_heat(const struct proposal *proposal)
{
	const struct pieces *pieces = proposal->today.pieces;
	u64 *ranks = xcalloc(pieces->len, sizeof(*ranks)), next = 0;

	for (size_t index = 0; index < pieces->len; index++)
		ranks[index] = COLD;
	for (int is_rare = 0; is_rare <= 1; is_rare++) {
		vec__for_each(group, &proposal->cost.groups) {
			vec__for_each(touch, is_rare ? &group->all : &group->likely) {
				if (ranks[touch->piece] == COLD && !touch->is_somewhere &&
				    proposal->cost.is_used[touch->piece])
					ranks[touch->piece] = next++;
			}
		}
	}
	return ranks;
}

/* Whether a piece that goes to `to` lands in its own section, and next to a hot piece. */
static bool is_worth_trying(const struct arrangement *arrangement, const u64 *ranks, size_t from,
			    size_t to)
{
	const struct piece *pieces = arrangement->pieces->items;
	const u32 *order = arrangement->order;
	size_t beyond = to < from ? to - 1 : to + 1;

	if (from == to || ranks[order[from]] >= MAX_MOVED_PIECES ||
	    pieces[order[from]].section != pieces[order[to]].section)
		return false;
	return ranks[order[to]] < MAX_MOVED_PIECES || beyond >= arrangement->len ||
	       ranks[order[beyond]] < MAX_MOVED_PIECES;
}

/* Make the best single move, if it is worth an edit, and give the score after it. */
static double step(const struct proposal *proposal, const u64 *ranks, u64 *work,
		   struct arrangement *current, double score)
{
	struct lines_touched today = line_cost__measure(&proposal->cost, &proposal->today);
	struct arrangement trial __cleanup(arrangement__deinit),
		best __cleanup(arrangement__deinit);
	double best_score = score;

	arrangement__init(&trial, current->pieces);
	arrangement__init(&best, current->pieces);
	/* Of equal moves, the first found brings the latest piece forward the least. */
	for (size_t from = current->len; from--;) {
		for (size_t to = current->len; to-- && *work < MAX_REORDER_WORK;) {
			double trial_score;

			if (!is_worth_trying(current, ranks, from, to))
				continue;
			arrangement__assign(&trial, current);
			arrangement__move(&trial, from, to);
			arrangement__place(&trial);
			*work += trial.len + proposal->cost.nr_touches + proposal->apart.len;
			if (trial.size > proposal->today.size) {
				arrangement__fill_holes(&trial);
				*work += trial.len * trial.len / 8;
			}
			trial_score = proposal__score(proposal, today, &trial);
			if (trial_score < best_score - SCORE_ROUNDING_ERROR) {
				best_score = trial_score;
				arrangement__assign(&best, &trial);
			}
		}
	}
	if (best_score >= score * (1 - WORTHWHILE_STEP))
		return score;
	arrangement__assign(current, &best);
	return best_score;
}

static double climb(const struct proposal *proposal, const u64 *ranks, struct arrangement *current)
{
	double score = proposal__score(
		proposal, line_cost__measure(&proposal->cost, &proposal->today), current);
	u64 work = 0;

	for (int steps = 0; steps < MAX_REORDER_MOVES; steps++) {
		double next = step(proposal, ranks, &work, current, score);

		if (next >= score)
			break;
		score = next;
	}
	return score;
}

static bool propose(struct proposal *proposal)
{
	struct arrangement gathered __cleanup(arrangement__deinit);
	u64 *ranks __autofree = rank_by_heat(proposal);
	double score = climb(proposal, ranks, &proposal->proposed);
	double before = proposal__lines_per_group(proposal, &proposal->today), after;

	arrangement__init(&gathered, &proposal->pieces);
	arrangement__sort(&gathered, ranks);
	arrangement__fill_holes(&gathered);
	if (climb(proposal, ranks, &gathered) < score * (1 - 2 * WORTHWHILE_STEP))
		arrangement__assign(&proposal->proposed, &gathered);
	after = proposal__lines_per_group(proposal, &proposal->proposed);
	return after <= MOST_LINES_LEFT * before && before - after >= FEWEST_LINES_SAVED;
}

const struct layout_kind layout_reorder = {
	.name = "reorder",
	.summary = "Reorder the members, so that those used together share a cache line.",
	.propose = propose,
};
