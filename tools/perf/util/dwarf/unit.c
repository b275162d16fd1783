// SPDX-License-Identifier: GPL-2.0-only
/* Indexes of the entries of one unit, which DWARF offers only as a tree to be walked. */
#include "util/dwarf/internal.h"

#define MAX_SCOPE_DEPTH 128

static enum data_language language_of(Dwarf_Die *die)
{
	switch (dwarf_srclang(die)) {
	case DW_LANG_C89:
	case DW_LANG_C:
	case DW_LANG_C99:
	case DW_LANG_C11:
	case DW_LANG_Mips_Assembler:
	case 0x2c: /* C17, which libdw 0.188 has no name for */
		return LANGUAGE_C;
	case DW_LANG_Rust:
		return LANGUAGE_RUST;
	case DW_LANG_Go:
		return LANGUAGE_GO;
	default:
		return LANGUAGE_CXX;
	}
}

void unit__init(struct unit *unit, struct dwarf_reader *reader, Dwarf_Die *skeleton, Dwarf_Die *die)
{
	*unit = (struct unit){ .reader = reader, .die = *die, .skeleton = *skeleton };
	/* A partial unit made by dwz has no language of its own. */
	if (dwarf_tag(die) == DW_TAG_partial_unit && reader->visible.len)
		unit->language = reader->visible.items[0]->language;
	else
		unit->language = language_of(die);
}

void die_multimap__deinit(struct die_multimap *map)
{
	u64map__deinit(&map->first);
	vec__deinit(&map->links);
}

static void die_multimap__add(struct die_multimap *map, u64 key, const Dwarf_Die *die)
{
	vec__push(&map->links, (struct linked_die){ *die, u64map__get(&map->first, key) });
	u64map__set(&map->first, key, map->links.len);
}

void unit__deinit(struct unit *unit)
{
	vec__deinit(&unit->subprograms);
	vec__deinit(&unit->variables);
	vec__deinit(&unit->aggregates);
	vec__deinit(&unit->typedefs);
	vec__deinit(&unit->imports);
	vec__deinit(&unit->scopes);
	vec__deinit(&unit->functions);
	vec__deinit(&unit->globals);
	vec__deinit(&unit->thread_locals);
	die_multimap__deinit(&unit->variables_by_name);
	die_multimap__deinit(&unit->variables_by_symbol);
	die_multimap__deinit(&unit->structs_by_name);
	die_multimap__deinit(&unit->call_sites_by_callee);
	die_multimap__deinit(&unit->prototypes_by_name);
	die_multimap__deinit(&unit->typedefs_by_target);
	die_multimap__deinit(&unit->holders_by_member_type);
}

static u64 collect_children(struct unit *unit, Dwarf_Die *parent, u32 scope, unsigned int depth);

static u64 collect_scope(struct unit *unit, Dwarf_Die *die, u32 parent, unsigned int depth)
{
	u32 number = unit->scopes.len + 1;
	u64 end;

	vec__push(
		&unit->scopes,
		(struct scope){ .start = (uintptr_t)die->addr + 1, .die = *die, .parent = parent });
	end = collect_children(unit, die, number, depth + 1);
	unit->scopes.items[number - 1].end = end;
	return end;
}

/* Returns an address just past the start of the last entry seen. */
static u64 collect_children(struct unit *unit, Dwarf_Die *parent, u32 scope, unsigned int depth)
{
	u64 end = (uintptr_t)parent->addr + 1;
	Dwarf_Die child, imported;

	if (depth > MAX_SCOPE_DEPTH)
		return end;
	for_each_child(child, parent) {
		int tag = dwarf_tag(&child);

		end = (uintptr_t)child.addr + 1;
		unit->has_types |= tag == DW_TAG_base_type || tag == DW_TAG_pointer_type;
		if (tag == DW_TAG_subprogram)
			vec__push(&unit->subprograms, child);
		else if (tag == DW_TAG_variable)
			vec__push(&unit->variables, child);
		else if (tag == DW_TAG_typedef)
			vec__push(&unit->typedefs, child);
		else if (dwarf_tag__is_aggregate(tag))
			vec__push(&unit->aggregates, child);
		else if (tag == DW_TAG_imported_unit &&
			 die__follow(&child, DW_AT_import, &imported))
			vec__push(&unit->imports, imported);

		if (tag == DW_TAG_namespace ||
		    (unit->language != LANGUAGE_C && dwarf_tag__is_aggregate(tag)))
			end = collect_scope(unit, &child, scope, depth);
	}
	return end;
}

/*
 * Static variables and nested functions; those of inlined calls are found in their origins. Types
 * stay out, so that indexes of types never change.
 */
static void collect_locals(struct unit *unit, Dwarf_Die *parent, unsigned int depth)
{
	Dwarf_Die child;

	if (depth > MAX_SCOPE_DEPTH)
		return;
	for_each_child(child, parent) {
		int tag = dwarf_tag(&child);

		if (tag == DW_TAG_subprogram)
			vec__push(&unit->subprograms, child);
		else if (tag == DW_TAG_variable && die__may_be_static(&child))
			vec__push(&unit->variables, child);
		if (tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block ||
		    dwarf_tag__is_aggregate(tag))
			collect_locals(unit, &child, depth + 1);
	}
}

static void collect_local_entries(struct unit *unit)
{
	for (size_t i = 0; i < unit->nr_outer_subprograms; i++) {
		Dwarf_Die function = unit->subprograms.items[i];

		collect_locals(unit, &function, 0);
	}
	unit->built &= ~(UNIT_FUNCTIONS | UNIT_VARIABLES);
}

static int compare_addressed(const void *left, const void *right)
{
	const struct addressed_die *a = left, *b = right;

	return COMPARE(a->low, b->low) ?: COMPARE((uintptr_t)b->die.addr, (uintptr_t)a->die.addr);
}

struct addressed_die *address_index__find(struct address_index *index, u64 address)
{
	struct addressed_die *found = sorted__floor(index->items, index->len, low, address);

	return found && address < found->high ? found : NULL;
}

static void index_functions(struct unit *unit)
{
	unit->functions.len = 0;
	vec__for_each(die, &unit->subprograms) {
		Dwarf_Addr base, low, high;
		ptrdiff_t next = 0;

		if (!dwarf_hasattr(die, DW_AT_low_pc) && !dwarf_hasattr(die, DW_AT_ranges))
			continue;
		while ((next = dwarf_ranges(die, next, &base, &low, &high)) > 0) {
			/* The linker leaves discarded functions at address 0. */
			if (low < high &&
			    (low || object__region(unit->reader->object, low) == REGION_CODE))
				vec__push(&unit->functions,
					  (struct addressed_die){ low, high, *die, 0 });
		}
	}
	vec__sort(&unit->functions, compare_addressed);
}

/* Sizes come from types, which are read only for the variables that are asked for. */
static void index_variables(struct unit *unit)
{
	unit->globals.len = unit->thread_locals.len = 0;
	die_multimap__deinit(&unit->variables_by_name);
	vec__for_each(die, &unit->variables) {
		struct attributes attributes;
		const char *name;

		die__read(die, &attributes);
		if (attributes__have(&attributes, ATTR_LOCATION)) {
			unit__index_static_variable(unit, &attributes.values[ATTR_LOCATION], die);
			continue;
		}
		name = attributes__symbol_name(&attributes);
		if (name)
			die_multimap__add(&unit->variables_by_name, hash__add_string(0, name), die);
	}
	vec__sort(&unit->globals, compare_addressed);
	vec__sort(&unit->thread_locals, compare_addressed);
}

/* A unit may declare a variable by another of its names: `jiffies` is `jiffies_64`. */
static void index_declared_symbols(struct unit *unit)
{
	vec__for_each(link, &unit->variables_by_name.links) {
		const struct symbol *symbol =
			object__find_named(unit->reader->object, dwarf_diename(&link->die) ?: "");

		if (symbol)
			die_multimap__add(&unit->variables_by_symbol, (uintptr_t)symbol,
					  &link->die);
	}
}

static void index_structs(struct unit *unit)
{
	vec__for_each(die, &unit->aggregates) {
		const char *name = dwarf_hasattr(die, DW_AT_byte_size) ? dwarf_diename(die) : NULL;

		if (name)
			die_multimap__add(&unit->structs_by_name,
					  hash__add_string(0, unit__qualify(unit, die, name)), die);
	}
}

/* Not of local entries, which are there or not by what was asked before. */
static void index_prototypes(struct unit *unit)
{
	for (size_t i = 0; i < unit->nr_outer_subprograms; i++) {
		Dwarf_Die *die = &unit->subprograms.items[i];
		struct attributes attributes;
		const char *name;

		die__read(die, &attributes);
		name = attributes__symbol_name(&attributes);
		if (name)
			die_multimap__add(&unit->prototypes_by_name, hash__add_string(0, name),
					  die);
	}
}

static void add_call_sites(struct unit *unit, Dwarf_Die *scope, unsigned int depth)
{
	Dwarf_Die child, callee;

	for_each_child(child, scope) {
		int tag = dwarf_tag(&child);

		if (tag == DW_TAG_call_site || tag == DW_TAG_GNU_call_site) {
			if (die__follow(&child,
					tag == DW_TAG_call_site ? DW_AT_call_origin :
								  DW_AT_abstract_origin,
					&callee))
				die_multimap__add(&unit->call_sites_by_callee,
						  (uintptr_t)callee.addr, &child);
		} else if (depth < MAX_SCOPE_DEPTH && dwarf_haschildren(&child) > 0) {
			add_call_sites(unit, &child, depth + 1);
		}
	}
}

static void index_call_sites(struct unit *unit)
{
	for (size_t i = 0; i < unit->nr_outer_subprograms; i++)
		add_call_sites(unit, &unit->subprograms.items[i], 0);
}

static void index_typedefs(struct unit *unit)
{
	/* Backwards, so that each list starts with the first typedef. */
	for (size_t i = unit->typedefs.len; i--;) {
		Dwarf_Die target = unit->typedefs.items[i];

		if (die__go_to_bare_type(&target))
			die_multimap__add(&unit->typedefs_by_target, (uintptr_t)target.addr,
					  &unit->typedefs.items[i]);
	}
}

static void add_holders(struct unit *unit, struct die_multimap *holders)
{
	vec__for_each(entry, &unit->aggregates) {
		Dwarf_Die holder = *entry, child, type;

		die__go_to_bare_type(&holder);
		for_each_child(child, &holder) {
			int tag = dwarf_tag(&child);

			if ((tag == DW_TAG_member || tag == DW_TAG_inheritance) &&
			    die__follow(&child, DW_AT_type, &type) && die__go_to_bare_type(&type) &&
			    dwarf_tag__is_aggregate(dwarf_tag(&type)))
				die_multimap__add(holders, (uintptr_t)type.addr, &holder);
		}
	}
}

static void index_holders(struct unit *unit)
{
	add_holders(unit, &unit->holders_by_member_type);
}

void dwarf_reader__index_type_units(struct dwarf_reader *reader, Dwarf *file)
{
	Dwarf_CU *cu = NULL;
	struct unit unit;
	Dwarf_Die top;
	u8 kind;

	if (u64map__get(&reader->files_with_holders, (uintptr_t)file))
		return;
	u64map__set(&reader->files_with_holders, (uintptr_t)file, true);
	while (dwarf_get_units(file, cu, &cu, NULL, &kind, &top, NULL) == 0) {
		if (kind != DW_UT_type && kind != DW_UT_split_type)
			continue;
		unit__init(&unit, reader, &top, &top);
		add_holders(unit__with(&unit, UNIT_ENTRIES), &reader->holders_in_type_units);
		unit__deinit(&unit);
	}
}

static void collect_entries(struct unit *unit)
{
	collect_children(unit, &unit->die, 0, 0);
	unit->nr_outer_subprograms = unit->subprograms.len;
}

struct unit *unit__with(struct unit *unit, unsigned int parts)
{
	/* In the order of enum unit_part. */
	static void (*const builders[])(struct unit *) = {
		collect_entries, collect_local_entries, index_functions,
		index_variables, index_prototypes,	index_typedefs,
		index_holders,	 unit__find_sections,	index_declared_symbols,
		index_structs,	 index_call_sites,
	};

	if (parts != UNIT_SECTIONS)
		parts |= UNIT_ENTRIES;
	for_each_bit(part, parts) {
		if (!(unit->built & BIT(part))) {
			unit->built |= BIT(part);
			builders[part](unit);
		}
	}
	return unit;
}

static const char *scope_name(struct unit *unit, struct scope *scope)
{
	if (!scope->qualified_name) {
		Dwarf_Die die = scope->die;
		const char *name;

		die__follow(&die, DW_AT_signature, &die);
		name = dwarf_diename(&die);
		if (!name)
			name = dwarf_tag(&die) == DW_TAG_namespace ? "{anonymous}" : "{unnamed}";
		scope->qualified_name = name; /* ends a loop of specifications */
		scope->qualified_name = unit__qualify(unit, &scope->die, name);
	}
	return scope->qualified_name;
}

const char *unit__qualify(struct unit *unit, Dwarf_Die *die, const char *name)
{
	Dwarf_Die declaration;
	struct scope *scope;
	u64 place;

	if (unit->language == LANGUAGE_C || unit->language == LANGUAGE_GO)
		return name;
	/* A definition may stand outside the scope that declares it. */
	if (!die__follow(die, DW_AT_specification, &declaration))
		declaration = *die;
	else if (declaration.cu != die->cu)
		unit = dwarf_reader__unit_of(unit->reader, &declaration);
	place = (uintptr_t)declaration.addr;
	unit__with(unit, UNIT_ENTRIES);
	scope = sorted__floor(unit->scopes.items, unit->scopes.len, start, place);
	while (scope && place >= scope->end)
		scope = scope->parent ? &unit->scopes.items[scope->parent - 1] : NULL;
	return scope ? arena__printf(&unit->reader->arena, "%s::%s", scope_name(unit, scope),
				     name) :
		       name;
}
