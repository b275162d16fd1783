// SPDX-License-Identifier: GPL-2.0-only
/*
 * Virtual bases and methods. Given
 *
 *	struct Root { virtual ~Root(); long shared; };
 *	struct Left : virtual Root { long l; };
 *
 * DWARF says only how to find a Left's Root at run time, through its vtable. But in a complete Left
 * the place is fixed, and code that knows it has one uses that. So the virtual bases are laid out
 * here as in the Itanium C++ ABI, section 2.4: after all other members, in the order in which a
 * depth-first walk of the bases meets them.
 *
 *	Left:	| vptr | l | Root: vptr | shared |
 *
 * A Left that is itself a base of another class has only its first two words. That shorter type is
 * its `as_base`.
 */
#include "util/dwarf/type-reader.h"

static struct dwarf_type *class_of(struct type *type)
{
	return (struct dwarf_type *)type__members(type__whole(type));
}

static struct type *as_base(struct type *type)
{
	return class_of(type)->as_base ?: type;
}

/*
 * Where the members end. A later base may be put in the padding after that, unless the class is
 * plain old data. DWARF does not say which are, so `may_be_plain` asks for either answer.
 */
static s64 end_of_data(struct type *type, bool may_be_plain, unsigned int *steps)
{
	s64 end = 0;

	if (++*steps > MAX_CONTAINS_STEPS || type->bare->is_opaque)
		return type__size(type);
	for_each_member(member, type) {
		s64 size = type__size(member->type);

		if (member->bit_size)
			size = ROUND_UP(member->bit_offset + member->bit_size, 8) / 8;
		else if (member->is_base)
			size = end_of_data(member->type, may_be_plain, steps);
		end = MAX(end, size ? member->offset + size : 0);
	}
	return end && may_be_plain && !type->bare->vtable ? type__size(type) : end;
}

static s64 data_size(struct type *type, bool may_be_plain)
{
	unsigned int steps = 0;

	return end_of_data(type, may_be_plain, &steps);
}

static bool has_only_vptr(struct type *type)
{
	return type__members(type)->vtable && data_size(as_base(type), false) == POINTER_SIZE;
}

static void add_virtual_base(struct virtual_bases *list, struct virtual_base base)
{
	vec__for_each(known, list) {
		if (type__same(known->type, base.type)) {
			known->is_primary |= base.is_primary;
			return;
		}
	}
	if (list->len < MAX_VIRTUAL_BASES)
		vec__push(list, base);
}

static void list_virtual_bases(struct dwarf_type *self, struct virtual_bases *list)
{
	struct attributes attributes;
	struct die child;

	for_each_child(child, &self->die) {
		struct dwarf_type *base;

		if (die__tag(&child) != DW_TAG_inheritance)
			continue;
		die__read(&child, &attributes);
		base = class_of(type__complete(dwarf_reader__type_of(self->reader, &attributes)));
		if (die__has(&child, DW_AT_virtuality))
			add_virtual_base(list, (struct virtual_base){ &base->type, false });
		vec__for_each(inherited, &base->virtual_bases)
			add_virtual_base(list, *inherited);
	}
}

/*
 * A class with no other base that has a vtable shares the vtable pointer of a virtual base that
 * has nothing else. It takes the first such that is not yet shared with another, or else the first.
 */
static struct virtual_base *choose_primary(struct virtual_bases *list)
{
	struct virtual_base *first = NULL;

	vec__for_each(base, list) {
		if (!has_only_vptr(base->type))
			continue;
		if (!base->is_primary)
			return base;
		first = first ?: base;
	}
	return first;
}

static bool has_vptr(const struct members *members)
{
	vec__for_each(member, members) {
		if (member->is_base ? type__members(member->type)->vtable ||
					      member->type->bare->is_declaration :
				      member->is_artificial)
			return true;
	}
	return false;
}

void dwarf_type__find_virtual_bases(struct dwarf_type *self, struct members *members)
{
	struct virtual_bases list = { 0 };
	struct virtual_base *primary;

	list_virtual_bases(self, &list);
	if (!list.len)
		return;
	vec__for_each(member, members) {
		if (member->is_base)
			member->type = as_base(member->type);
	}
	primary = has_vptr(members) ? NULL : choose_primary(&list);
	if (primary) {
		primary->is_primary = true;
		vec__push(members,
			  (struct member){ .type = as_base(primary->type), .is_base = true });
	}
	self->type.has_virtual_bases = true;
	self->virtual_bases.len = list.len;
	self->virtual_bases.items =
		arena__copy(&self->reader->cache.arena, list.items, list.len * sizeof(*list.items));
	vec__deinit(&list);
}

/* Append the virtual bases to the members. False if their places are not certain. */
static bool lay_out(struct dwarf_type *self, struct members *members)
{
	s64 end = data_size(self->as_base, false), latest_end = data_size(self->as_base, true);
	s64 class_alignment = type__alignment(&self->type);

	vec__for_each(base, &self->virtual_bases) {
		struct type *part = as_base(base->type);
		s64 alignment = type__alignment(part), offset = ROUND_UP(end, alignment);

		if (base->type->is_declaration)
			return false;
		if (base->is_primary || !data_size(part, false))
			continue;
		if (offset != ROUND_UP(latest_end, alignment))
			return false;
		vec__push(members, (struct member){ .type = part,
						    .offset = offset,
						    .position = members->len,
						    .is_base = true,
						    .is_virtual = true });
		end = offset + data_size(part, false);
		latest_end = offset + data_size(part, true);
		class_alignment = MAX(class_alignment, alignment);
	}
	return ROUND_UP(latest_end, class_alignment) == self->type.size;
}

void dwarf_type__place_virtual_bases(struct dwarf_type *self, struct members *members)
{
	struct dwarf_type *part = arena__copy(&self->reader->cache.arena, self, sizeof(*self));
	size_t nr_own = members->len;

	self->as_base = part->type.bare = &part->type;
	part->type.whole = &self->type;
	part->type.identity = 0;
	part->type.size = data_size(&part->type, true);
	if (!lay_out(self, members))
		members->len = nr_own;
}

/*
 * Whether a child of a class is what the vtable has at this offset. A method's place is the
 * expression `constu SLOT`. A virtual base's is `dup; deref; constu N; minus; deref; plus`, which
 * reads its offset from N bytes before the vtable pointer's target.
 */
static bool is_at_vtable_offset(struct die *child, s64 vtable_offset)
{
	unsigned int name =
		vtable_offset < 0 ? DW_AT_data_member_location : DW_AT_vtable_elem_location;
	size_t nr_ops, index = vtable_offset < 0 ? 2 : 0;
	Dwarf_Attribute attribute;
	Dwarf_Op *ops;
	u64 number;

	if (!die__attribute(child, name, &attribute) ||
	    dwarf_getlocation(&attribute, &ops, &nr_ops) || nr_ops <= index)
		return false;
	number = ops[index].atom >= DW_OP_lit0 && ops[index].atom <= DW_OP_lit31 ?
			 (u64)ops[index].atom - DW_OP_lit0 :
			 ops[index].number;
	return (u64)vtable_offset == (vtable_offset < 0 ? -number : number * POINTER_SIZE);
}

struct type *dwarf_type__find_virtual(struct type *type, s64 vtable_offset)
{
	for (unsigned int depth = 0; type && depth < TYPE_MAX_DEPTH; depth++) {
		struct dwarf_type *self = (struct dwarf_type *)type__members(type);
		struct die child;

		for_each_child(child, &self->die) {
			if (is_at_vtable_offset(&child, vtable_offset) &&
			    (vtable_offset >= 0 || die__follow(&child, DW_AT_type, &child)))
				return dwarf_reader__type(self->reader, &child);
		}
		/* A class shares its vtable with the base at its start. */
		type = NULL;
		for_each_member(member, &self->type) {
			if (member->is_base && !member->offset &&
			    type__members(member->type)->vtable)
				type = member->type;
		}
	}
	return NULL;
}
