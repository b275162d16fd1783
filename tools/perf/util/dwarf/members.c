// SPDX-License-Identifier: GPL-2.0-only
/* The members of a struct, the variants of a Rust enum, and the parameters of a function. */
#include "util/dwarf/descriptors.h"
#include "util/dwarf/type-reader.h"

#define USUAL_MEMBERS 24 /* room for these is taken at once */

struct member_list {
	struct dwarf_type *owner;
	struct members members;
	bool has_bases;
	struct type *stored; /* in raw storage, the type of the value that is kept there */
};

/* False if the place is computed at run time, as after an array of variable length. */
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

static void add_member(struct member_list *list, struct die *die, const char *default_name)
{
	struct dwarf_reader *reader = list->owner->reader;
	struct attributes attributes;
	struct member member = { .is_base = die__tag(die) == DW_TAG_inheritance };
	u64 offset;

	die__read(die, &attributes);
	list->has_bases |= member.is_base;
	/* A declaration here is a static member. */
	if (attributes__flag(&attributes, ATTR_DECLARATION) ||
	    (member.is_base && die__has(die, DW_AT_virtuality)) ||
	    !read_offset(&attributes, &offset))
		return;
	member.offset = offset;
	member.position = list->members.len;
	member.name = attributes__string(&attributes, ATTR_NAME) ?: default_name;
	__builtin_prefetch(member.name); /* for type__identity() */
	member.type = type__complete(dwarf_reader__type_of(reader, &attributes));
	member.alignment = attributes__number(&attributes, ATTR_ALIGNMENT, 0);
	member.is_artificial = attributes__flag(&attributes, ATTR_ARTIFICIAL);
	if (list->members.len == TYPE_MAX_MEMBERS)
		return;
	/* Rust has no bit fields, but rustc 1.63 describes an unsized last field as an empty one.
	 */
	if (!attributes__have(&attributes, ATTR_BIT_SIZE) ||
	    list->owner->type.language == LANGUAGE_RUST ||
	    read_bit_field(&attributes, object__traits(reader->cache.object)->arch->big_endian,
			   &member))
		vec__push(&list->members, member);
}

static void add_variants(struct member_list *list, struct die *variant_part)
{
	struct die child, payload;

	for_each_child(child, variant_part) {
		if (die__tag(&child) == DW_TAG_member)
			add_member(list, &child, "discriminant");
		else if (die__tag(&child) == DW_TAG_variant &&
			 die__first_child(&child, &payload) == WALK_FOUND)
			add_member(list, &payload, NULL);
	}
}

static struct type *child_type(struct dwarf_reader *reader, struct die *child)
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
static void take_template_argument(struct member_list *list, struct die *parameter)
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
	struct die child;

	for_each_child(child, &self->die) {
		int tag = die__tag(&child);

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
	struct die function = self->die, child;

	/* An inlined or cloned instance may list its parameters in any order. */
	die__follow(&function, DW_AT_abstract_origin, &function);
	for_each_child(child, &function) {
		int tag = die__tag(&child);

		if (tag == DW_TAG_formal_parameter)
			vec__push(&list->members,
				  (struct member){ .name = die__name(&child),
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

static struct type *opaque_copy(struct dwarf_reader *reader, struct type *type, s64 size)
{
	struct dwarf_type *opaque = arena__copy(&reader->cache.arena, type->bare, sizeof(*opaque));

	opaque->type.bare = &opaque->type;
	opaque->type.size = size;
	opaque->type.identity = opaque->type.fingerprint = 0;
	opaque->type.published = NULL;
	opaque->type.is_opaque = true;
	return &opaque->type;
}

/* As opposed to one that is known to be empty, or a flexible array. */
static bool has_unknown_size(struct type *type)
{
	for (type = type->bare; type->kind == TYPE_ARRAY; type = type->target->bare) {
		if (!type->length)
			return false;
	}
	return type->is_declaration ||
	       (!type->size && !type__is_aggregate(type) && type->language != LANGUAGE_RUST);
}

/* An empty base may be at the same offset as any other member. */
static bool is_empty(const struct member *member)
{
	return type__is_aggregate(member->type) && !member->type->bare->is_declaration &&
	       !type__members(member->type)->nr_members;
}

/*
 * clang defines a class only in a unit that constructs it, and GCC one with a vtable only in the
 * unit of its first method, so the class of a member or base may be defined nowhere in the program:
 * std::string is one. Give a member whose size is not known the room up to the next one.
 */
static void size_opaque_members(struct member_list *list)
{
	struct type *owner = &list->owner->type;
	s64 next = owner->size;

	for (size_t i = list->members.len; i--;) {
		struct member *member = &list->members.items[i];

		if (has_unknown_size(member->type) && next > member->offset)
			member->type = opaque_copy(list->owner->reader, member->type,
						   next - member->offset);
		if (owner->kind != TYPE_UNION && !(member->is_base && is_empty(member)))
			next = member->offset + member->bit_offset / 8;
	}
}

/*
 * The last field of a Rust struct may be a slice or `str`, as in Rc<str>. rustc gives it the type
 * of one element, and leaves it out of the struct's size.
 */
static void open_unsized_tail(struct member_list *list)
{
	struct member *last = vec__last(&list->members);
	struct type *array;

	if (last->offset + type__size(last->type) <= list->owner->type.size)
		return;
	array = dwarf_reader__new_type(list->owner->reader, NULL, TYPE_ARRAY);
	array->language = LANGUAGE_RUST;
	array->target = last->type;
	last->type = array;
}

static void add_filler(struct member_list *list, const char *name, s64 start, s64 end)
{
	struct type *bytes = dwarf_reader__new_type(list->owner->reader, NULL, TYPE_STRUCT);

	bytes->name = "(not described)";
	bytes->size = end - start;
	bytes->is_opaque = bytes->has_members = true;
	vec__push(&list->members, (struct member){ .name = name,
						   .type = bytes,
						   .offset = start,
						   .position = list->members.len });
}

/*
 * Bytes at the end of a class that are too many to be padding are virtual bases: ones that could
 * not be placed, or those of a base that is only declared, such as std::ostream.
 */
static void fill_virtual_bases(struct member_list *list)
{
	struct type *type = &list->owner->type;
	bool may_have_some = type->has_virtual_bases;
	s64 end = 0;

	vec__for_each(member, &list->members) {
		if (member->is_virtual)
			return;
		end = MAX(end, member->offset + type__size(member->type));
		may_have_some |= member->is_base && member->type->bare->is_declaration;
	}
	if (may_have_some &&
	    ROUND_UP(end, (s64)MAX(type__alignment(type), POINTER_SIZE)) < type->size) {
		add_filler(list, "(virtual bases)", end, type->size);
		type->has_virtual_bases = true;
	}
}

static void read_descriptor(struct member_list *list)
{
	struct dwarf_type *self = list->owner;
	struct type *pointer = dwarf_reader__new_type(self->reader, NULL, TYPE_POINTER);
	struct type *bound = dwarf_reader__new_type(self->reader, NULL, TYPE_INTEGER);
	struct descriptor_words words = { 0 };
	s64 end = 0;

	pointer->size = bound->size = POINTER_SIZE;
	pointer->keyword = "*";
	pointer->target = self->type.target;
	bound->name = "integer(kind=8)";
	descriptor__list_words(&self->die, &words);
	vec__for_each(word, &words) {
		const char *name = word->dimension ?
					   arena__printf(&self->reader->cache.arena, "%s%u",
							 word->name, word->dimension) :
					   word->name;

		/* The compiler's own words: gfortran's offset, element type and span. */
		if (word->offset > end)
			add_filler(list, "(header)", end, word->offset);
		end = MAX(end, word->offset + POINTER_SIZE);
		vec__push(&list->members,
			  (struct member){ .name = name,
					   .type = word->dimension ? bound : pointer,
					   .offset = word->offset,
					   .position = list->members.len });
	}
	vec__deinit(&words);
}

static void set_members(struct member_list *list)
{
	struct type *type = &list->owner->type;

	type->nr_members = list->members.len;
	type->members = arena__copy(&list->owner->reader->cache.arena, list->members.items,
				    list->members.len * sizeof(struct member));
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
		if ((has_vtable || type->has_virtual_bases) && !type->vtable) {
			type->vtable = dwarf_reader__new_type(self->reader, NULL, TYPE_VTABLE);
			type->vtable->target = type;
		}
	}
}

/* These steps load the members of other types. */
static void complete_aggregate(struct member_list *list)
{
	struct dwarf_type *self = list->owner;

	if (list->has_bases)
		dwarf_type__find_virtual_bases(self, &list->members);
	vec__sort(&list->members, compare_offsets);
	size_opaque_members(list);
	if (self->type.language == LANGUAGE_RUST && self->type.kind == TYPE_STRUCT &&
	    list->members.len)
		open_unsized_tail(list);
	set_members(list);
	note_traits(self);
	if (self->type.has_virtual_bases)
		dwarf_type__place_virtual_bases(self, &list->members);
	if (list->has_bases)
		fill_virtual_bases(list);
}

void dwarf_type__load_members(struct type *type)
{
	struct member_list list = { .owner = (struct dwarf_type *)type };
	struct dwarf_reader *reader = list.owner->reader;

	vec__reserve(&list.members, USUAL_MEMBERS);
	if (type->kind == TYPE_FUNCTION)
		read_parameters(&list);
	else if (type__is_aggregate(type) && die__tag(&list.owner->die) == DW_TAG_array_type)
		read_descriptor(&list);
	else if (type__is_aggregate(type))
		read_aggregate(&list);
	if (type__is_aggregate(type) && reader->member_depth < TYPE_MAX_DEPTH) {
		reader->member_depth++;
		complete_aggregate(&list);
		reader->member_depth--;
	} else if (type__is_aggregate(type)) {
		vec__sort(&list.members, compare_offsets);
	}
	if (list.members.len != type->nr_members)
		set_members(&list);
	vec__deinit(&list.members);
}
