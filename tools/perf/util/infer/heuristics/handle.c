// SPDX-License-Identifier: GPL-2.0-only
/*
 * Guesses what a handle is cast to. A library gives its users a pointer to a struct that is only
 * declared, or is a short copy of the start of the real one, and casts it back in every function:
 *
 *	void reset(struct public *handle) { struct private *self = (struct private *)handle; ... }
 *	long depth(struct public *handle) { return ((struct private *)handle)->depth; }
 *
 * The second leaves no trace of its cast, but the first does.
 */
#include "util/infer/heuristics/heuristic.h"

#define ENOUGH_WITNESSES 4 /* functions that agree; no more are asked */
/*
 * Within this many times its size, what follows a struct is mostly a payload or another element,
 * and is not worth the analysis of other functions.
 */
#define NEAR_SIZES 4

static bool is_fact_at_start(const struct claim *claim)
{
	return claim__is_aggregate(claim) && !claim->offset && !claim->stride && !claim->guess &&
	       !claim->is_spread && !claim->is_one_arm;
}

static bool is_handle(const struct inference *infer, u32 id, struct type *handle)
{
	const struct value_claims *known = &infer->known[id];

	for (u32 i = 0; i < known->nr_derived; i++) {
		const struct claim *claim = &infer->derived.items[known->first_derived + i];

		if (claim->type == handle && is_fact_at_start(claim))
			return true;
	}
	for_each_statement(statement, infer, id) {
		if (statement->claim.type == handle && is_fact_at_start(&statement->claim))
			return true;
	}
	return false;
}

/* If this value is a handle, add the structs that it is cast to. */
static void note_casts(const struct inference *infer, u32 id, struct type *handle,
		       struct testimony *seen)
{
	if (!infer->known[id].statements || !is_handle(infer, id, handle))
		return;
	for_each_statement(statement, infer, id) {
		struct type *type = statement->claim.type;

		if (is_fact_at_start(&statement->claim) && type__size(type) > type__size(handle))
			testimony__add(seen, (struct testimony){ .type = type });
	}
}

static struct testimony collect_casts(struct inference *infer, const void *handle)
{
	struct testimony seen = { 0 };

	for (u32 id = NR_FIXED_VALUES; id < infer->flow.execution.values.len; id++)
		note_casts(infer, id, (struct type *)handle, &seen);
	return seen;
}

/* The result is kept, since a function has many accesses through one handle. */
static struct testimony find_casts(struct inference *infer, struct type *handle, bool in_neighbours)
{
	struct neighbour_question question = { handle, .ask = collect_casts, .subject = handle,
					       .enough = ENOUGH_WITNESSES };
	u64 key = hash__add(hash__add_string(0, "casts"), (uintptr_t)handle + in_neighbours);
	struct testimony *seen = u64map__get_pointer(&infer->searches, key);

	if (!seen) {
		seen = arena__new(&infer->flow.arena, struct testimony);
		u64map__set_pointer(&infer->searches, key, seen);
		testimony__add(seen, collect_casts(infer, handle));
		if (in_neighbours)
			infer__ask_neighbours(infer, &question, seen);
	}
	return *seen;
}

bool guess_handle(const struct guess_site *site, struct claim *guess)
{
	const struct claim *anchor = site->anchor;
	struct testimony seen = { 0 };

	if (!anchor || anchor->guess || anchor->is_single ||
	    anchor->offset < type__size(anchor->type))
		return false;
	/* A struct that others hold has a family, and is cast to any of it. */
	if (!anchor->type->is_declaration && infer__count_holders(site->infer, anchor->type))
		return false;
	note_casts(site->infer, site->access->address.value, anchor->type, &seen);
	if (!seen.type)
		seen = find_casts(site->infer, anchor->type,
				  anchor->offset / NEAR_SIZES >= type__size(anchor->type));
	if (!seen.type || seen.is_mixed)
		return false;
	*guess = claim__to(seen.type, ORIGIN_GUESS, type__qualified_name(anchor->type),
			   site->access->insn);
	guess->offset = anchor->offset;
	guess->stride = anchor->stride;
	return guess_site__check(site, guess) >= NARROW;
}
