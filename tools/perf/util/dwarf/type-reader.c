// SPDX-License-Identifier: GPL-2.0-only
#include "util/dwarf/type-reader.h"

#include "arch/arch.h"
#include "util/dwarf/descriptors.h"
#include "util/types/spelling.h"

static struct type *convert(struct dwarf_reader *reader, struct die *die, unsigned int depth);

static u32 vector_alignment(const struct dwarf_reader *reader, s64 size)
{
	const struct arch *arch = object__traits(reader->cache.object)->arch;
	s64 most =
		arch && arch->max_vector_alignment ? arch->max_vector_alignment : INT32_MAX / 2 + 1;

	return MIN(MAX(size & -size, 1), most);
}

struct type *dwarf_reader__new_type(struct dwarf_reader *reader, struct die *die,
				    enum type_kind kind)
{
	struct dwarf_type *self = arena__new(&reader->cache.arena, struct dwarf_type);

	self->reader = reader;
	self->type.source = reader->type_source;
	self->type.kind = kind;
	self->type.bare = &self->type;
	if (die) {
		self->die = *die;
		self->type.origin = die__offset(die) << 16 | reader->base.object_rank;
		self->type.language = unit_cache__unit_of(&reader->cache, die)->language;
	}
	return &self->type;
}

static struct type *void_type(struct dwarf_reader *reader)
{
	if (!reader->void_type)
		reader->void_type = dwarf_reader__new_type(reader, NULL, TYPE_VOID);
	return reader->void_type;
}

static struct type *convert_target(struct dwarf_reader *reader, struct attributes *attributes,
				   unsigned int depth)
{
	struct die target;

	return attributes__die(attributes, ATTR_TYPE, &target) ?
		       convert(reader, &target, depth + 1) :
		       void_type(reader);
}

/* 0 if it is not a constant. */
static u64 dimension_length(struct die *subrange, u64 default_lower)
{
	struct attributes attributes;
	u64 length, lower;

	die__read(subrange, &attributes);
	lower = attributes__have(&attributes, ATTR_LOWER_BOUND) ?
			attributes__number(&attributes, ATTR_LOWER_BOUND, INT64_MAX) :
			default_lower;
	length = attributes__number(&attributes, ATTR_COUNT,
				    attributes__number(&attributes, ATTR_UPPER_BOUND, lower - 1) -
					    lower + 1);
	return length < TYPE_MAX_SIZE ? length : 0;
}

static struct type *array_of(struct dwarf_reader *reader, struct die *die, struct type *element,
			     u64 length)
{
	struct type *array = dwarf_reader__new_type(reader, die, TYPE_ARRAY);

	array->target = element;
	array->length = length;
	if (__builtin_mul_overflow(length, type__size(element), &array->size) ||
	    array->size > TYPE_MAX_SIZE)
		array->size = 0;
	return array;
}

/* `int a[2][3]` is one entry in DWARF, and an array of arrays here. */
static struct type *convert_array(struct dwarf_reader *reader, struct die *die,
				  struct type *element)
{
	struct unit *unit = unit_cache__unit_of(&reader->cache, die);
	u64 lengths[MAX_ARRAY_DIMENSIONS] = { 0 };
	Dwarf_Sword default_lower = 0;
	bool is_column_major = false;
	size_t dimensions = 0;
	struct die child;

	/* Fortran counts from 1, and its first index is the one that steps between neighbours. */
	if (unit->language == LANGUAGE_OTHER) {
		dwarf_default_lower_bound(die__language(&unit->die), &default_lower);
		is_column_major =
			die__number(die, DW_AT_ordering, DW_ORD_row_major) == DW_ORD_col_major;
	}
	for_each_child(child, die) {
		if (die__tag(&child) == DW_TAG_subrange_type && dimensions < MAX_ARRAY_DIMENSIONS)
			lengths[dimensions++] = dimension_length(&child, default_lower);
	}
	dimensions = MAX(dimensions, 1);
	element = type__complete(element);
	for (size_t i = 0; i < dimensions; i++)
		element = array_of(reader, die, element,
				   lengths[is_column_major ? i : dimensions - 1 - i]);
	return element;
}

/* See descriptors.c. It is named as Fortran declares it, and its `target` is the array. */
static struct type *convert_descriptor(struct dwarf_reader *reader, struct die *die,
				       struct type *element)
{
	struct type *descriptor = dwarf_reader__new_type(reader, die, TYPE_STRUCT);
	struct textbuf name __cleanup(textbuf__deinit) = { 0 };
	struct descriptor_words words = { 0 };
	unsigned int rank = 1;

	descriptor__list_words(die, &words);
	vec__for_each(word, &words) {
		descriptor->size = MAX(descriptor->size, word->offset + POINTER_SIZE);
		rank = MAX(rank, word->dimension);
	}
	vec__deinit(&words);
	type__append_name(element, &name);
	while (rank--)
		textbuf__add(&name, name.items[name.len - 1] == ':' ? ",:" : ", dimension(:");
	textbuf__add(&name, ")");
	descriptor->name = arena__strdup(&reader->cache.arena, name.items);
	descriptor->target = array_of(reader, NULL, type__complete(element), 0);
	return descriptor;
}

/* Fortran's `character(len=8)`. */
static struct type *convert_string(struct dwarf_reader *reader, struct die *die, u64 length)
{
	struct type *character = dwarf_reader__new_type(reader, die, TYPE_INTEGER);

	character->name = "character";
	character->size = 1;
	return array_of(reader, die, character, length);
}

/* GNU C lets a struct end in an array of variable length. This is the size of what comes before. */
static u64 fixed_size(struct die *aggregate)
{
	struct attributes attributes;
	struct die child, type;
	u64 end = 0;

	for_each_child(child, aggregate) {
		Dwarf_Word size = 0;
		Dwarf_Die for_libdw;

		die__read(&child, &attributes);
		if (die__tag(&child) != DW_TAG_member ||
		    !attributes__die(&attributes, ATTR_TYPE, &type))
			continue;
		for_libdw = die__for_libdw(&type);
		if (dwarf_aggregate_size(&for_libdw, &size))
			size = 0;
		end = MAX(end, attributes__number(&attributes, ATTR_MEMBER_LOCATION, 0) + size);
	}
	return end;
}

/* The size of a type whose entry gives none. */
static u64 implied_size(const struct type *type, struct die *die)
{
	switch (die__tag(die)) {
	case DW_TAG_ptr_to_member_type:
		/* One to a method also has what to add to `this`. */
		return type->target->bare->kind == TYPE_FUNCTION ? 2 * POINTER_SIZE : POINTER_SIZE;
	case DW_TAG_unspecified_type:
		return type->kind == TYPE_INTEGER ? POINTER_SIZE : 0;
	case DW_TAG_enumeration_type:
	case DW_TAG_subrange_type:
		return type__size(type->target);
	default:
		if (type__is_aggregate(type) && !type->is_declaration)
			return fixed_size(die);
		return type->kind == TYPE_POINTER ? POINTER_SIZE : 0;
	}
}

static enum type_kind kind_of(int tag, struct attributes *attributes, const char **keyword)
{
	static const struct {
		enum type_kind kind;
		const char *keyword;
	} tags[] = {
		[DW_TAG_base_type] = { TYPE_INTEGER, NULL },
		[DW_TAG_enumeration_type] = { TYPE_INTEGER, "enum" },
		[DW_TAG_subrange_type] = { TYPE_INTEGER, NULL },
		[DW_TAG_set_type] = { TYPE_INTEGER, NULL },
		[DW_TAG_ptr_to_member_type] = { TYPE_INTEGER, NULL },
		[DW_TAG_pointer_type] = { TYPE_POINTER, "*" },
		[DW_TAG_reference_type] = { TYPE_POINTER, "&" },
		[DW_TAG_rvalue_reference_type] = { TYPE_POINTER, "&&" },
		[DW_TAG_structure_type] = { TYPE_STRUCT, "struct" },
		[DW_TAG_class_type] = { TYPE_STRUCT, "class" },
		[DW_TAG_union_type] = { TYPE_UNION, "union" },
		[DW_TAG_array_type] = { TYPE_ARRAY, NULL },
		[DW_TAG_subprogram] = { TYPE_FUNCTION, NULL },
		[DW_TAG_subroutine_type] = { TYPE_FUNCTION, NULL },
		[DW_TAG_typedef] = { TYPE_TYPEDEF, NULL },
	};
	u64 encoding =
		tag == DW_TAG_base_type ? attributes__number(attributes, ATTR_ENCODING, 0) : 0;

	if (encoding == DW_ATE_float || encoding == DW_ATE_complex_float)
		return TYPE_FLOAT;
	if (dwarf_tag__qualifier(tag))
		return TYPE_QUALIFIER;
	if (tag == DW_TAG_unspecified_type &&
	    !strcmp(attributes__string(attributes, ATTR_NAME) ?: "", "decltype(nullptr)"))
		return TYPE_INTEGER;
	if ((size_t)tag >= ARRAY_SIZE(tags))
		return TYPE_VOID;
	*keyword = tags[tag].keyword;
	return tags[tag].kind;
}

/* Go lists results among the parameters. Only the first matters: it is in the result register. */
static struct type *go_result(struct dwarf_reader *reader, struct die *function, unsigned int depth)
{
	struct attributes attributes;
	struct die child;

	for_each_child(child, function) {
		die__read_inherited(&child, &attributes);
		if (attributes__flag(&attributes, ATTR_IS_RESULT))
			return convert_target(reader, &attributes, depth);
	}
	return void_type(reader);
}

static bool has_variants(struct die *die)
{
	struct die child;

	for_each_child(child, die) {
		if (die__tag(&child) == DW_TAG_variant_part)
			return true;
	}
	return false;
}

static struct type *create(struct dwarf_reader *reader, struct die *die, unsigned int depth)
{
	struct attributes attributes;
	const char *keyword = NULL;
	int tag = die__tag(die);
	struct type *type, *target;
	enum type_kind kind;
	struct die in_type_unit;
	u64 size;

	die__read_inherited(die, &attributes);
	if (!die__has(die, DW_AT_specification) &&
	    attributes__die(&attributes, ATTR_SIGNATURE, &in_type_unit))
		return convert(reader, &in_type_unit, depth + 1);
	kind = kind_of(tag, &attributes, &keyword);
	target = convert_target(reader, &attributes, depth);
	size = attributes__number(&attributes, ATTR_BYTE_SIZE, UINT64_MAX);
	if (tag == DW_TAG_string_type)
		return convert_string(reader, die, size < TYPE_MAX_SIZE ? size : 0);
	if (kind == TYPE_ARRAY && attributes__have(&attributes, ATTR_DATA_LOCATION))
		return convert_descriptor(reader, die, target);
	type = kind == TYPE_ARRAY ? convert_array(reader, die, target) :
				    dwarf_reader__new_type(reader, die, kind);
	type->name = dwarf_tag__qualifier(tag) ?: attributes__string(&attributes, ATTR_NAME);
	type->alignment = attributes__number(&attributes, ATTR_ALIGNMENT, 0);
	if (kind == TYPE_ARRAY) {
		/* A vector of three elements takes the room of four. */
		if (type->size && size < TYPE_MAX_SIZE)
			type->size = MAX(type->size, (s64)size);
		type->is_vector = die__has(die, DW_AT_GNU_vector);
		if (type->is_vector)
			type->natural_alignment = vector_alignment(reader, type->size);
		return type;
	}

	if (dwarf_tag__is_aggregate(tag))
		type->name = unit__name(unit_cache__unit_of(&reader->cache, die), die);
	type->keyword = keyword;
	type->target = target;
	type->is_member_pointer = tag == DW_TAG_ptr_to_member_type;
	type->is_declaration =
		dwarf_tag__is_aggregate(tag) && attributes__flag(&attributes, ATTR_DECLARATION);
	size = size == UINT64_MAX ? implied_size(type, die) : size;
	type->size = size <= TYPE_MAX_SIZE ? size : 0;
	type->never_returns = attributes__flag(&attributes, ATTR_NORETURN);
	type->has_custom_convention = attributes__number(&attributes, ATTR_CALLING_CONVENTION,
							 DW_CC_normal) != DW_CC_normal &&
				      kind == TYPE_FUNCTION;
	if (kind == TYPE_TYPEDEF || kind == TYPE_QUALIFIER)
		type->bare = target->bare;
	if (kind == TYPE_FUNCTION && type->language == LANGUAGE_GO)
		type->target = go_result(reader, die, depth);
	if (kind == TYPE_STRUCT && type->language == LANGUAGE_RUST && has_variants(die)) {
		type->kind = TYPE_UNION;
		type->keyword = "enum";
	}
	return type;
}

/*
 * Damaged entries may be each other's targets. A type is cached only once its target is, so such a
 * loop ends in void at the depth limit, and no chain of targets in the graph is a loop.
 */
static struct type *convert(struct dwarf_reader *reader, struct die *die, unsigned int depth)
{
	struct type *type = u64map__get_pointer(&reader->types, (uintptr_t)die->addr);

	if (type)
		return type;
	if (depth > TYPE_MAX_DEPTH)
		return void_type(reader);
	type = create(reader, die, depth);
	u64map__set_pointer(&reader->types, (uintptr_t)die->addr, type);
	return type;
}

struct type *dwarf_reader__type(struct dwarf_reader *reader, struct die *die)
{
	return convert(reader, die, 0);
}

struct type *dwarf_reader__type_of(struct dwarf_reader *reader, struct attributes *attributes)
{
	return convert_target(reader, attributes, 0);
}

struct type *dwarf_reader__definition(struct dwarf_reader *reader, const char *name,
				      bool must_agree)
{
	struct die die;

	if (!catalog__find(reader->catalog, &reader->cache, CATALOG_STRUCTS,
			   hash__add_string(0, name), must_agree, &die))
		return NULL;
	return convert(reader, &die, 0);
}
