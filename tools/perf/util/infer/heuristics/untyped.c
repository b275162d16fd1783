// SPDX-License-Identifier: GPL-2.0-only
/* Guesses for a pointer that the debug info never gives a type. */
#include "util/infer/heuristics/heuristic.h"

static bool is_in_inlined_call(const struct inference *infer, const struct inlined_call *call,
			       u32 insn)
{
	const struct inlined_call *end =
		infer->function.inlined_calls.items + infer->function.inlined_calls.len;
	u64 address = infer->flow.code.places.items[insn].address;

	for (const struct inlined_call *range =
		     &infer->function.inlined_calls.items[call->instance];
	     range < end && range->instance == call->instance; range++) {
		if (address_range__holds(range->code, address))
			return true;
	}
	return false;
}

/* The term of a value that its own instruction leaves in a register. */
static struct term first_term_of(const struct inference *infer, u32 id)
{
	const struct step *step = &infer->flow.execution.steps.items[infer__value(infer, id)->insn];

	for (u32 i = step->first_write; i < step->end_write; i++) {
		if (infer->flow.execution.writes.items[i].term.value == id)
			return infer->flow.execution.writes.items[i].term;
	}
	return term__of(id, 0);
}

/*
 * An accessor such as `static inline struct info *info_of(sb) { return sb->private; }` leaves no
 * variable behind. But what its code computes, and code outside it uses, is its result.
 */
bool guess_inlined_result(struct guess_site *site, struct claim *guess)
{
	struct inference *infer = site->infer;
	struct term address = site->access->address;
	const struct value *value = infer__value(infer, address.value);
	u64 computed_at = infer->flow.code.places.items[value->insn].address;

	if (value->kind < VALUE_LOAD || value->kind == VALUE_MERGE)
		return false;
	vec__for_each(call, &infer->function.inlined_calls) {
		if (!address_range__holds(call->code, computed_at) ||
		    is_in_inlined_call(infer, call, site->access->insn))
			continue;
		*guess = claim__to(type__pointee(call->prototype->target), ORIGIN_INLINED_RESULT,
				   call->prototype->name, value->insn);
		guess->offset =
			(s64)((u64)address.offset - first_term_of(infer, address.value).offset);
		if (guess_site__check(site, guess) >= NARROW)
			return true;
	}
	return false;
}

static const struct member *loaded_member(struct inference *infer, const struct value *load)
{
	struct field_candidates fields;
	struct choice choice;

	if (load->kind != VALUE_LOAD ||
	    !infer__choose(infer, load->a, POINTER_SIZE, load->insn, &choice) ||
	    !claim__is_aggregate(&choice.claim))
		return NULL;
	choice__find_fields(&choice, &fields);
	return fields.len ? field__leaf(&fields.items[0]) : NULL;
}

/* The one struct that a value is stated to point to, or NULL. */
static struct type *stated_type(const struct inference *infer, u32 id)
{
	const struct claim *found = NULL;

	for_each_statement(statement, infer, id) {
		if (statement->claim.offset || !claim__is_aggregate(&statement->claim) ||
		    statement->claim.origin > ORIGIN_INLINED_RESULT)
			continue;
		if (!found || claim__covers(&statement->claim, found))
			found = &statement->claim;
		else if (!claim__covers(found, &statement->claim))
			return NULL;
	}
	return found ? found->type : NULL;
}

/* A `void *` member that is loaded again holds what it held before. */
bool guess_same_member(struct guess_site *site, struct claim *guess)
{
	struct inference *infer = site->infer;
	const struct value *load = infer__value(infer, site->access->address.value);
	const struct member *member;
	const struct access *here;
	struct type *type = NULL;

	if (!infer->known[site->access->address.value].is_untyped ||
	    !(member = loaded_member(infer, load)))
		return false;
	here = infer__access(infer, load->insn);
	for (const struct access *other =
		     here - MIN(here - infer->flow.accesses.items, MAX_NEARBY_ACCESSES);
	     other <= vec__last(&infer->flow.accesses) && other - here < MAX_NEARBY_ACCESSES;
	     other++) {
		struct type *stated = other->loaded ? stated_type(infer, other->loaded) : NULL;

		if (!stated || stated == type ||
		    loaded_member(infer, infer__value(infer, other->loaded)) != member)
			continue;
		if (type)
			return false;
		type = stated;
	}
	if (!type)
		return false;
	*guess = claim__to(type, ORIGIN_SAME_MEMBER, member->name, load->insn);
	guess->offset = site->access->address.offset;
	return guess_site__check(site, guess) >= NARROW;
}

/* Collects the types that fit, of which there must be one. */
struct shortlist {
	struct claim found;
	bool is_ambiguous;
};

static void consider(const struct guess_site *site, struct claim guess, struct shortlist *shortlist)
{
	guess.offset = site->access->address.offset;
	if (guess.type == shortlist->found.type || !claim__is_aggregate(&guess) ||
	    guess_site__check(site, &guess) < NARROW)
		return;
	shortlist->is_ambiguous |= shortlist->found.type != NULL;
	shortlist->found = guess;
}

static bool has_pointer_to(struct type *owner, struct type *pointee)
{
	for_each_member(member, owner) {
		if (type__pointee(member->type) == pointee)
			return true;
	}
	return false;
}

/*
 * Often no instruction is credited to the accessor. If the function inlines one that takes just the
 * struct that the `void *` is in, and no typed member explains its result, it is for that member.
 */
bool guess_accessor(struct guess_site *site, struct claim *guess)
{
	struct inference *infer = site->infer;
	const struct value *load = infer__value(infer, site->access->address.value);
	struct shortlist shortlist = { 0 };
	struct choice choice;

	if (load->kind != VALUE_LOAD || !infer->known[site->access->address.value].is_untyped ||
	    !infer__choose(infer, load->a, POINTER_SIZE, load->insn, &choice) ||
	    !claim__is_aggregate(&choice.inner))
		return false;
	vec__for_each(call, &infer->function.inlined_calls) {
		struct type *accessor = type__members(call->prototype),
			    *result = type__pointee(accessor->target);

		if (accessor->nr_members == 1 &&
		    type__pointee(accessor->members[0].type) == choice.inner.type &&
		    result != choice.inner.type && !has_pointer_to(choice.inner.type, result))
			consider(site,
				 claim__to(result, ORIGIN_INLINED_RESULT, accessor->name,
					   load->insn),
				 &shortlist);
	}
	*guess = shortlist.found;
	return guess->type && !shortlist.is_ambiguous;
}
