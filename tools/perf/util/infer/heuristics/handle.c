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

/* The structs that a handle is seen to be cast to. */
struct casts {
	struct type *handle, *type;
	unsigned int nr_witnesses;
	bool is_mixed;
};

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

/* Gives whether this value is a handle that is cast. */
static bool note_casts(const struct inference *infer, u32 id, struct casts *seen)
{
	bool is_cast = false;

	if (!infer->known[id].statements || !is_handle(infer, id, seen->handle))
		return false;
	for_each_statement(statement, infer, id) {
		struct type *type = statement->claim.type;

		if (!is_fact_at_start(&statement->claim) ||
		    type__size(type) <= type__size(seen->handle))
			continue;
		seen->is_mixed |= seen->type && seen->type != type;
		seen->type = type;
		is_cast = true;
	}
	return is_cast;
}

static enum reply collect_casts(struct inference *infer, void *context)
{
	struct casts *seen = context;
	bool is_witness = false;

	for (u32 id = NR_FIXED_VALUES; id < infer->flow.execution.values.len; id++)
		is_witness |= note_casts(infer, id, seen);
	seen->nr_witnesses += is_witness;
	if (seen->is_mixed || seen->nr_witnesses == ENOUGH_WITNESSES)
		return REPLY_SETTLED;
	return is_witness ? REPLY_SOMETHING : REPLY_NOTHING;
}

/* The result is kept, since a function has many accesses through one handle. */
static struct casts find_casts(struct inference *infer, struct type *handle, bool in_neighbours)
{
	u64 question = hash__add_string(0, "casts"),
	    key = hash__add(question, (uintptr_t)handle + in_neighbours);
	struct casts *seen = u64map__get_pointer(&infer->searches, key);

	if (!seen) {
		seen = arena__new(&infer->flow.arena, struct casts);
		seen->handle = handle;
		u64map__set_pointer(&infer->searches, key, seen);
		if (collect_casts(infer, seen) != REPLY_SETTLED && in_neighbours)
			infer__ask_neighbours(
				infer, &(struct neighbour_question){
					       handle, question, { NULL }, collect_casts, seen });
	}
	return *seen;
}

bool guess_handle(const struct guess_site *site, struct claim *guess)
{
	const struct claim *anchor = site->anchor;
	struct casts seen = { .handle = anchor ? anchor->type : NULL };

	if (!anchor || anchor->guess || anchor->is_single ||
	    anchor->offset < type__size(anchor->type))
		return false;
	/* A struct that others hold has a family, and is cast to any of it. */
	if (!anchor->type->is_declaration && infer__count_holders(site->infer, anchor->type))
		return false;
	if (!note_casts(site->infer, site->access->address.value, &seen))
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
