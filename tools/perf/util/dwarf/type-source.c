// SPDX-License-Identifier: GPL-2.0-only
/* The parts of a DWARF type that are read only when asked for: its names, members and source. */
#include "util/dwarf/type-reader.h"

static void load_typedef_names(struct dwarf_type *self, struct unit *unit)
{
	struct type *type = &self->type;

	for_each_linked_die(link, unit__map(unit, MAP_TYPEDEFS), (uintptr_t)self->die.addr) {
		const char *name = dwarf_diename(&link->die);
		size_t size = type->nr_typedef_names * sizeof(name);
		const char **names;

		if (!name || type->nr_typedef_names == MAX_TYPEDEF_NAMES)
			continue;
		names = arena__alloc(&unit->cache->arena, size + sizeof(name));
		if (size)
			memcpy(names, type->typedef_names, size);
		names[type->nr_typedef_names++] = unit__qualify(unit, &link->die, name);
		type->typedef_names = names;
	}
}

static void load_names(struct type *type)
{
	struct dwarf_type *self = (struct dwarf_type *)type;
	struct unit *unit;

	type->qualified_name = type->name;
	if (!self->die.addr || (!type->keyword && type->kind != TYPE_TYPEDEF) ||
	    type->kind == TYPE_POINTER)
		return;
	unit = unit_cache__unit_of(&self->reader->cache, &self->die);
	if (type->name)
		type->qualified_name = unit__qualify(unit, &self->die, type->name);
	if (type->kind == TYPE_TYPEDEF || type->language > LANGUAGE_CXX)
		return;
	/* With type units or dwz, a typedef may stand in another unit than its target. */
	load_typedef_names(self, unit);
	vec__for_each(visible, &unit->cache->visible) {
		if (*visible != unit && dwarf_tag(&unit->die) != DW_TAG_compile_unit)
			load_typedef_names(self, *visible);
	}
	if (!type->name && type->nr_typedef_names)
		type->qualified_name = type->typedef_names[0];
}

static struct type *find_definition(struct type *type)
{
	const char *name = type->name ? type__qualified_name(type) : NULL;

	/* In C, two units may give one name to different structs. */
	return name ? dwarf_reader__definition(((struct dwarf_type *)type)->reader, name,
					       type->language == LANGUAGE_C) :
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

const struct type_source dwarf_type_source = {
	.load_members = dwarf_type__load_members,
	.load_names = load_names,
	.find_definition = find_definition,
	.find_virtual = dwarf_type__find_virtual,
	.spell_enumerators = spell_enumerators,
	.locate = locate,
};
