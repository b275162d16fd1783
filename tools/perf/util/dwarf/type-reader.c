// SPDX-License-Identifier: GPL-2.0-only
/* DWARF type entries to `struct type`. Members and names are left until they are asked for. */
#include "util/dwarf/internal.h"

#define MAX_DIMENSIONS 16
/* Templates give a type hundreds of names such as `value_type`, after the ones that users know. */
#define MAX_TYPEDEF_NAMES 16

static struct type *convert(struct dwarf_reader *reader, Dwarf_Die *die, unsigned int depth);

static void load_typedef_names(struct dwarf_type *self, struct unit *unit, struct u64map *seen)
{
	struct type *type = &self->type;

	if (u64map__get(seen, (uintptr_t)unit))
		return;
	u64map__set(seen, (uintptr_t)unit, true);
	for_each_linked_die(link, &unit__with(unit, UNIT_TYPEDEFS)->typedefs_by_target,
			    (uintptr_t)self->die.addr) {
		const char *name = dwarf_diename(&link->die);
		size_t size = type->nr_typedef_names * sizeof(name);
		const char **names;

		if (!name || type->nr_typedef_names == MAX_TYPEDEF_NAMES)
			continue;
		names = arena__alloc(&self->reader->arena, size + sizeof(name));
		if (size)
			memcpy(names, type->typedef_names, size);
		names[type->nr_typedef_names++] = unit__qualify(unit, &link->die, name);
		type->typedef_names = names;
	}
}

static void load_names(struct type *type)
{
	struct dwarf_type *self = (struct dwarf_type *)type;
	struct u64map seen __cleanup(u64map__deinit) = { 0 };
	struct unit *unit;

	type->qualified_name = type->name;
	if (!self->die.addr || (!type->keyword && type->kind != TYPE_TYPEDEF) ||
	    type->kind == TYPE_POINTER)
		return;
	unit = dwarf_reader__unit_of(self->reader, &self->die);
	if (type->name)
		type->qualified_name = unit__qualify(unit, &self->die, type->name);
	if (type->kind == TYPE_TYPEDEF || type->language > LANGUAGE_CXX)
		return;
	/* With type units or dwz, a typedef may stand in another unit than its target. */
	load_typedef_names(self, unit, &seen);
	if (dwarf_tag(&unit->die) != DW_TAG_compile_unit) {
		vec__for_each(visible, &self->reader->visible)
			load_typedef_names(self, *visible, &seen);
	}
	if (!type->name && type->nr_typedef_names)
		type->qualified_name = type->typedef_names[0];
}

static struct type *find_definition(struct type *type)
{
	const char *name = type->name ? type__qualified_name(type) : NULL;

	/* Only C allows one name for different structs. */
	return name ? dwarf_reader__definition(((struct dwarf_type *)type)->reader, name,
					       type->language != LANGUAGE_C) :
		      NULL;
}

static void spell_enumerators(struct type *type, struct textbuf *text)
{
	const char *separator = "{ ";
	Dwarf_Attribute attribute;
	Dwarf_Word value;
	Dwarf_Die child;

	for_each_child(child, &((struct dwarf_type *)type)->die) {
		if (!dwarf_diename(&child) ||
		    dwarf_formudata(dwarf_attr(&child, DW_AT_const_value, &attribute), &value))
			continue;
		textbuf__printf(text, "%s%s = %lld", separator, dwarf_diename(&child),
				(long long)value);
		separator = ", ";
	}
	textbuf__add(text, " }");
}

/* Not dwarf_decl_file(), which misses file 0 of DWARF 5 and can abort in a split unit. */
static const char *find_declaration(const struct type_locator *locator, unsigned int *line)
{
	Dwarf_Die die, unit;
	Dwarf_Attribute attribute;
	Dwarf_Files *files;
	Dwarf_Word index;
	int number;

	memcpy(&die, locator->entry, sizeof(die));
	if (!die.addr || dwarf_decl_line(&die, &number) ||
	    dwarf_formudata(dwarf_attr(&die, DW_AT_decl_file, &attribute), &index) ||
	    !dwarf_diecu(&die, &unit, NULL, NULL) || dwarf_getsrcfiles(&unit, &files, NULL))
		return NULL;
	*line = number;
	return dwarf_filesrc(files, index, NULL, NULL);
}

static void locate(struct type *type, struct type_locator *locator)
{
	_Static_assert(sizeof(Dwarf_Die) <= sizeof(locator->entry), "an entry must fit");
	memcpy(locator->entry, &((struct dwarf_type *)type)->die, sizeof(Dwarf_Die));
	locator->find = find_declaration;
}

static const struct type_source dwarf_source = {
	.load_members = dwarf_type__load_members,
	.load_names = load_names,
	.find_definition = find_definition,
	.find_virtual = dwarf_type__find_virtual,
	.spell_enumerators = spell_enumerators,
	.locate = locate,
};

static struct type *new_type(struct dwarf_reader *reader, Dwarf_Die *die, enum type_kind kind)
{
	struct dwarf_type *self = arena__new(&reader->arena, struct dwarf_type);

	self->reader = reader;
	self->type.source = &dwarf_source;
	self->type.kind = kind;
	self->type.bare = &self->type;
	if (die) {
		self->die = *die;
		self->type.origin = dwarf_dieoffset(die);
		self->type.language = dwarf_reader__unit_of(reader, die)->language;
	}
	return &self->type;
}

static struct type *void_type(struct dwarf_reader *reader)
{
	if (!reader->void_type)
		reader->void_type = new_type(reader, NULL, TYPE_VOID);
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
	u64 lengths[MAX_DIMENSIONS] = { 0 };
	size_t dimensions = 0;
	Dwarf_Die child;

	for_each_child(child, die) {
		if (dwarf_tag(&child) == DW_TAG_subrange_type && dimensions < MAX_DIMENSIONS)
			lengths[dimensions++] = dimension_length(&child);
	}
	element = type__complete(element);
	for (size_t i = MAX(dimensions, 1); i--;) {
		struct type *array = new_type(reader, die, TYPE_ARRAY);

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
	u64 encoding;

	switch (tag) {
	case DW_TAG_base_type:
		encoding = attributes__number(attributes, ATTR_ENCODING, 0);
		return encoding == DW_ATE_float || encoding == DW_ATE_complex_float ? TYPE_FLOAT :
										      TYPE_INTEGER;
	case DW_TAG_enumeration_type:
		*keyword = "enum";
		return TYPE_INTEGER;
	case DW_TAG_ptr_to_member_type:
		return TYPE_INTEGER;
	case DW_TAG_pointer_type:
		*keyword = "*";
		return TYPE_POINTER;
	case DW_TAG_reference_type:
		*keyword = "&";
		return TYPE_POINTER;
	case DW_TAG_rvalue_reference_type:
		*keyword = "&&";
		return TYPE_POINTER;
	case DW_TAG_structure_type:
		*keyword = "struct";
		return TYPE_STRUCT;
	case DW_TAG_class_type:
		*keyword = "class";
		return TYPE_STRUCT;
	case DW_TAG_union_type:
		*keyword = "union";
		return TYPE_UNION;
	case DW_TAG_array_type:
		return TYPE_ARRAY;
	case DW_TAG_subprogram:
	case DW_TAG_subroutine_type:
		return TYPE_FUNCTION;
	case DW_TAG_typedef:
		return TYPE_TYPEDEF;
	default:
		return dwarf_tag__qualifier(tag) ? TYPE_QUALIFIER : TYPE_VOID;
	}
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
				    new_type(reader, die, kind);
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

/* A type is cached only once its target is, so no chain of targets can be a loop. */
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

struct type *dwarf_reader__vtable_of(struct dwarf_reader *reader, struct type *class)
{
	struct type *vtable = new_type(reader, NULL, TYPE_VTABLE);

	vtable->target = class;
	return vtable;
}
