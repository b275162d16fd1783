// SPDX-License-Identifier: GPL-2.0-only
/* Guesses for a pointer that the debug info never gives a type. */
#include "util/infer/heuristics/heuristic.h"

#include <string.h>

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
bool guess_inlined_result(const struct guess_site *site, struct claim *guess)
{
	struct inference *infer = site->infer;
	struct term address = site->access->address;
	const struct value *value = infer__value(infer, address.value);
	const struct source_scope *scopes;
	bool found = false;

	if ((value->kind < VALUE_LOAD && value->kind != VALUE_OPAQUE) || value->kind == VALUE_MERGE)
		return false;
	scopes = infer__scopes(infer)->scopes.items;
	/* Going outward, so that the outermost call that fits is the one that stays. */
	for (u32 scope = infer->scope_of[value->insn];
	     !infer__is_in_scope(infer, site->access->insn, scope); scope = scopes[scope].parent) {
		struct type *result = scopes[scope].result;
		struct claim claim;

		if (!result || !type__is_aggregate(result))
			continue;
		claim = claim__to(result, ORIGIN_GUESS, scopes[scope].inlined->name, value->insn);
		claim.offset = wrapping_difference(address.offset,
						   first_term_of(infer, address.value).offset);
		if (guess_site__check(site, &claim) >= NARROW) {
			*guess = claim;
			found = true;
		}
	}
	return found;
}

static bool uses_value(const struct inference *infer, u32 scope, u32 id)
{
	for_each_access(access, &infer->flow, id) {
		if (infer__is_in_scope(infer, access->insn, scope))
			return true;
	}
	return false;
}

/*
 * Often no instruction is credited to the accessor. If the function inlines one that takes just the
 * struct that the `void *` is in, and no typed member explains its result, it is for that member.
 */
bool guess_accessor(const struct guess_site *site, struct claim *guess)
{
	struct inference *infer = site->infer;
	const struct value *load = infer__value(infer, site->access->address.value);
	struct shortlist shortlist;
	struct choice choice;

	shortlist__init(&shortlist);
	if (load->kind != VALUE_LOAD ||
	    infer->known[site->access->address.value].failure != FAILURE_UNTYPED_POINTER ||
	    !infer__choose(infer, load->a, POINTER_SIZE, load->insn, &choice) ||
	    !type__is_aggregate(choice.inner))
		return false;
	vec__for_each(scope, &infer__scopes(infer)->scopes) {
		struct type *accessor = scope->inlined, *result = scope->result;

		if (!result || !type__is_aggregate(result) ||
		    type__members(accessor)->nr_members != 1 ||
		    type__pointee(accessor->members[0].type) != choice.inner ||
		    result == choice.inner || type__has_pointer_to(choice.inner, result))
			continue;
		/* One that goes on to use the pointer itself returns something further on. */
		if (uses_value(infer, scope - infer->source.scopes.items,
			       site->access->address.value))
			return false;
		*guess = claim__to(result, ORIGIN_GUESS, accessor->name, load->insn);
		guess->offset = site->access->address.offset;
		if (guess_site__check(site, guess) >= NARROW)
			shortlist__add(&shortlist, guess, 0);
	}
	return shortlist__take(&shortlist, guess);
}

/*
 * In `struct item *item = device->private; return item->weight;` the compiler may keep no location
 * for `item`. The innermost scope that has such variables must have just one that fits.
 */
bool guess_unplaced_variable(const struct guess_site *site, struct claim *guess)
{
	struct inference *infer = site->infer;
	struct shortlist shortlist;

	shortlist__init(&shortlist);
	if (site->failure != FAILURE_UNTYPED_POINTER && site->failure != FAILURE_INCOMPLETE_TYPE &&
	    (site->failure != FAILURE_NO_VARIABLE ||
	     infer__value(infer, site->access->address.value)->kind != VALUE_ENTRY))
		return false;
	vec__for_each(variable, &infer__scopes(infer)->variables) {
		if (!variable->is_pointer || variable->has_location ||
		    !infer__is_in_scope(infer, site->access->insn, variable->scope))
			continue;
		*guess =
			claim__to(variable->type, ORIGIN_GUESS, variable->name, site->access->insn);
		guess->offset = site->access->address.offset;
		if (guess_site__check(site, guess) == EXACT)
			shortlist__add(&shortlist, guess, (int)variable->scope);
	}
	return shortlist__take(&shortlist, guess) &&
	       (guess_site__has_several_fields(site) || guess_site__is_confirmed(site, guess));
}

/*
 * The compiler takes a local container apart, and may keep no location for any piece. What it has
 * allocated is then just a call's result, and only the stride and the width show whose it is.
 */
bool guess_unplaced_container(const struct guess_site *site, struct claim *guess)
{
	struct inference *infer = site->infer;
	const struct value *sum = infer__value(infer, site->access->address.value);
	const struct value *index = infer__value(infer, sum->b.value);
	struct shortlist shortlist;

	shortlist__init(&shortlist);
	if (site->failure != FAILURE_UNTYPED_POINTER || sum->kind != VALUE_SUM ||
	    index->modulus <= 1 || infer__value(infer, sum->a.value)->kind != VALUE_RESULT)
		return false;
	vec__for_each(variable, &infer__scopes(infer)->variables) {
		struct type *element = variable->is_pointer || variable->has_location ?
					       NULL :
					       type__pointee_at(variable->type, 0);

		if (!element || type__size(element) != index->modulus ||
		    !infer__is_in_scope(infer, site->access->insn, variable->scope))
			continue;
		*guess = claim__to(element, ORIGIN_GUESS, variable->name, site->access->insn);
		guess->offset = wrapping_sum(site->access->address.offset, index->residue);
		guess->in_array = true;
		if (guess_site__check(site, guess) == EXACT)
			shortlist__add(&shortlist, guess, 0);
	}
	return shortlist__take(&shortlist, guess);
}

/* A parameter's register is the one that it came in, which is soon used for other things. */
static bool is_argument_register(const struct abi *abi, u8 reg)
{
	return memchr(abi->arguments, reg, abi->nr_arguments);
}

/* Of the variables that may be in the base register (infer/untracked.h), the innermost. */
bool guess_untracked_variable(const struct guess_site *site, struct claim *guess)
{
	const struct inference *infer = site->infer;
	const struct insn *insn = &infer->flow.code.insns.items[site->access->insn];
	const struct mem_operand *operand = insn->mems;
	struct shortlist shortlist;

	shortlist__init(&shortlist);
	if (!infer->has_untracked || !site->failure || operand->index != REG_NONE ||
	    site->access != infer__access(infer, site->access->insn))
		return false;
	vec__for_each(location, &infer->function.locations) {
		struct type *pointee =
			location->reg == operand->base ? type__pointee(location->type) : NULL;

		if (!pointee || !infer->is_untracked[location - infer->function.locations.items] ||
		    !address_range__holds(location->code, insn->address) ||
		    (location->is_parameter &&
		     is_argument_register(infer->flow.code.abi, location->reg)))
			continue;
		*guess = claim__to(pointee, ORIGIN_GUESS, location->name, site->access->insn);
		guess->offset = wrapping_difference(operand->displacement, location->offset);
		if ((!site->anchor ||
		     (claim__is_aggregate(guess) && claim__covers(guess, site->anchor))) &&
		    guess_site__check(site, guess) == EXACT)
			shortlist__add(&shortlist, guess, location->depth);
	}
	return shortlist__take(&shortlist, guess);
}
