// SPDX-License-Identifier: GPL-2.0-only
#include "util/infer/choose.h"

/* Whether the word at `address` is for a fact a pointer to `pointee`, and nothing else. */
static bool holds_pointer_to(struct inference *infer, struct term address, u32 at,
			     struct type *pointee)
{
	struct field_candidates fields;
	struct choice choice;
	struct type *held;

	if (!infer__weigh(infer, address, POINTER_SIZE, at, NULL, &choice) || choice.claim.guess ||
	    choice.fit != FIT_EXACT || !claim__is_data(&choice.claim))
		return false;
	choice__find_fields(&choice, &fields);
	held = fields.len == 1 ? field__pointee(fields.items, choice.claim.type) : NULL;
	return held && type__same(held, pointee);
}

/* Most data leads to no address, so nothing is derived for it: look where it comes from and goes.
 */
static bool data_points_to(struct inference *infer, const struct access *access,
			   struct type *pointee)
{
	struct term data = access->loaded ? term__of(access->loaded, 0) : access->stored;
	const struct value *value = infer__value(infer, data.value);
	const struct access *last = vec__last(&infer->flow.accesses);

	for_each_statement(statement, infer, data.value) {
		const struct claim *claim = &statement->claim;

		if (!claim->guess && !claim__is_doubtful(claim) &&
		    !wrapping_sum(claim->offset, data.offset) &&
		    (claim->origin != ORIGIN_STORED || claim->insn != access->insn) &&
		    type__same(claim->type, pointee))
			return true;
	}
	if (!access->loaded)
		return value->kind == VALUE_LOAD && !data.offset &&
		       holds_pointer_to(infer, value->a, value->insn, pointee);
	for (const struct access *next = access + 1;
	     next <= last && next - access <= MAX_COPY_DISTANCE; next++) {
		if (term__equal(next->stored, data))
			return holds_pointer_to(infer, next->address, next->insn, pointee);
	}
	return false;
}

bool infer__data_confirms(struct inference *infer, const struct access *access,
			  const struct claim *claim)
{
	struct field_candidates fields;
	struct placement placement;

	if (access->size != POINTER_SIZE ||
	    claim__place(claim, access->size, &placement) != FIT_EXACT)
		return false;
	type__find_fields(claim->type, placement, &fields);
	for (const struct field *field = fields.items; field < fields.items + fields.len; field++) {
		struct type *pointee =
			field->fit == FIT_EXACT ? field__pointee(field, claim->type) : NULL;

		if (pointee && data_points_to(infer, access, pointee))
			return true;
	}
	return false;
}

bool infer__choose(struct inference *infer, struct term address, u32 size, u32 at,
		   struct choice *choice)
{
	const struct access *access =
		infer->settled ? flow__access_at(&infer->flow, at, address) : NULL;
	const struct choice *settled = access && access->size == size ?
					       infer->settled[access - infer->flow.accesses.items] :
					       NULL;

	if (!settled)
		return infer__weigh(infer, address, size, at, infer__data_confirms, choice);
	*choice = *settled;
	return !choice->failure;
}

/* Nothing is ever guessed of a global, and of the frame only whose turn it is in a shared slot. */
bool infer__is_settled(const struct inference *infer, const struct access *access,
		       const struct choice *choice)
{
	if (infer__value(infer, access->address.value)->is_stack)
		return choice->failure != FAILURE_SHARED_SLOT && !choice->is_cast;
	if (access->address.value == VALUE_IMAGE)
		return true;
	/* A buffer may be cast, and what seems another element may be the rest of a longer struct.
	 */
	if (choice->failure || (choice->fit == FIT_BYTES && access->size > 1) ||
	    claim__is_in_other_element(&choice->claim))
		return false;
	return claim__is_aggregate(&choice->claim) || !claim__is_data(&choice->claim);
}

void infer__settle(struct inference *infer)
{
	struct flow *flow = &infer->flow;
	const struct choice **settled =
		arena__array(&flow->arena, const struct choice *, flow->accesses.len);
	struct choice choice;

	vec__for_each(access, &flow->accesses) {
		/* These are dear to look up, and no guess changes what is found for them. */
		if (access->address.value == VALUE_IMAGE ||
		    infer__value(infer, access->address.value)->is_stack)
			continue;
		infer__choose(infer, access->address, access->size, access->insn, &choice);
		if (infer__is_settled(infer, access, &choice))
			settled[access - flow->accesses.items] =
				arena__copy(&flow->arena, &choice, sizeof(choice));
	}
	infer->settled = settled;
}

const struct member *infer__loaded_member(struct inference *infer, const struct value *load,
					  struct type **holder)
{
	struct field_candidates fields;
	const struct field *field = fields.items;
	struct choice choice;

	if (load->kind != VALUE_LOAD ||
	    !infer__choose(infer, load->a, load->size, load->insn, &choice) ||
	    !claim__is_aggregate(&choice.claim))
		return NULL;
	choice__find_fields(&choice, &fields);
	if (fields.len && holder)
		*holder = field->depth > 1 ? type__element(field->path[field->depth - 2]->type) :
					     choice.claim.type;
	return fields.len ? field__leaf(field) : NULL;
}
