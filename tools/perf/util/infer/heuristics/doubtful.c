// SPDX-License-Identifier: GPL-2.0-only
/* Guesses that take up a doubtful claim: one arm of a union, or a cast on another path. */
#include "util/infer/heuristics/heuristic.h"

/*
 * An arm that the accesses contradict may still be in use, cast to a longer struct. It is a rival
 * if it is the base of one that fits; and always where no variable would show the cast.
 */
bool guess_union_arm(const struct guess_site *site, struct claim *guess)
{
	struct shortlist shortlist = { 0 };

	for (u32 i = 0; i < site->claims.len; i++) {
		const struct claim *arm = &site->claims.items[i];

		enum agreement agreement = arm->is_one_arm && claim__is_data(arm) ?
						   guess_site__check(site, arm) :
						   CONTRADICTED;

		/*
		 * A flag is tested in one byte of any field, but half a word is seldom read. Data
		 * of the very type of a field says more than any width.
		 */
		if (agreement >= NARROW)
			shortlist__add(&shortlist, arm,
				       (agreement == EXACT && site->access->size > 1) +
					       2 * guess_site__is_confirmed(site, arm));
	}
	if (site->anchor || !shortlist__take(&shortlist, guess))
		return false;
	for (u32 i = 0; i < site->claims.len; i++) {
		const struct claim *arm = &site->claims.items[i];

		if (arm->is_one_arm && claim__is_aggregate(arm) &&
		    guess_site__check(site, arm) == CONTRADICTED &&
		    (site->infer->function.has_no_variables || guess_site__may_derive(site, arm)))
			return false;
	}
	guess->insn = site->access->insn;
	return true;
}

/* Code that tells types apart by a tag casts one pointer to several, and then none is taken. */
bool guess_other_path(const struct guess_site *site, struct claim *guess)
{
	const struct claim *largest = NULL;

	for (u32 i = 0; i < site->claims.len; i++) {
		const struct claim *claim = &site->claims.items[i];

		if (!claim__is_aggregate(claim) || claim->origin == ORIGIN_GUESS ||
		    claim->is_one_arm)
			continue;
		if (!largest || claim__covers(claim, largest))
			largest = claim;
		else if (!claim__covers(largest, claim))
			return false;
	}
	if (!largest || !claim__is_doubtful(largest) || largest->is_unconfirmed)
		return false;
	*guess = *largest;
	guess->insn = site->access->insn;
	return guess_site__check(site, guess) == EXACT;
}
