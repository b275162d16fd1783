// SPDX-License-Identifier: GPL-2.0-only
/* Guesses from a struct that the pointer is known to be near, when the access lies outside it. */
#include "util/infer/heuristics/heuristic.h"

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

bool guess_enclosing_struct(const struct guess_site *site, struct claim *guess)
{
	struct shortlist shortlist = { 0 };

	if (!site->anchor || site->anchor->is_single || site->anchor->type->is_declaration)
		return false;
	guess_site__search_holders(site, site->anchor, false, &shortlist);
	if (!shortlist__take(&shortlist, guess))
		return false;
	/* Bytes are cast to anything, and a lock or a counter is in many structs. */
	if (guess_site__is_in_bytes(site) && !guess_site__has_several_fields(site))
		return false;
	/* `p[1].next` also fits whatever happens to follow a `p` in some struct. */
	if (!shortlist.rank && guess->offset != site->anchor->offset &&
	    guess_site__may_be_element(site))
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
