// SPDX-License-Identifier: GPL-2.0-only
/* The parts of a DWARF type that are read only when asked for: its names, members and source. */
#include "util/dwarf/source-files.h"
#include "util/dwarf/type-reader.h"
#include "util/object/dwarf-image.h"
#include "util/types/spelling.h"

static void load_typedef_names(struct dwarf_type *self, struct unit *unit)
{
	struct type *type = &self->type;

	for_each_linked_die(link, unit__map(unit, MAP_TYPEDEFS), (uintptr_t)self->die.addr) {
		const char *name = die__name(&link->die);
		size_t size = type->nr_typedef_names * sizeof(name);
		const char **names;

		if (!name || type->nr_typedef_names == MAX_TYPEDEF_NAMES)
			continue;
		names = arena__alloc(&unit->cache->arena, size + sizeof(name));
		if (size)
			memcpy(names, type->typedef_names, size);
		names[type->nr_typedef_names++] = unit__qualified_name(unit, &link->die);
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
		type->qualified_name = unit__qualified_name(unit, &self->die);
	if (type->kind == TYPE_TYPEDEF || type->language > LANGUAGE_CXX)
		return;
	/* With type units or dwz, a typedef may stand in another unit than its target. */
	load_typedef_names(self, unit);
	vec__for_each(visible, &unit->cache->visible) {
		if (*visible != unit && die__tag(&unit->die) != DW_TAG_compile_unit)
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
	struct die child;

	for_each_child(child, &((struct dwarf_type *)type)->die) {
		if (!die__name(&child) ||
		    dwarf_formudata(die__attribute(&child, DW_AT_const_value, &attribute), &value))
			continue;
		textbuf__printf(text, "%s%s = %lld", separator, die__name(&child),
				(long long)value);
		separator = ", ";
	}
	textbuf__add(text, " }");
}

static const char *find_declaration(const struct type_locator *locator, unsigned int *line)
{
	const struct die_unit *unit = (const void *)(uintptr_t)locator->entry[0];

	if (!unit)
		return NULL;
	object__load_lines((const struct object *)(uintptr_t)locator->entry[3]);
	*line = locator->entry[2];
	return die_unit__source_file(unit, locator->entry[1]);
}

/* The locator has the unit, the file's index, the line and the object. A split unit's files are its
 * skeleton's.
 */
static void locate(struct type *type, struct type_locator *locator)
{
	struct dwarf_type *self = (struct dwarf_type *)type;
	Dwarf_Attribute attribute;
	Dwarf_Word line;

	*locator = (struct type_locator){ .find = find_declaration };
	if (!self->die.addr ||
	    dwarf_formudata(die__inherited(&self->die, DW_AT_decl_line, &attribute), &line) ||
	    dwarf_formudata(die__attribute(&self->die, DW_AT_decl_file, &attribute),
			    &locator->entry[1]))
		return;
	locator->entry[0] =
		(uintptr_t)unit_cache__unit_of(&self->reader->cache, &self->die)->skeleton.unit;
	locator->entry[2] = line;
	locator->entry[3] = (uintptr_t)self->reader->cache.object;
}

static bool spell_use(struct dwarf_type *wanted, struct die *user, struct textbuf *text)
{
	struct attributes attributes;

	die__read_inherited(user, &attributes);
	return type__append_use(&wanted->type, attributes__string(&attributes, ATTR_NAME),
				dwarf_reader__type_of(wanted->reader, &attributes), text);
}

static struct die *first_in(struct die_multimap *users, struct die *type)
{
	struct die *first = NULL;

	for_each_linked_die(link, users, (uintptr_t)type->addr)
		first = &link->die;
	return first;
}

/* With type units or dwz, the variable or struct may stand in another unit than the type. */
static struct die *find_user(struct unit_cache *cache, struct die *type)
{
	struct die *user = first_in(unit__map(unit_cache__unit_of(cache, type), MAP_USERS), type);

	for (size_t i = 0; !user && i < cache->visible.len; i++)
		user = first_in(unit__map(cache->visible.items[i], MAP_USERS), type);
	if (!user && unit_cache__type_unit_map(cache, type, MAP_USERS))
		user = first_in(unit_cache__type_unit_map(cache, type, MAP_USERS), type);
	return user;
}

static bool spell_user_at_depth(struct dwarf_type *self, struct textbuf *text, unsigned int depth)
{
	struct die *user = self->die.addr && depth < TYPE_MAX_DEPTH ?
				   find_user(&self->reader->cache, &self->die) :
				   NULL;
	struct type *holder;
	struct die member;

	if (!user || die__tag(user) == DW_TAG_variable)
		return user && spell_use(self, user, text);
	holder = dwarf_reader__type(self->reader, user);
	if (type__qualified_name(holder))
		textbuf__add(text, type__qualified_name(holder));
	else
		spell_user_at_depth((struct dwarf_type *)holder, text, depth + 1);
	for_each_child(member, user) {
		if (die__tag(&member) == DW_TAG_member && spell_use(self, &member, text))
			return true;
	}
	/* It is an anonymous member. Its own members count as its holder's, so the text stays. */
	return false;
}

static bool spell_user(struct type *type, struct textbuf *text)
{
	return spell_user_at_depth((struct dwarf_type *)type, text, 0);
}

const struct type_source dwarf_type_source = {
	.load_members = dwarf_type__load_members,
	.load_names = load_names,
	.find_definition = find_definition,
	.find_virtual = dwarf_type__find_virtual,
	.spell_enumerators = spell_enumerators,
	.is_nontrivial = dwarf_type__is_nontrivial,
	.locate = locate,
	.spell_user = spell_user,
};
