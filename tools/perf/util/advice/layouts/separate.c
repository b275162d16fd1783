// SPDX-License-Identifier: GPL-2.0-only
/*
 * End false sharing within an instance. Say that one thread writes `head` and `nr_put`, and another
 * `tail`. The pieces are sorted so that those which may share a line are together, and the first of
 * each later run is aligned to a line:
 *
 *	today      head tail nr_put
 *	proposed   head nr_put | tail
 */
#include "util/advice/layouts/layouts.h"

/*
 * Greedy graph colouring: each piece takes the lowest colour that no earlier piece in conflict with
 * it has. A piece with no conflict at all stays with the one before it, which saves edits.
 */
static void sort_by_colour(const struct proposal *proposal, struct arrangement *arrangement)
{
	u64 *colours __autofree = xcalloc(arrangement->len, sizeof(*colours));

	for (u32 piece = 1; piece < arrangement->len; piece++) {
		bool has_conflict = false;
		u64 taken = 0;

		for (u32 other = 0; other < arrangement->len; other++) {
			if (!proposal__must_be_apart(proposal, piece, other))
				continue;
			has_conflict = true;
			taken |= other < piece ? BIT(colours[other]) : 0;
		}
		colours[piece] =
			has_conflict && ~taken ? (u64)__builtin_ctzll(~taken) : colours[piece - 1];
	}
	arrangement__sort(arrangement, colours);
}

/* Whether a piece before `at`, or only one on the same line, must be apart from the one there. */
static bool has_earlier_conflict(const struct proposal *proposal,
				 const struct arrangement *arrangement, size_t at,
				 bool on_same_line)
{
	const u32 *order = arrangement->order;

	for (size_t earlier = 0; earlier < at; earlier++) {
		if (proposal__must_be_apart(proposal, order[earlier], order[at]) &&
		    (!on_same_line ||
		     arrangement__share_line(arrangement, order[earlier], order[at])))
			return true;
	}
	return false;
}

static bool propose(struct proposal *proposal)
{
	struct arrangement *result = &proposal->proposed;
	bool is_aligned = result->pieces->type->members[0].alignment >= result->pieces->line_size;
	bool can_part = false;

	vec__for_each(sharing, proposal->sharings) {
		if (sharing->is_costly && sharing->is_one_instance &&
		    sharing->sides[0].viewed == proposal->viewed)
			can_part |= proposal__keep_apart(proposal, sharing->sides[0].member,
							 sharing->sides[1].member);
	}
	sort_by_colour(proposal, result);
	arrangement__place(result);
	for (size_t at = 1; at < result->len; at++) {
		/* Until something aligns the type, any two pieces may come to share a line. */
		if (!has_earlier_conflict(proposal, result, at, is_aligned))
			continue;
		result->placed[result->order[at]].starts_line = true;
		arrangement__place(result);
		is_aligned = true;
	}
	return can_part;
}

const struct layout_kind layout_separate = {
	.name = "separate",
	.summary = "Give the fields that different threads use cache lines of their own.",
	.propose = propose,
	.ends_sharing = true,
};
