// SPDX-License-Identifier: GPL-2.0-only
/*
 * The best order is a hard problem, and a user prefers a small edit anyway. So this climbs, one
 * moved piece at a time, from today's order and from one with the hot pieces gathered at the front,
 * and takes the second only if it is clearly better.
 */
#include "util/advice/search.h"

#include <math.h>

/* How much the counts that are not shown weigh against the one that is. */
#define SECONDARY_WEIGHT 0.1
/* A further edit must improve the score by this share. */
#define WORTHWHILE_STEP 0.02
#define MAX_STEPS 12
#define MAX_MOVERS 24
#define ROUNDING_ERROR 1e-9
#define COLD UINT64_MAX

static bool keeps_apart(const struct search *search, const struct arrangement *arrangement)
{
	vec__for_each(pair, &search->apart) {
		if (arrangement__share_line(arrangement, pair->a, pair->b) &&
		    !arrangement__share_line(search->today, pair->a, pair->b))
			return false;
	}
	return true;
}

static double score_of(struct lines_touched lines)
{
	return lines.likely + SECONDARY_WEIGHT * (lines.possible + lines.footprint);
}

/* Lower is better. Infinite if the arrangement does harm. */
static double judge(const struct search *search, struct lines_touched today,
		    const struct arrangement *arrangement)
{
	struct lines_touched lines;

	if (arrangement->size > search->today->size || !keeps_apart(search, arrangement))
		return INFINITY;
	lines = line_cost__measure(search->cost, arrangement);
	if (lines.likely > today.likely + ROUNDING_ERROR ||
	    lines.possible > today.possible + ROUNDING_ERROR ||
	    lines.footprint > today.footprint + ROUNDING_ERROR)
		return INFINITY;
	return score_of(lines);
}

/* Each piece's place in the order of the hottest groups' touches, likely ones first; or COLD. */
static u64 *rank_by_heat(const struct search *search)
{
	const struct pieces *pieces = search->today->pieces;
	u64 *ranks = xcalloc(pieces->len, sizeof(*ranks)), next = 0;

	for (size_t index = 0; index < pieces->len; index++)
		ranks[index] = COLD;
	for (int is_rare = 0; is_rare <= 1; is_rare++) {
		vec__for_each(group, &search->cost->groups) {
			vec__for_each(touch, is_rare ? &group->all : &group->likely) {
				if (ranks[touch->piece] == COLD && !touch->is_somewhere &&
				    search->cost->is_used[touch->piece])
					ranks[touch->piece] = next++;
			}
		}
	}
	return ranks;
}

/* Pull later pieces forward into the holes that alignment leaves. */
static void fill_holes(struct arrangement *arrangement)
{
	const struct piece *pieces = arrangement->pieces->items;
	const u32 *order = arrangement->order;

	arrangement__place(arrangement);
	for (size_t at = 1; at < arrangement->len; at++) {
		u64 start = arrangement->placed[order[at - 1]].end;
		u64 end = arrangement->placed[order[at]].offset;

		for (size_t later = at + 1; start < end && later < arrangement->len; later++) {
			const struct piece *piece = &pieces[order[later]];

			if (piece->section == pieces[order[at]].section &&
			    ROUND_UP(start, piece->alignment) + piece->size <= end) {
				arrangement__move(arrangement, later, at);
				arrangement__place(arrangement);
				break;
			}
		}
	}
}

/* Whether a piece that goes to `to` lands in its own section, and next to a hot piece. */
static bool is_worth_trying(const struct arrangement *arrangement, const u64 *ranks, size_t from,
			    size_t to)
{
	const struct piece *pieces = arrangement->pieces->items;
	const u32 *order = arrangement->order;
	size_t beyond = to < from ? to - 1 : to + 1;

	if (from == to || ranks[order[from]] >= MAX_MOVERS ||
	    pieces[order[from]].section != pieces[order[to]].section)
		return false;
	return ranks[order[to]] < MAX_MOVERS || beyond >= arrangement->len ||
	       ranks[order[beyond]] < MAX_MOVERS;
}

/* Make the best single move, if it is worth an edit, and give the score after it. */
static double step(const struct search *search, const u64 *ranks, struct arrangement *current,
		   double score)
{
	struct lines_touched today = line_cost__measure(search->cost, search->today);
	struct arrangement trial __cleanup(arrangement__deinit),
		best __cleanup(arrangement__deinit);
	double best_score = score;

	arrangement__init(&trial, current->pieces);
	arrangement__init(&best, current->pieces);
	/* Of equal moves, the first found brings the latest piece forward the least. */
	for (size_t from = current->len; from--;) {
		for (size_t to = current->len; to--;) {
			double trial_score;

			if (!is_worth_trying(current, ranks, from, to))
				continue;
			arrangement__assign(&trial, current);
			arrangement__move(&trial, from, to);
			arrangement__place(&trial);
			if (trial.size > search->today->size)
				fill_holes(&trial);
			trial_score = judge(search, today, &trial);
			if (trial_score < best_score - ROUNDING_ERROR) {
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

static double climb(const struct search *search, const u64 *ranks, struct arrangement *current)
{
	double score = judge(search, line_cost__measure(search->cost, search->today), current);

	for (int steps = 0; steps < MAX_STEPS; steps++) {
		double next = step(search, ranks, current, score);

		if (next >= score)
			break;
		score = next;
	}
	return score;
}

void search__fewest_lines(const struct search *search, struct arrangement *result)
{
	struct arrangement gathered __cleanup(arrangement__deinit);
	u64 *ranks __autofree = rank_by_heat(search);
	double score = climb(search, ranks, result);

	arrangement__init(&gathered, result->pieces);
	arrangement__sort(&gathered, ranks);
	fill_holes(&gathered);
	if (climb(search, ranks, &gathered) < score * (1 - 2 * WORTHWHILE_STEP))
		arrangement__assign(result, &gathered);
}

/* The strictest alignment first, which leaves no holes. */
static void pack(struct arrangement *arrangement)
{
	const struct pieces *pieces = arrangement->pieces;
	u64 *ranks __autofree = xcalloc(pieces->len, sizeof(*ranks));

	for (size_t index = 0; index < pieces->len; index++)
		ranks[index] = UINT32_MAX - pieces->items[index].alignment;
	arrangement__sort(arrangement, ranks);
	fill_holes(arrangement);
}

void search__smallest(const struct search *search, struct arrangement *result)
{
	struct lines_touched today = line_cost__measure(search->cost, search->today);
	struct arrangement packed __cleanup(arrangement__deinit);

	fill_holes(result);
	if (isinf(judge(search, today, result)))
		arrangement__assign(result, search->today);
	arrangement__init(&packed, result->pieces);
	pack(&packed);
	if (packed.size < result->size && !isinf(judge(search, today, &packed)))
		arrangement__assign(result, &packed);
}

static bool must_be_apart(const struct search *search, u32 a, u32 b)
{
	vec__for_each(pair, &search->apart) {
		if ((pair->a == a && pair->b == b) || (pair->a == b && pair->b == a))
			return true;
	}
	return false;
}

/*
 * Sort pieces into teams with no rivals in them. A piece that has no rivals at all stays with the
 * one before it.
 */
static void sort_into_teams(const struct search *search, struct arrangement *arrangement)
{
	u64 *teams __autofree = xcalloc(arrangement->len, sizeof(*teams));

	for (u32 piece = 1; piece < arrangement->len; piece++) {
		bool has_rivals = false;
		u64 taken = 0;

		vec__for_each(pair, &search->apart) {
			has_rivals |= pair->a == piece || pair->b == piece;
			if (MAX(pair->a, pair->b) == piece)
				taken |= BIT(teams[MIN(pair->a, pair->b)]);
		}
		teams[piece] =
			has_rivals && ~taken ? (u64)__builtin_ctzll(~taken) : teams[piece - 1];
	}
	arrangement__sort(arrangement, teams);
}

/* Whether a piece before `at`, or only one on the same line, must be apart from the one there. */
static bool has_earlier_rival(const struct search *search, const struct arrangement *arrangement,
			      size_t at, bool on_same_line)
{
	const u32 *order = arrangement->order;

	for (size_t earlier = 0; earlier < at; earlier++) {
		if (must_be_apart(search, order[earlier], order[at]) &&
		    (!on_same_line ||
		     arrangement__share_line(arrangement, order[earlier], order[at])))
			return true;
	}
	return false;
}

void search__separate(const struct search *search, struct arrangement *result)
{
	bool is_aligned = result->pieces->type->members[0].alignment >= result->pieces->line_size;

	sort_into_teams(search, result);
	arrangement__place(result);
	for (size_t at = 1; at < result->len; at++) {
		/* Until something aligns the type, any two pieces may come to share a line. */
		if (!has_earlier_rival(search, result, at, is_aligned))
			continue;
		result->placed[result->order[at]].starts_line = true;
		arrangement__place(result);
		is_aligned = true;
	}
}

bool search__split(const struct search *search, struct arrangement *hot, struct arrangement *cold)
{
	const struct pieces *pieces = hot->pieces;

	/* A second section means that some piece must stay where it is. */
	if (vec__last(pieces)->section || search->apart.len)
		return false;
	hot->len = cold->len = 0;
	for (u32 piece = 0; piece < pieces->len; piece++) {
		struct arrangement *half = search->cost->is_used[piece] ? hot : cold;

		half->order[half->len++] = piece;
	}
	if (!hot->len || !cold->len)
		return false;
	pack(hot);
	pack(cold);
	return true;
}
