// SPDX-License-Identifier: GPL-2.0-only
#include "util/flow/analysis.h"

struct claim claim__to(struct type *pointee, enum origin origin, const char *name, u32 insn)
{
	/* A C unit cannot reach into a struct that it only declares; guess.c tries that last. */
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
	if (size && stride % size == 0 && !claim->is_single &&
	    (claim->in_array || !type__is_open_ended(claim->type)))
		claim->in_array = true;
	else
		claim->stride = (s64)greatest_common_divisor(claim->stride,
							     MIN(stride, (u64)TYPE_MAX_SIZE));
}

bool claim__is_aggregate(const struct claim *claim)
{
	return claim->type && type__is_aggregate(claim->type);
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
	if (a->offset != b->offset || a->stride != b->stride)
		return false;
	return a->type && b->type ? a->type == b->type || type__same(a->type, b->type) :
				    a->type == b->type && a->region == b->region;
}

/* Of two that say the same, the more trusted stays; of too many, the least trusted goes. */
void claims__add(struct claims *claims, const struct claim *claim)
{
	struct claim *weakest = claims->items;

	for (struct claim *known = claims->items; known < claims->items + claims->len; known++) {
		if (say_the_same(known, claim)) {
			struct claim other = *known;

			if (claim->trust > known->trust)
				*known = *claim;
			else
				other = *claim;
			if (known->type && known->type->bare->is_declaration)
				known->type = other.type;
			known->in_array |= other.in_array && !known->is_single;
			known->is_one_arm &= other.is_one_arm;
			known->storage = known->storage ?: other.storage;
			known->support = MIN(known->support + other.support + 1, UINT8_MAX);
			return;
		}
		if (known->trust < weakest->trust)
			weakest = known;
	}
	if (claims->len < MAX_CLAIMS)
		claims->items[claims->len++] = *claim;
	else if (claim->trust > weakest->trust)
		*weakest = *claim;
}
