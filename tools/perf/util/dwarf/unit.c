// SPDX-License-Identifier: GPL-2.0-only
#include "util/dwarf/unit.h"

#include <ctype.h>

#include "util/dwarf/template-names.h"

#define FETCH_AHEAD 8

static enum data_language language_of(struct die *die)
{
	switch (die__language(die)) {
	case DW_LANG_C89:
	case DW_LANG_C:
	case DW_LANG_C99:
	case DW_LANG_C11:
	case DW_LANG_Mips_Assembler:
	case DW_LANG_ObjC:
	case 0x2c: /* C17, which libdw 0.188 has no name for */
	case 0x3e: /* C23 */
		return LANGUAGE_C;
	case DW_LANG_Rust:
		return LANGUAGE_RUST;
	case DW_LANG_Go:
		return LANGUAGE_GO;
	case DW_LANG_C_plus_plus:
	case DW_LANG_C_plus_plus_03:
	case DW_LANG_C_plus_plus_11:
	case DW_LANG_C_plus_plus_14:
	case 0x2a ... 0x2b: /* C++17 and C++20 */
	case 0x3a:	    /* C++23 */
	case DW_LANG_ObjC_plus_plus:
	case -1: /* none is given */
		return LANGUAGE_CXX;
	default:
		return LANGUAGE_OTHER;
	}
}

void unit__init(struct unit *unit, struct unit_cache *cache, struct die *skeleton, struct die *die)
{
	*unit = (struct unit){ cache, *die, *skeleton, .language = language_of(die) };
	/* A partial unit made by dwz has no language of its own: it has its importer's. */
	if (die__tag(die) == DW_TAG_partial_unit && cache->visible.len)
		unit->language = cache->visible.items[0]->language;
}

static void die_multimap__deinit(struct die_multimap *map)
{
	u64map__deinit(&map->first);
	vec__deinit(&map->links);
}

static void die_multimap__add(struct die_multimap *map, u64 key, const struct die *die)
{
	vec__push(&map->links, (struct linked_die){ *die, u64map__get(&map->first, key) });
	u64map__set(&map->first, key, map->links.len);
}

void unit__deinit(struct unit *unit)
{
	die_unit__trim(unit->die.unit);
	vec__deinit(&unit->local_functions);
	vec__deinit(&unit->local_variables);
	u64map__deinit(&unit->embeddings);
	vec__deinit(&unit->functions);
	vec__deinit(&unit->globals);
	vec__deinit(&unit->thread_locals);
	for (size_t i = 0; i < NR_UNIT_MAPS; i++)
		die_multimap__deinit(&unit->maps[i]);
}

static void free_units(struct unit_cache *cache)
{
	vec__for_each(unit, &cache->units)
		unit__deinit(*unit);
	vec__deinit(&cache->units);
	vec__deinit(&cache->visible);
	u64map__deinit(&cache->by_unit);
	u64map__deinit(&cache->by_offset);
	u64map__deinit(&cache->names);
	u64map__deinit(&cache->scope_names);
	arena__deinit(&cache->arena);
}

void unit_cache__clear(struct unit_cache *cache)
{
	vec__for_each(unit, &cache->units)
		debug_info__give_back(cache->info, (*unit)->die.unit);
	free_units(cache);
}

/* The object's files may have been closed by now. */
void unit_cache__deinit(struct unit_cache *cache)
{
	free_units(cache);
	for (size_t i = 0; i < cache->type_unit_maps.capacity; i++) {
		struct die_multimap *map =
			(void *)(uintptr_t)cache->type_unit_maps.entries[i].value;

		if (map)
			die_multimap__deinit(map);
		free(map);
	}
	u64map__deinit(&cache->type_unit_maps);
}

static struct unit *find_or_add(struct unit_cache *cache, struct die *skeleton, struct die *full)
{
	struct unit *unit = u64map__get_pointer(&cache->by_unit, (uintptr_t)full->unit);
	struct die top;

	if (unit)
		return unit;
	top = die__top(full);
	unit = arena__new(&cache->arena, struct unit);
	unit__init(unit, cache, skeleton ?: &top, &top);
	u64map__set_pointer(&cache->by_unit, (uintptr_t)full->unit, unit);
	return *vec__push(&cache->units, unit);
}

struct unit *unit_cache__unit_of(struct unit_cache *cache, struct die *die)
{
	return find_or_add(cache, NULL, die);
}

struct unit *unit_cache__open(struct unit_cache *cache, Dwarf_Off offset, struct error *error)
{
	struct unit *unit = u64map__get_pointer(&cache->by_offset, offset);
	struct die skeleton, full;

	if (unit ||
	    debug_info__open_unit(cache->info, cache->worker, offset, &skeleton, &full, error))
		return unit;
	unit = find_or_add(cache, &skeleton, &full);
	u64map__set_pointer(&cache->by_offset, offset, unit);
	return unit;
}

const struct unit_tables *unit__tables(struct unit *unit)
{
	if (!unit->tables.object)
		unit_tables__init(&unit->tables, unit->cache->object, &unit->skeleton, &unit->die);
	return &unit->tables;
}

/* rustc too calls itself "clang LLVM". GCC lists its flags there, which are slow to search. */
bool unit__is_by_llvm(struct unit *unit)
{
	Dwarf_Attribute attribute;
	const char *producer;

	if (unit->knows_producer)
		return unit->is_by_llvm;
	producer = dwarf_formstring(die__attribute(&unit->die, DW_AT_producer, &attribute));
	unit->is_by_llvm = producer && strstr(producer, "clang");
	unit->knows_producer = true;
	return unit->is_by_llvm;
}

const struct outline *unit__outline(struct unit *unit)
{
	/* The language of a partial unit depends on who asks, and its outline must not. */
	if (!unit->outline)
		unit->outline = outlines__find(debug_info__outlines(unit->cache->info), &unit->die,
					       language_of(&unit->die) == LANGUAGE_C);
	return unit->outline;
}

/*
 * List the static variables and nested functions inside a function. Inlined calls are skipped,
 * since their origins have the same ones. Local types are not listed, so that a map of types is the
 * same whether it was built before this or after.
 */
static void collect_locals(struct unit *unit, struct die *parent, unsigned int depth)
{
	struct die child;

	if (depth > MAX_UNIT_SCOPE_DEPTH)
		return;
	for_each_child(child, parent) {
		int tag = die__tag(&child);

		if (tag == DW_TAG_subprogram && die__has_code(&child))
			entry_list__add(&unit->local_functions, &child);
		else if (tag == DW_TAG_variable && die__may_be_static(&child))
			entry_list__add(&unit->local_variables, &child);
		if (tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block ||
		    tag == DW_TAG_common_block || dwarf_tag__is_aggregate(tag))
			collect_locals(unit, &child, depth + 1);
	}
}

static void collect_local_entries(struct unit *unit)
{
	struct die function;

	for_each_outlined(function, unit, LIST_SUBPROGRAMS)
		collect_locals(unit, &function, 0);
	for_each_outlined(function, unit, LIST_METHODS)
		collect_locals(unit, &function, 0);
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

static void add_functions(struct unit *unit, const struct entry_list *list)
{
	struct address_range code;
	struct die die;

	for_each_entry(die, list, &unit->die) {
		for_each_range(code, unit__tables(unit), &die) {
			/* A linker that drops a function leaves its entry in, most often at 0. */
			if (code.low < code.high &&
			    object__region(unit->cache->object, code.low) == REGION_CODE)
				vec__push(&unit->functions,
					  (struct addressed_die){ code.low, code.high, die, 0 });
		}
	}
}

static void index_functions(struct unit *unit)
{
	unit->functions.len = 0;
	add_functions(unit, &unit__outline(unit)->lists[LIST_FUNCTIONS]);
	add_functions(unit, &unit->local_functions);
	vec__sort(&unit->functions, compare_addressed);
}

static void add_variables(struct unit *unit, const struct entry_list *list)
{
	Dwarf_Attribute location;
	struct die die;

	for_each_entry(die, list, &unit->die) {
		if (die__attribute(&die, DW_AT_location, &location))
			location__read_static(unit__tables(unit), &location, &die, &unit->globals,
					      &unit->thread_locals);
	}
}

/* It has no sizes: those come from types, which are read only for the variables that are asked for.
 */
static void index_variables(struct unit *unit)
{
	unit->globals.len = unit->thread_locals.len = 0;
	add_variables(unit, &unit__outline(unit)->lists[LIST_PLACED_VARIABLES]);
	add_variables(unit, &unit->local_variables);
	vec__sort(&unit->globals, compare_addressed);
	vec__sort(&unit->thread_locals, compare_addressed);
}

static void add_by_symbol_name(struct unit *unit, enum outline_list which, struct die_multimap *map)
{
	const struct entry_list *list = &unit__outline(unit)->lists[which];
	const char **names __autofree = xcalloc(list->len, sizeof(*names));
	struct attributes attributes;
	struct die die;

	/* Neither the entries nor their names are likely to be in the cache, so fetch ahead. */
	for_each_entry(die, list, &unit->die) {
		__builtin_prefetch(die.unit->start +
				   list->items[MIN(die_index + FETCH_AHEAD, list->len - 1)]);
		die__read(&die, &attributes);
		names[die_index] = attributes__symbol_name(&attributes);
	}
	vec__reserve(&map->links, list->len);
	u64map__reserve(&map->first, list->len);
	for_each_entry(die, list, &unit->die) {
		__builtin_prefetch(names[MIN(die_index + FETCH_AHEAD, list->len - 1)]);
		if (names[die_index])
			die_multimap__add(map, hash__add_string(0, names[die_index]), &die);
	}
}

static void index_declared_variables(struct unit *unit, struct die_multimap *map)
{
	add_by_symbol_name(unit, LIST_DECLARED_VARIABLES, map);
}

/*
 * One variable may have several symbols, and a unit may declare it by any: the kernel's `jiffies`
 * is `jiffies_64`.
 */
static void index_declared_symbols(struct unit *unit, struct die_multimap *map)
{
	vec__for_each(link, &unit__map(unit, MAP_DECLARED_VARIABLES)->links) {
		const struct symbol *symbol =
			object__find_named(unit->cache->object, die__name(&link->die) ?: "");

		if (symbol)
			die_multimap__add(map, (uintptr_t)symbol, &link->die);
	}
}

const char *unit__defined_name(struct unit *unit, struct die *aggregate)
{
	return die__has(aggregate, DW_AT_byte_size) ? unit__qualified_name(unit, aggregate) : NULL;
}

static void index_structs(struct unit *unit, struct die_multimap *map)
{
	struct die die;

	for_each_outlined(die, unit, LIST_AGGREGATES) {
		const char *name = unit__defined_name(unit, &die);

		if (name)
			die_multimap__add(map, hash__add_string(0, name), &die);
	}
}

static void index_prototypes(struct unit *unit, struct die_multimap *map)
{
	add_by_symbol_name(unit, LIST_SUBPROGRAMS, map);
}

static void index_methods(struct unit *unit, struct die_multimap *map)
{
	add_by_symbol_name(unit, LIST_METHODS, map);
}

static void add_call_sites(struct die_multimap *map, struct die *scope, unsigned int depth)
{
	struct die child, callee;

	for_each_child(child, scope) {
		int tag = die__tag(&child);

		if (tag == DW_TAG_call_site || tag == DW_TAG_GNU_call_site) {
			if (die__follow(&child,
					tag == DW_TAG_call_site ? DW_AT_call_origin :
								  DW_AT_abstract_origin,
					&callee))
				die_multimap__add(map, (uintptr_t)callee.addr, &child);
		} else if (depth < MAX_UNIT_SCOPE_DEPTH) {
			add_call_sites(map, &child, depth + 1);
		}
	}
}

static void index_call_sites(struct unit *unit, struct die_multimap *map)
{
	struct die function;

	for_each_outlined(function, unit, LIST_SUBPROGRAMS)
		add_call_sites(map, &function, 0);
	for_each_outlined(function, unit, LIST_METHODS)
		add_call_sites(map, &function, 0);
}

static void index_typedefs(struct unit *unit, struct die_multimap *map)
{
	const struct entry_list *list = &unit__outline(unit)->lists[LIST_TYPEDEFS];

	/* Backwards, so that each list starts with the first typedef. */
	for (size_t i = list->len; i--;) {
		struct die die = die__in_unit(&unit->die, list->items[i]), target = die;

		if (die__go_to_bare_type(&target))
			die_multimap__add(map, (uintptr_t)target.addr, &die);
	}
}

/* A struct that holds an array of some type holds its first element. */
static bool go_to_first_element(struct die *type)
{
	return die__go_to_bare_type(type) &&
	       (die__tag(type) != DW_TAG_array_type ||
		(die__follow(type, DW_AT_type, type) && die__go_to_bare_type(type)));
}

/* Thousands of members have one of a few scalar types, so the last ones met are remembered. */
#define SCALARS_KEPT 251

static void index_holders(struct unit *unit, struct die_multimap *holders)
{
	const u8 *scalars[SCALARS_KEPT] = { 0 }, **kept, *declared;
	struct die holder, child, type;

	for_each_outlined(holder, unit, LIST_AGGREGATES) {
		die__go_to_bare_type(&holder);
		for_each_child(child, &holder) {
			int tag = die__tag(&child);

			if ((tag != DW_TAG_member && tag != DW_TAG_inheritance) ||
			    !die__follow(&child, DW_AT_type, &type))
				continue;
			declared = type.addr;
			kept = &scalars[(uintptr_t)declared % SCALARS_KEPT];
			if (*kept != declared && go_to_first_element(&type) &&
			    dwarf_tag__is_aggregate(die__tag(&type)))
				die_multimap__add(holders, (uintptr_t)type.addr, &holder);
			else
				*kept = declared;
		}
	}
}

static void index_headers(struct unit *unit, struct die_multimap *headers)
{
	struct die entry;

	for_each_outlined(entry, unit, LIST_AGGREGATES) {
		struct die child, last = entry;

		for_each_child(child, &entry) {
			if (die__tag(&child) == DW_TAG_member)
				last = child;
		}
		if (die__tag(&entry) != DW_TAG_union_type &&
		    die__follow(&last, DW_AT_type, &last) && die__go_to_bare_type(&last) &&
		    die__tag(&last) == DW_TAG_array_type)
			die_multimap__add(headers, 0, &entry);
	}
}

static void add_users(struct die_multimap *map, struct die *parent, unsigned int depth)
{
	struct die child, type;

	for_each_child(child, parent) {
		int tag = die__tag(&child);

		if ((tag == DW_TAG_variable || tag == DW_TAG_member) &&
		    die__follow(&child, DW_AT_type, &type) && die__go_to_innermost_type(&type) &&
		    !die__has(&type, DW_AT_name))
			die_multimap__add(map, (uintptr_t)type.addr,
					  tag == DW_TAG_member ? parent : &child);
		else if (depth < MAX_UNIT_SCOPE_DEPTH && tag != DW_TAG_inlined_subroutine)
			add_users(map, &child, depth + 1);
	}
}

static void index_users(struct unit *unit, struct die_multimap *map)
{
	add_users(map, &unit->die, 0);
}

static bool is_type_unit(Dwarf_CU *cu)
{
	u8 kind;

	return !dwarf_cu_info(cu, NULL, &kind, NULL, NULL, NULL, NULL, NULL) &&
	       (kind == DW_UT_type || kind == DW_UT_split_type);
}

struct die_multimap *unit_cache__type_unit_map(struct unit_cache *cache, struct die *die,
					       enum unit_map which)
{
	Dwarf *file = dwarf_cu_getdwarf(die->unit->cu);
	u64 key = (uintptr_t)file + which;
	struct die_multimap *map = u64map__get_pointer(&cache->type_unit_maps, key);
	Dwarf_CU *cu = NULL;
	struct unit unit;
	Dwarf_Die found;

	if (!is_type_unit(die->unit->cu))
		return NULL;
	if (map)
		return map;
	map = xcalloc(1, sizeof(*map));
	u64map__set_pointer(&cache->type_unit_maps, key, map);
	while (dwarf_get_units(file, cu, &cu, NULL, NULL, &found, NULL) == 0) {
		struct die top;

		if (!is_type_unit(cu))
			continue;
		top = die__from_libdw(die->unit->all, &found);
		unit__init(&unit, cache, &top, &top);
		(which == MAP_USERS ? index_users : index_holders)(&unit, map);
		unit__deinit(&unit);
	}
	return map;
}

/* Mark these parts as built, and return those of them that were not. */
static unsigned int start_building(struct unit *unit, unsigned int parts)
{
	parts &= ~unit->built;
	unit->built |= parts;
	return parts;
}

struct unit *unit__with(struct unit *unit, unsigned int parts)
{
	static void (*const index[NR_UNIT_MAPS])(struct unit *, struct die_multimap *) = {
		[MAP_DECLARED_VARIABLES] = index_declared_variables,
		[MAP_DECLARED_SYMBOLS] = index_declared_symbols,
		[MAP_PROTOTYPES] = index_prototypes,
		[MAP_METHODS] = index_methods,
		[MAP_STRUCTS] = index_structs,
		[MAP_TYPEDEFS] = index_typedefs,
		[MAP_HOLDERS] = index_holders,
		[MAP_CALL_SITES] = index_call_sites,
		[MAP_USERS] = index_users,
		[MAP_HEADERS] = index_headers,
	};

	if (start_building(unit, parts & UNIT_LOCAL_ENTRIES))
		collect_local_entries(unit);
	if (start_building(unit, parts & UNIT_FUNCTIONS))
		index_functions(unit);
	if (start_building(unit, parts & UNIT_VARIABLES))
		index_variables(unit);
	for_each_bit(which, start_building(unit, parts & (BIT(NR_UNIT_MAPS) - 1)))
		index[which](unit, &unit->maps[which]);
	return unit;
}

struct die_multimap *unit__map(struct unit *unit, enum unit_map which)
{
	return &(unit->built & BIT(which) ? unit : unit__with(unit, BIT(which)))->maps[which];
}

/* A C++ unit declares thousands of methods, and only a mangled name can be that of one. */
struct die_multimap *unit__prototypes(struct unit *unit, const char *name)
{
	struct die_multimap *outside = unit__map(unit, MAP_PROTOTYPES);

	return *name != '_' || !isupper((u8)name[1]) ||
			       u64map__get(&outside->first, hash__add_string(0, name)) ?
		       outside :
		       unit__map(unit, MAP_METHODS);
}

/* The catalog reads units that are not in the cache, and they are to stay out of it. */
static struct unit *unit_of(struct unit *likely, struct die *die)
{
	return die->unit == likely->die.unit ? likely : unit_cache__unit_of(likely->cache, die);
}

static const char *name_of_type(void *unit, struct die *die)
{
	return unit__qualified_name(unit, die);
}

const char *unit__name(struct unit *unit, struct die *die)
{
	struct unit_cache *cache = unit->cache;
	struct textbuf text __cleanup(textbuf__deinit) = { 0 };
	const char *name = die__name(die);

	unit = unit_of(unit, die);
	if (!name || unit->language != LANGUAGE_CXX || strchr(name, '<') ||
	    die__tag(die) == DW_TAG_namespace ||
	    (die__tag(die) != DW_TAG_subprogram && !unit__outline(unit)->has_simple_names))
		return name;
	if (!u64map__get(&cache->names, (uintptr_t)die->addr) &&
	    cache->name_depth < TYPE_MAX_DEPTH) {
		/* In damaged entries, a type may be its own argument. */
		u64map__set_pointer(&cache->names, (uintptr_t)die->addr, name);
		textbuf__add(&text, name);
		cache->name_depth++;
		template__append_arguments(die, name_of_type, unit, &text);
		cache->name_depth--;
		u64map__set_pointer(&cache->names, (uintptr_t)die->addr,
				    arena__strdup(&cache->arena, text.items));
	}
	return u64map__get_pointer(&cache->names, (uintptr_t)die->addr) ?: name;
}

static const char *qualify(struct unit *unit, struct die *die, const char *name);

static const char *scope_name(struct unit *unit, struct die scope)
{
	struct u64map *names = &unit->cache->scope_names;
	const char *name = u64map__get_pointer(names, (uintptr_t)scope.addr);
	struct die die = scope;

	if (name)
		return name;
	die__follow(&die, DW_AT_signature, &die);
	name = unit__name(unit, &die);
	if (!name)
		name = die__tag(&die) == DW_TAG_namespace ? "{anonymous}" : "{unnamed}";
	/* Damaged entries may be each other's scopes. */
	u64map__set_pointer(names, (uintptr_t)scope.addr, name);
	name = qualify(unit, &scope, name);
	u64map__set_pointer(names, (uintptr_t)scope.addr, name);
	return name;
}

static const char *qualify(struct unit *unit, struct die *die, const char *name)
{
	struct die declaration = *die;
	const struct scope *scope;
	const char *outer;
	char *joined;

	if (unit->language == LANGUAGE_C || unit->language == LANGUAGE_GO)
		return name;
	/* A definition may stand outside the scope that declares it. */
	die__go_to_origin(&declaration);
	unit = unit_of(unit, &declaration);
	scope = outline__scope_of(unit__outline(unit), &declaration);
	if (!scope)
		return name;
	outer = scope_name(unit, die__in_unit(&declaration, scope->start));
	joined = arena__alloc(&unit->cache->arena, strlen(outer) + sizeof("::") + strlen(name));
	stpcpy(stpcpy(stpcpy(joined, outer), "::"), name);
	return joined;
}

const char *unit__qualified_name(struct unit *unit, struct die *die)
{
	const char *name = unit__name(unit, die);

	return name ? qualify(unit, die, name) : NULL;
}
