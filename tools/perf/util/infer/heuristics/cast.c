// SPDX-License-Identifier: GPL-2.0-only
/* Guesses from a struct that the pointer is known to be near, when the access lies outside it. */
#include "util/infer/heuristics/heuristic.h"

#define SMALL_FAMILY 3 /* structs that start with the same one, and fit the same accesses */

/* Structs that only start alike are cast to each other, and then no holder need be the one. */
static bool is_cast_to_stranger(const struct guess_site *site, const struct claim *guess)
{
	for (u32 i = 0; i < site->claims.len; i++) {
		const struct claim *claim = &site->claims.items[i];

		if (claim__is_aggregate(claim) && !claim->guess && !claim->is_one_arm &&
		    claim->offset == site->anchor->offset && !claim__covers(claim, site->anchor) &&
		    !claim__covers(guess, claim) && !claim__covers(site->anchor, claim))
			return true;
	}
	return false;
}

/* Whether the holder derives from the anchor: it starts with it, or has it as a later base. */
static bool is_downcast(const struct claim *holder, const struct claim *anchor)
{
	s64 position = wrapping_difference(holder->offset, anchor->offset);

	for_each_member(member, holder->type) {
		if (member->is_base && member->offset == position)
			return true;
	}
	return !position;
}

/* Whether a holder that fits may do so by chance. */
static bool is_coincidence(const struct guess_site *site, const struct shortlist *shortlist,
			   const struct claim *guess)
{
	bool is_cxx = guess->type->language == LANGUAGE_CXX;

	/* The struct that has a list's head is mentioned too, but the entries are in another. */
	if (shortlist->rank && shortlist->nr_offered > 1 &&
	    !guess_site__may_be_mentioned(site, guess->type))
		return true;
	/*
	 * C code that handles a large family mentions some of its members, and casts to others by a
	 * macro. C++ casts in inlined functions, which do mention the one that is meant.
	 */
	if (is_downcast(guess, site->anchor))
		return !is_cxx && shortlist->nr_offered > SMALL_FAMILY;
	/*
	 * C++ hardly ever casts from a member to its holder. In C, `p[1].next` also fits whatever
	 * happens to follow a `p` in some struct.
	 */
	return is_cxx || (!shortlist->rank && guess_site__may_be_element(site));
}

bool guess_enclosing_struct(const struct guess_site *site, struct claim *guess)
{
	struct shortlist shortlist;

	shortlist__init(&shortlist);
	if (!site->anchor || site->anchor->is_single || site->anchor->type->is_declaration)
		return false;
	guess_site__search_holders(site, site->anchor, false, &shortlist);
	if (!shortlist__take(&shortlist, guess))
		return false;
	/* Bytes are cast to anything, and a lock or a counter is in many structs. */
	if (guess_site__is_in_bytes(site) && !guess_site__has_several_fields(site))
		return false;
	if (is_coincidence(site, &shortlist, guess))
		return false;
	guess->is_unconfirmed = !shortlist.rank && !guess_site__has_several_fields(site);
	return shortlist.rank || (!site->anchor->guess && !is_cast_to_stranger(site, guess));
}

bool guess_same_tag(const struct guess_site *site, struct claim *guess)
{
	if (!site->anchor || !site->anchor->type->is_declaration || !site->anchor->type->name)
		return false;
	*guess = *site->anchor;
	guess->type = debug_reader__visible_struct(site->infer->reader,
						   type__qualified_name(guess->type));
	return guess->type && guess_site__check(site, guess) == EXACT;
}
