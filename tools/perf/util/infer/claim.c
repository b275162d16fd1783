// SPDX-License-Identifier: GPL-2.0-only
#include "util/infer/claim.h"

#include "util/flow/value.h"

const struct origin_text origins[NR_ORIGINS] = {
	[ORIGIN_VARIABLE] = { EVIDENCE_VARIABLE, true, "the pointer is held in ", "the variable",
			      "a variable" },
	[ORIGIN_PARAMETER] = { EVIDENCE_VARIABLE, false, "the pointer arrives as ", "the parameter",
			       "a parameter" },
	[ORIGIN_STACK_VARIABLE] = { EVIDENCE_STACK_VARIABLE, false, "the address is in ",
				    "the local variable", "a local variable" },
	[ORIGIN_GLOBAL] = { EVIDENCE_GLOBAL, false, "the address is in ", "the global variable",
			    "a global variable" },
	[ORIGIN_CURRENT] = { EVIDENCE_GLOBAL, false, "the ABI reserves the register for it", NULL,
			     "" },
	[ORIGIN_MEMBER] = { EVIDENCE_MEMBER, true, "the pointer is loaded", NULL, "" },
	[ORIGIN_VIRTUAL_BASE] = { EVIDENCE_MEMBER, true, "the offset of that virtual base is added",
				  NULL, "" },
	[ORIGIN_RESULT] = { EVIDENCE_CALL_RESULT, true, "the pointer is returned by", "",
			    " a call" },
	[ORIGIN_ARGUMENT] = { EVIDENCE_LATER_USE, true, "the pointer is passed as one to", "",
			      " a call" },
	[ORIGIN_STORED] = { EVIDENCE_LATER_USE, true, "the pointer is stored as one", " in", "" },
	[ORIGIN_RETURNED] = { EVIDENCE_LATER_USE, true, "the pointer is returned as one", NULL,
			      "" },
	[ORIGIN_GUESS] = { EVIDENCE_GUESS, false, "of a guess", " from", "" },
};

struct claim claim__to(struct type *pointee, enum origin origin, const char *name, u32 insn)
{
	/* A C unit cannot reach into a struct that it only declares, so C's are left incomplete. */
	if (pointee->bare->is_declaration && pointee->bare->language != LANGUAGE_C)
		pointee = type__complete(pointee);
	return (struct claim){ .type = pointee,
			       .name = name,
			       .insn = insn,
			       .origin = origin,
			       .trust = TRUST_EARLIER };
}

struct claim claim__of_variable(struct type *type, enum origin origin, const char *name)
{
	struct claim claim = claim__to(type__element(type), origin, name, 0);

	claim.in_array = type->bare->kind == TYPE_ARRAY;
	claim.is_single = !claim.in_array;
	return claim;
}

void claim__add_stride(struct claim *claim, u64 stride)
{
	u64 size = claim->type ? type__size(claim->type) : 0;

	if (!stride)
		return;
	claim->is_either = false;
	if (size && stride % size == 0 && !claim->is_single &&
	    (claim->in_array || !type__is_open_ended(claim->type)))
		claim->in_array = true;
	else
		claim->stride = (s64)greatest_common_divisor(claim->stride,
							     MIN(stride, (u64)TYPE_MAX_SIZE));
}

bool claim__is_data(const struct claim *claim)
{
	return claim->type->kind != TYPE_VTABLE && claim->type->bare->kind != TYPE_FUNCTION;
}

bool claim__covers(const struct claim *outer, const struct claim *inner)
{
	s64 position = wrapping_difference(outer->offset, inner->offset),
	    size = type__size(outer->type);

	if (outer->in_array && size)
		position = (position % size + size) % size;
	return type__contains(outer->type, position, inner->type);
}

static bool say_the_same(const struct claim *a, const struct claim *b)
{
	/* A fact about one struct must not turn into a fact about an array by a guess. */
	if (a->offset != b->offset || a->stride != b->stride ||
	    (a->in_array != b->in_array && !a->guess != !b->guess))
		return false;
	return a->type && b->type ? a->type == b->type || type__same(a->type, b->type) :
				    a->type == b->type && a->region == b->region;
}

static inline int strength(const struct claim *claim)
{
	return claim->trust + TRUST_LIVE * (2 * !claim__is_doubtful(claim) + !claim->guess);
}

/* Of two that say the same, leave in `known` the stronger, with what the other adds. */
static void merge_claims(struct claim *known, const struct claim *claim)
{
	const struct claim *other = claim;
	struct claim weaker;

	if (strength(claim) > strength(known)) {
		weaker = *known;
		other = &weaker;
		*known = *claim;
	}
	if (known->type && known->type->bare->is_declaration)
		known->type = other->type;
	known->in_array |= other->in_array && !known->is_single;
	known->is_unconfirmed &= other->is_unconfirmed;
	known->storage = known->storage ?: other->storage;
	known->support = MIN(known->support + other->support + 1, UINT8_MAX);
}

void claims__add(struct claims *claims, const struct claim *claim)
{
	struct claim *weakest = claims->items;

	for (struct claim *known = claims->items; known < claims->items + claims->len; known++) {
		if (say_the_same(known, claim)) {
			merge_claims(known, claim);
			return;
		}
	}
	if (claims->len < MAX_CLAIMS) {
		claims->items[claims->len++] = *claim;
		return;
	}
	for (struct claim *known = claims->items; known < claims->items + MAX_CLAIMS; known++) {
		if (known->trust < weakest->trust)
			weakest = known;
	}
	if (claim->trust > weakest->trust)
		*weakest = *claim;
}

/* Under ELFv1 a function pointer points to three words. */
#define DESCRIPTOR_SIZE (3 * POINTER_SIZE)

static s64 wrap(s64 offset, s64 size)
{
	return (offset % size + size) % size;
}

/* A pointer to a scalar may point into an array, but code also casts it to reach a struct. */
static enum fit place_in_scalars(const struct claim *claim, struct placement *placement)
{
	s64 size = type__size(claim->type);
	bool is_element = placement->size == size || placement->size > POINTER_SIZE;

	placement->offset = wrap(claim->offset, size);
	placement->stride = 0;
	if (claim->offset != placement->offset && !claim->in_array &&
	    (!is_element || placement->offset))
		return FIT_NONE;
	if (size == 1 && claim->offset && !is_element && claim->storage == STORAGE_UNKNOWN)
		return FIT_NONE;
	return type__fit(claim->type, *placement);
}

/* The place is the first of the two, and choice__find_fields() adds the second. */
static enum fit place_on_either(const struct claim *claim, struct placement *placement)
{
	struct placement second = { wrapping_sum(placement->offset, placement->stride), 0,
				    placement->size };

	placement->stride = 0;
	return type__fit(claim->type, *placement) == FIT_EXACT &&
			       type__fit(claim->type, second) == FIT_EXACT ?
		       FIT_EXACT :
		       FIT_NONE;
}

/* Whether a place is in an array whose elements are just one stride long. */
static bool is_in_array_of_stride(struct type *type, struct placement placement)
{
	struct field_candidates fields;

	type__find_fields(type, placement, &fields);
	for (unsigned int i = 0; fields.len && i < fields.items[0].depth; i++) {
		const struct type *member = fields.items[0].path[i]->type->bare;

		if (member->kind == TYPE_ARRAY && type__size(member->target) == placement.stride)
			return true;
	}
	return false;
}

enum fit claim__place(const struct claim *claim, u32 size, struct placement *placement)
{
	s64 type_size = type__size(claim->type), start;
	struct placement next;
	enum fit fit;

	*placement = (struct placement){ claim->offset, claim->stride, size };
	if (!claim__is_data(claim))
		return claim->type->kind == TYPE_VTABLE || (u64)claim->offset < DESCRIPTOR_SIZE ?
			       FIT_EXACT :
			       FIT_NONE;
	if (!type_size && !type__is_open_ended(claim->type))
		return FIT_NONE;
	if (!claim__is_aggregate(claim) && !claim->is_single && type_size)
		return place_in_scalars(claim, placement);
	if (claim->in_array && type_size)
		placement->offset = wrap(claim->offset, type_size);
	fit = type__fit(claim->type, *placement);
	if (fit == FIT_NONE && placement->stride && claim->is_either)
		return place_on_either(claim, placement);
	if (!placement->stride || claim->is_choice)
		return fit;

	/*
	 * `a[i - 1]` has its constant part before the array, perhaps in an array of smaller things,
	 * and `a[c - '0']` far before it.
	 */
	next = *placement;
	next.offset = wrapping_sum(next.offset, next.stride);
	if (fit != FIT_NONE && (is_in_array_of_stride(claim->type, *placement) ||
				!is_in_array_of_stride(claim->type, next)))
		return fit;
	*placement = next;
	fit = type__fit(claim->type, *placement);
	if (fit == FIT_NONE && placement->stride > 1 &&
	    type__find_only_array(claim->type, placement->stride, &start)) {
		placement->offset = start + wrap(wrapping_difference(placement->offset, start),
						 placement->stride);
		fit = type__fit(claim->type, *placement);
	}
	if (fit != FIT_NONE || claim->is_single || !type_size || claim->stride % type_size)
		return fit;
	/* An array of structs that themselves end in an array. */
	*placement = (struct placement){ wrap(claim->offset, type_size), 0, size };
	return type__fit(claim->type, *placement);
}
