// SPDX-License-Identifier: GPL-2.0-only
/* Guesses that take up a doubtful claim: one arm of a union, or a cast on another path. */
#include "util/infer/heuristics/heuristic.h"

#include <string.h>

/* The name of the one field that an arm has at the site's access, or NULL. */
static const char *field_of_arm(const struct guess_site *site, const struct claim *arm)
{
	struct field_candidates fields;
	struct placement placement;

	if (!claim__is_aggregate(arm) ||
	    claim__place(arm, site->access->size, &placement) == FIT_NONE)
		return NULL;
	type__find_fields(arm->type, placement, &fields);
	return fields.len == 1 && fields.items[0].depth ? field__leaf(fields.items)->name : NULL;
}

/* Objects that start alike have a count of references, say, in one place. Take the shortest of
 * them. */
static bool take_common_header(const struct guess_site *site, const struct shortlist *shortlist,
			       struct claim *guess)
{
	const struct claims *arms = &shortlist->claims;
	const char *name = arms->len ? field_of_arm(site, arms->items) : NULL;
	const struct claim *shortest = arms->items;
	bool is_header = false;

	for (const struct claim *arm = arms->items; name && arm < arms->items + arms->len; arm++) {
		if (strcmp(field_of_arm(site, arm) ?: "", name) != 0)
			return false;
		if (type__size(arm->type) < type__size(shortest->type))
			shortest = arm;
	}
	/* Unless others hold it, it is no header, but one more kind of object. */
	for (const struct claim *arm = arms->items; name && arm < arms->items + arms->len; arm++)
		is_header |= arm != shortest && claim__covers(arm, shortest);
	if (is_header)
		*guess = *shortest;
	return is_header;
}

/*
 * An arm that the accesses contradict may still be in use, cast to a longer struct. It is a rival
 * if it is the base of one that fits; and always where no variable would show the cast.
 */
bool guess_union_arm(const struct guess_site *site, struct claim *guess)
{
	struct shortlist shortlist;

	shortlist__init(&shortlist);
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
	if (site->anchor ||
	    (!shortlist__take(&shortlist, guess) && !take_common_header(site, &shortlist, guess)))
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
