// SPDX-License-Identifier: GPL-2.0-only
#include "util/types/type.h"

#include <string.h>

#include "lib/hash.h"

#define MAX_SCALAR_ALIGNMENT 16

const char *type__qualified_name(struct type *type)
{
	if (!type->has_names) {
		type->has_names = true;
		type->source->load_names(type);
	}
	return type->qualified_name;
}

struct type *type__complete(struct type *type)
{
	struct type *bare = type->bare;

	if (!bare->is_declaration)
		return type;
	if (!bare->definition) {
		bare->definition = bare;
		bare->definition = bare->source->find_definition(bare) ?: bare;
	}
	return bare->definition;
}

struct type *type__element(struct type *type)
{
	while (type->bare->kind == TYPE_ARRAY)
		type = type->bare->target;
	if (type__is_aggregate(type))
		return type->bare;
	while (type->kind == TYPE_QUALIFIER)
		type = type->target;
	return type;
}

struct type *type__pointee(struct type *type)
{
	struct type *pointee;

	if (type->bare->kind != TYPE_POINTER)
		return NULL;
	pointee = type__element(type->bare->target);
	return pointee->bare->kind == TYPE_VOID ? NULL : pointee;
}

bool type__is_open_ended(struct type *type)
{
	/* Older code spells a flexible array `[1]`. */
	if (type->bare->kind == TYPE_ARRAY)
		return type->bare->length == 0 ||
		       (type->bare->length == 1 && type->bare->language <= LANGUAGE_CXX);
	return type__is_aggregate(type) && type__members(type)->is_open_ended;
}

static u32 alignment_at_depth(struct type *type, bool with_raises, unsigned int depth);

static u32 natural_alignment_at_depth(struct type *type, unsigned int depth)
{
	bool is_complex = type->kind == TYPE_FLOAT && type->name &&
			  !strncmp(type->name, "complex", strlen("complex"));
	s64 unit = type->is_member_pointer ? POINTER_SIZE : type->size >> is_complex;
	bool is_packed = false;
	u32 alignment = 1;

	if (type->natural_alignment || depth > TYPE_MAX_DEPTH || type->is_opaque)
		return MAX(type->natural_alignment, 1);
	/* A scalar's is the largest power of two that divides its size. */
	if (!type__is_aggregate(type))
		return MIN(MAX(unit & -unit, 1), MAX_SCALAR_ALIGNMENT);
	type__members(type)->natural_alignment =
		1; /* ends the recursion in a type that holds itself */
	for_each_member(member, type) {
		u32 needed = alignment_at_depth(member->type, true, depth + 1);

		needed = MAX(needed, member->alignment);
		alignment = MAX(alignment, needed);
		is_packed |= !member->bit_size && member->offset % needed;
	}
	/* A base may end before its padding. */
	type->natural_alignment =
		is_packed || (type->size % alignment && !type->whole) ? 1 : alignment;
	return type->natural_alignment;
}

static u32 alignment_at_depth(struct type *type, bool with_raises, unsigned int depth)
{
	bool has_inner = type != type->bare || (type->kind == TYPE_ARRAY && !type->is_vector);
	u32 alignment = has_inner && depth <= TYPE_MAX_DEPTH ?
				alignment_at_depth(type->target, with_raises, depth + 1) :
				natural_alignment_at_depth(type, depth);
	s64 size = type__size(type);

	/* An atomic that one instruction can move is aligned to its size, whatever it holds. */
	if (type->kind == TYPE_QUALIFIER && !strcmp(type->name, "_Atomic") &&
	    size <= MAX_SCALAR_ALIGNMENT && !(size & (size - 1)))
		alignment = MAX(alignment, size);
	/* Only a typedef can lower it, as those of unaligned vectors do. */
	if (type->kind == TYPE_TYPEDEF && type->alignment)
		alignment = MIN(alignment, type->alignment);
	return with_raises ? MAX(alignment, type->alignment) : alignment;
}

u32 type__alignment(struct type *type)
{
	return alignment_at_depth(type, true, 0);
}

u32 type__natural_alignment(struct type *type)
{
	return alignment_at_depth(type, false, 0);
}

static u64 identity_at_depth(struct type *type, unsigned int depth)
{
	u64 hash;

	type = type->bare;
	if (type->identity)
		return type->identity;
	hash = hash__add(type->kind, type->size);
	if (depth > TYPE_MAX_DEPTH)
		return hash;
	type->identity = 1; /* ends the recursion in a type that holds itself */
	if (type->kind == TYPE_ARRAY)
		hash = hash__add(hash, identity_at_depth(type->target, depth + 1));
	if (type__is_aggregate(type)) {
		/* A nested anonymous type has a typedef's name in some units only. */
		hash = hash__add_string(hash, type->name ? type__qualified_name(type) : NULL);
		for_each_member(member, type) {
			hash = hash__add_string(hash, member->name);
			hash = hash__add(hash, member->offset);
			hash = hash__add(hash, (u64)member->bit_offset << 16 | member->bit_size);
			hash = hash__add(hash, identity_at_depth(member->type, depth + 1));
		}
	}
	type->identity = hash | 1;
	return type->identity;
}

u64 type__identity(struct type *type)
{
	return identity_at_depth(type, 0);
}

static bool same_text(const char *a, const char *b)
{
	return a == b || (a && b && strcmp(a, b) == 0);
}

static bool look_alike(const struct type *a, const struct type *b)
{
	for (a = a->bare, b = b->bare; a->kind == TYPE_POINTER && b->kind == TYPE_POINTER;
	     b = b->target->bare)
		a = a->target->bare;
	return a->kind == b->kind && same_text(a->name, b->name);
}

/*
 * Parameters are compared by name only: a function may take a pointer to its own type, so a full
 * comparison could recurse for ever.
 */
static bool have_like_signatures(struct type *a, struct type *b)
{
	if (type__members(a)->nr_members != type__members(b)->nr_members)
		return false;
	for (u32 i = 0; i < a->nr_members; i++) {
		if (!look_alike(a->members[i].type, b->members[i].type))
			return false;
	}
	return look_alike(a->target, b->target);
}

static u16 likeness_of(struct type *type)
{
	u64 hash = 0;

	for (type = type__whole(type); type->kind == TYPE_POINTER || type->kind == TYPE_VTABLE;
	     type = type->target->bare)
		hash = hash__add(hash, type->kind);
	hash = hash__add(hash, type->kind);
	return (type__is_aggregate(type) ? hash__add_string(hash, type->name) : hash) | 1;
}

/* 0 for a declaration or a function, which match loosely, and while the identity is not known. */
static u64 fingerprint_of(struct type *type)
{
	u64 hash = 0;

	for (type = type__whole(type); type->kind == TYPE_POINTER || type->kind == TYPE_VTABLE;
	     type = type->target->bare)
		hash = hash__add(hash, type->kind);
	if (type->identity <= 1 || type->is_declaration || type->kind == TYPE_FUNCTION)
		return 0;
	hash = hash__add(hash, type->identity);
	return hash__add_string(hash,
				type__is_aggregate(type) ? type__qualified_name(type) : NULL) |
	       1;
}

static bool are_same(struct type *a, struct type *b)
{
	a = type__whole(a);
	b = type__whole(b);
	while (a != b && a->kind == b->kind &&
	       (a->kind == TYPE_POINTER || a->kind == TYPE_VTABLE)) {
		a = a->target->bare;
		b = b->target->bare;
	}
	if (a == b)
		return true;
	if (a->kind != b->kind)
		return false;
	if (a->kind == TYPE_FUNCTION)
		return have_like_signatures(a, b);
	if (!type__is_aggregate(a))
		return type__identity(a) == type__identity(b);
	if (!same_text(a->name, b->name))
		return false;
	if (!a->is_declaration && !b->is_declaration &&
	    (a->size != b->size || type__identity(a) != type__identity(b)))
		return false;
	return same_text(type__qualified_name(a), type__qualified_name(b));
}

bool type__compare(struct type *a, struct type *b)
{
	a->likeness = a->likeness ?: likeness_of(a);
	b->likeness = b->likeness ?: likeness_of(b);
	if (!are_same(a, b))
		return false;
	a->fingerprint = a->fingerprint ?: fingerprint_of(a);
	b->fingerprint = b->fingerprint ?: fingerprint_of(b);
	return true;
}

static bool contains(struct type *outer, s64 offset, struct type *inner, unsigned int *steps)
{
	if (offset == 0 && type__same(outer, inner))
		return true;
	if (++*steps > MAX_CONTAINS_STEPS)
		return false;
	outer = outer->bare;
	if (outer->kind == TYPE_ARRAY) {
		s64 size = type__size(outer->target);

		return size && contains(outer->target, offset % size, inner, steps);
	}
	if (!type__is_aggregate(outer))
		return false;
	for_each_member(member, outer) {
		s64 within = offset - member->offset;

		if (within < 0)
			break;
		if ((within < MAX(type__size(member->type), 1) ||
		     (member + 1 == member_end && type__is_open_ended(member->type))) &&
		    contains(member->type, within, inner, steps))
			return true;
	}
	return false;
}

bool type__contains(struct type *outer, s64 offset, struct type *inner)
{
	unsigned int steps = 0;

	return offset >= 0 && contains(outer, offset, inner, &steps);
}

/* Count, up to 2, the arrays in `type` with elements of this size; `*offset` is the last one's. */
static unsigned int count_arrays(struct type *type, s64 element_size, s64 start, s64 *offset,
				 unsigned int *steps)
{
	unsigned int count = 0;

	if (type->bare->kind == TYPE_ARRAY && type__size(type->bare->target) == element_size) {
		*offset = start;
		return 1;
	}
	if (!type__is_aggregate(type))
		return 0;
	if (++*steps > MAX_CONTAINS_STEPS)
		return 2;
	for_each_member(member, type) {
		count += count_arrays(member->type, element_size, start + member->offset, offset,
				      steps);
		if (count > 1)
			break;
	}
	return count;
}

bool type__find_only_array(struct type *type, s64 element_size, s64 *offset)
{
	unsigned int steps = 0;

	return count_arrays(type, element_size, 0, offset, &steps) == 1;
}
