// SPDX-License-Identifier: GPL-2.0-only
#include "util/dwarf/type-reader.h"

static struct type *convert(struct dwarf_reader *reader, Dwarf_Die *die, unsigned int depth);

struct type *dwarf_reader__new_type(struct dwarf_reader *reader, Dwarf_Die *die,
				    enum type_kind kind)
{
	struct dwarf_type *self = arena__new(&reader->cache.arena, struct dwarf_type);

	self->reader = reader;
	self->type.source = reader->type_source;
	self->type.kind = kind;
	self->type.bare = &self->type;
	if (die) {
		self->die = *die;
		self->type.origin = dwarf_dieoffset(die);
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
	Dwarf_Die target;

	return attributes__die(attributes, ATTR_TYPE, &target) ?
		       convert(reader, &target, depth + 1) :
		       void_type(reader);
}

static u64 dimension_length(Dwarf_Die *subrange)
{
	struct attributes attributes;
	u64 length;

	die__read(subrange, &attributes);
	length = attributes__number(&attributes, ATTR_COUNT,
				    attributes__number(&attributes, ATTR_UPPER_BOUND, UINT64_MAX) +
					    1);
	return length < TYPE_MAX_SIZE ? length : 0;
}

/* `int a[2][3]` is one entry in DWARF, and an array of arrays here. */
static struct type *convert_array(struct dwarf_reader *reader, Dwarf_Die *die, struct type *element)
{
	u64 lengths[MAX_ARRAY_DIMENSIONS] = { 0 };
	size_t dimensions = 0;
	Dwarf_Die child;

	for_each_child(child, die) {
		if (dwarf_tag(&child) == DW_TAG_subrange_type && dimensions < MAX_ARRAY_DIMENSIONS)
			lengths[dimensions++] = dimension_length(&child);
	}
	element = type__complete(element);
	for (size_t i = MAX(dimensions, 1); i--;) {
		struct type *array = dwarf_reader__new_type(reader, die, TYPE_ARRAY);

		array->target = element;
		array->length = lengths[i];
		if (__builtin_mul_overflow(lengths[i], type__size(element), &array->size) ||
		    array->size > TYPE_MAX_SIZE)
			array->size = 0;
		element = array;
	}
	return element;
}

static enum type_kind kind_of(int tag, struct attributes *attributes, const char **keyword)
{
	static const struct {
		enum type_kind kind;
		const char *keyword;
	} tags[] = {
		[DW_TAG_base_type] = { TYPE_INTEGER, NULL },
		[DW_TAG_enumeration_type] = { TYPE_INTEGER, "enum" },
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
	if ((size_t)tag >= ARRAY_SIZE(tags))
		return TYPE_VOID;
	*keyword = tags[tag].keyword;
	return tags[tag].kind;
}

/* Go lists results among the parameters. Only the first matters: it is in the result register. */
static struct type *go_result(struct dwarf_reader *reader, Dwarf_Die *function, unsigned int depth)
{
	struct attributes attributes;
	Dwarf_Die child;

	for_each_child(child, function) {
		die__read_inherited(&child, &attributes);
		if (attributes__flag(&attributes, ATTR_IS_RESULT))
			return convert_target(reader, &attributes, depth);
	}
	return void_type(reader);
}

static bool has_variants(Dwarf_Die *die)
{
	Dwarf_Die child;

	for_each_child(child, die) {
		if (dwarf_tag(&child) == DW_TAG_variant_part)
			return true;
	}
	return false;
}

static struct type *create(struct dwarf_reader *reader, Dwarf_Die *die, unsigned int depth)
{
	struct attributes attributes;
	const char *keyword = NULL;
	int tag = dwarf_tag(die);
	struct type *type, *target;
	enum type_kind kind;
	Dwarf_Die in_type_unit;
	u64 size;

	die__read_inherited(die, &attributes);
	if (!dwarf_hasattr(die, DW_AT_specification) &&
	    attributes__die(&attributes, ATTR_SIGNATURE, &in_type_unit))
		return convert(reader, &in_type_unit, depth + 1);
	kind = kind_of(tag, &attributes, &keyword);
	target = convert_target(reader, &attributes, depth);
	type = kind == TYPE_ARRAY ? convert_array(reader, die, target) :
				    dwarf_reader__new_type(reader, die, kind);
	type->name = dwarf_tag__qualifier(tag) ?: attributes__string(&attributes, ATTR_NAME);
	type->alignment = attributes__number(&attributes, ATTR_ALIGNMENT, 0);
	if (kind == TYPE_ARRAY)
		return type;

	size = attributes__number(
		&attributes, ATTR_BYTE_SIZE,
		kind == TYPE_POINTER || tag == DW_TAG_ptr_to_member_type ? POINTER_SIZE : 0);
	type->size = size <= TYPE_MAX_SIZE ? size : 0;
	type->keyword = keyword;
	type->target = target;
	type->is_declaration =
		dwarf_tag__is_aggregate(tag) && attributes__flag(&attributes, ATTR_DECLARATION);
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
static struct type *convert(struct dwarf_reader *reader, Dwarf_Die *die, unsigned int depth)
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

struct type *dwarf_reader__type(struct dwarf_reader *reader, Dwarf_Die *die)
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
	Dwarf_Die die;

	if (!catalog__find(reader->catalog, &reader->cache, CATALOG_STRUCTS,
			   hash__add_string(0, name), must_agree, &die))
		return NULL;
	return convert(reader, &die, 0);
}
