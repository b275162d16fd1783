// SPDX-License-Identifier: GPL-2.0-only
/* The members of a struct, the variants of a Rust enum, and the parameters of a function. */
#include "util/dwarf/type-reader.h"

struct member_list {
	struct dwarf_type *owner;
	VEC(struct member) members;
	struct type *stored; /* in raw storage, the type of the value that is kept there */
};

/* False for a virtual base, whose place is computed at run time. */
static bool read_offset(struct attributes *attributes, u64 *offset)
{
	size_t nr_ops;
	Dwarf_Op *ops;

	*offset = 0;
	if (!attributes__have(attributes, ATTR_MEMBER_LOCATION) ||
	    !dwarf_formudata(&attributes->values[ATTR_MEMBER_LOCATION], offset))
		return *offset <= TYPE_MAX_SIZE;
	if (dwarf_getlocation(&attributes->values[ATTR_MEMBER_LOCATION], &ops, &nr_ops) ||
	    nr_ops != 1 || ops[0].atom != DW_OP_plus_uconst)
		return false;
	*offset = ops[0].number;
	return *offset <= TYPE_MAX_SIZE;
}

static bool read_bit_field(struct attributes *attributes, bool big_endian, struct member *member)
{
	u64 unit = MAX(type__size(member->type), 1), bit = member->offset * 8;
	u64 size = attributes__number(attributes, ATTR_BIT_SIZE, 0);

	if (attributes__have(attributes, ATTR_DATA_BIT_OFFSET)) {
		bit += attributes__number(attributes, ATTR_DATA_BIT_OFFSET, 0);
	} else {
		/* Before DWARF 4, bits count from the top of a storage unit of the given size. */
		u64 from_top = attributes__number(attributes, ATTR_BIT_OFFSET, 0);
		u64 unit_bits = attributes__number(attributes, ATTR_BYTE_SIZE, unit) * 8;

		bit += big_endian ? from_top : unit_bits - from_top - size;
	}
	member->offset = bit / 8 / unit * unit;
	member->bit_offset = bit - member->offset * 8;
	member->bit_size = size;
	return size && size <= unit * 8 && member->offset <= TYPE_MAX_SIZE;
}

static void add_member(struct member_list *list, Dwarf_Die *die, const char *default_name)
{
	struct dwarf_reader *reader = list->owner->reader;
	struct attributes attributes;
	struct member member = { .is_base = dwarf_tag(die) == DW_TAG_inheritance };
	u64 offset;

	die__read(die, &attributes);
	if (member.is_base && dwarf_hasattr(die, DW_AT_virtuality))
		list->owner->type.has_virtual_bases = true;
	/* A declaration here is a static member. */
	if (attributes__flag(&attributes, ATTR_DECLARATION) || !read_offset(&attributes, &offset))
		return;
	member.offset = offset;
	member.position = list->members.len;
	member.name = attributes__string(&attributes, ATTR_NAME) ?: default_name;
	member.type = type__complete(dwarf_reader__type_of(reader, &attributes));
	member.alignment = attributes__number(&attributes, ATTR_ALIGNMENT, 0);
	member.is_artificial = attributes__flag(&attributes, ATTR_ARTIFICIAL);
	if (member.type->bare->kind == TYPE_VOID || list->members.len == TYPE_MAX_MEMBERS)
		return;
	if (!attributes__have(&attributes, ATTR_BIT_SIZE) ||
	    read_bit_field(&attributes, object__traits(reader->cache.object)->arch->big_endian,
			   &member))
		vec__push(&list->members, member);
}

static void add_variants(struct member_list *list, Dwarf_Die *variant_part)
{
	Dwarf_Die child, payload;

	for_each_child(child, variant_part) {
		if (dwarf_tag(&child) == DW_TAG_member)
			add_member(list, &child, "discriminant");
		else if (dwarf_tag(&child) == DW_TAG_variant && dwarf_child(&child, &payload) == 0)
			add_member(list, &payload, NULL);
	}
}

static struct type *child_type(struct dwarf_reader *reader, Dwarf_Die *child)
{
	struct attributes attributes;

	die__read_inherited(child, &attributes);
	return dwarf_reader__type_of(reader, &attributes);
}

static bool is_named(const struct type *type, enum data_language language, const char *prefix)
{
	return type->language == language && type->name &&
	       strncmp(type->name, prefix, strlen(prefix)) == 0;
}

/*
 * Two standard containers have their element's type only as a template argument. Rust's Vec keeps a
 * pointer to bytes. The nodes of libstdc++'s lists, maps and sets keep their value in an array of
 * bytes.
 */
static void take_template_argument(struct member_list *list, Dwarf_Die *parameter)
{
	struct type *owner = &list->owner->type, *argument;

	if (is_named(owner, LANGUAGE_RUST, "RawVec<") && !owner->buffer_element) {
		owner->buffer_element = child_type(list->owner->reader, parameter);
	} else if (is_named(owner, LANGUAGE_CXX, "__aligned_membuf<") ||
		   is_named(owner, LANGUAGE_CXX, "__aligned_buffer<")) {
		argument = type__complete(child_type(list->owner->reader, parameter));
		list->stored = type__size(argument) == owner->size ? argument : NULL;
	}
}

static void read_aggregate(struct member_list *list)
{
	struct dwarf_type *self = list->owner;
	Dwarf_Die child;

	for_each_child(child, &self->die) {
		int tag = dwarf_tag(&child);

		if (tag == DW_TAG_member || tag == DW_TAG_inheritance)
			add_member(list, &child, NULL);
		else if (tag == DW_TAG_variant_part)
			add_variants(list, &child);
		else if (tag == DW_TAG_template_type_parameter)
			take_template_argument(list, &child);
	}
	if (list->stored) {
		list->members.len = 0;
		vec__push(&list->members, (struct member){ .type = list->stored });
	}
}

static void read_parameters(struct member_list *list)
{
	struct dwarf_type *self = list->owner;
	Dwarf_Die function = self->die, child;

	/* An inlined or cloned instance may list its parameters in any order. */
	die__follow(&function, DW_AT_abstract_origin, &function);
	for_each_child(child, &function) {
		int tag = dwarf_tag(&child);

		if (tag == DW_TAG_formal_parameter)
			vec__push(&list->members,
				  (struct member){ .name = dwarf_diename(&child),
						   .type = child_type(self->reader, &child) });
		else if (tag == DW_TAG_unspecified_parameters ||
			 tag == DW_TAG_GNU_formal_parameter_pack)
			self->type.is_variadic = true;
		if (self->type.is_variadic)
			break;
	}
}

/* Members arrive in order, except from Rust; equal offsets keep the source's order. */
static int compare_offsets(const void *left, const void *right)
{
	const struct member *a = left, *b = right;

	return COMPARE(a->offset * 8 + a->bit_offset, b->offset * 8 + b->bit_offset) ?:
		       COMPARE(a->position, b->position);
}

/*
 * clang defines a class only in a unit that constructs it, so a member's class may be defined
 * nowhere in the program: std::string is one. Give such a member the room up to the next one.
 */
static void size_opaque_members(struct member_list *list)
{
	vec__for_each(member, &list->members) {
		bool is_last =
			member == vec__last(&list->members) || list->owner->type.kind == TYPE_UNION;
		s64 room = (is_last ? list->owner->type.size : member[1].offset) - member->offset;
		struct dwarf_type *opaque;

		if (!member->type->bare->is_declaration || room <= 0)
			continue;
		opaque = arena__copy(&list->owner->reader->cache.arena, member->type->bare,
				     sizeof(*opaque));
		opaque->type.bare = member->type = &opaque->type;
		opaque->type.size = room;
		opaque->type.identity = 0;
		opaque->type.published = NULL;
		opaque->type.is_opaque = true;
	}
}

/* Work out what follows from the members: whether it is open-ended, and whether it has a vtable. */
static void note_traits(struct dwarf_type *self)
{
	struct type *type = &self->type;

	for_each_member(member, type) {
		bool is_last = type->kind == TYPE_UNION || member + 1 == member_end;
		bool has_vtable = member->is_base ?
					  type__members(member->type)->vtable != NULL :
					  member->is_artificial && type->language == LANGUAGE_CXX;

		if (is_last && type__is_open_ended(member->type))
			type->is_open_ended = true;
		if (has_vtable && !type->vtable) {
			type->vtable = dwarf_reader__new_type(self->reader, NULL, TYPE_VTABLE);
			type->vtable->target = type;
		}
	}
}

void dwarf_type__load_members(struct type *type)
{
	struct member_list list = { .owner = (struct dwarf_type *)type };
	struct dwarf_reader *reader = list.owner->reader;

	if (type->kind == TYPE_FUNCTION) {
		read_parameters(&list);
	} else if (type__is_aggregate(type)) {
		read_aggregate(&list);
		vec__sort(&list.members, compare_offsets);
		size_opaque_members(&list);
	}
	type->nr_members = list.members.len;
	type->members = arena__copy(&reader->cache.arena, list.members.items,
				    list.members.len * sizeof(struct member));
	vec__deinit(&list.members);
	if (type__is_aggregate(type) && reader->member_depth < TYPE_MAX_DEPTH) {
		reader->member_depth++;
		note_traits(list.owner);
		reader->member_depth--;
	}
}

/*
 * Whether a child of a class is what the vtable has at this offset. A method's place is the
 * expression `constu SLOT`. A virtual base's is `dup; deref; constu N; minus; deref; plus`, which
 * reads its offset from N bytes before the vtable pointer's target.
 */
static bool is_at_vtable_offset(Dwarf_Die *child, s64 vtable_offset)
{
	unsigned int name =
		vtable_offset < 0 ? DW_AT_data_member_location : DW_AT_vtable_elem_location;
	size_t nr_ops, index = vtable_offset < 0 ? 2 : 0;
	Dwarf_Attribute attribute;
	Dwarf_Op *ops;
	u64 number;

	if (!dwarf_attr(child, name, &attribute) || dwarf_getlocation(&attribute, &ops, &nr_ops) ||
	    nr_ops <= index)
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
		Dwarf_Die child;

		for_each_child(child, &self->die) {
			if (is_at_vtable_offset(&child, vtable_offset))
				return vtable_offset < 0 ? child_type(self->reader, &child) :
							   dwarf_reader__type(self->reader, &child);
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
