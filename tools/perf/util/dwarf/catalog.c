// SPDX-License-Identifier: GPL-2.0-only
#include "util/dwarf/catalog.h"

#define IN_TYPES_SECTION 0

/* Where a definition is, in a form that any worker's handle can follow. */
struct definition {
	Dwarf_Off unit; /* or IN_TYPES_SECTION */
	Dwarf_Off die;
	u64 size;
	bool is_ambiguous; /* another unit's has a different size */
};

enum catalog_stage {
	CATALOG_INFO_SECTION,
	CATALOG_TYPES_SECTION, /* where DWARF 4 keeps type units */
	CATALOG_COMPLETE,
};

void catalog__deinit(struct catalog *catalog)
{
	vec__deinit(&catalog->definitions);
	for (size_t i = 0; i < NR_CATALOG_TABLES; i++)
		u64map__deinit(&catalog->tables[i]);
	pthread_mutex_destroy(&catalog->lock);
}

static void add_definition(struct catalog *catalog, enum catalog_table table, u64 key,
			   Dwarf_Off unit, Dwarf_Die *die)
{
	struct definition definition = { unit, dwarf_dieoffset(die), dwarf_bytesize(die), false };
	u64 number = u64map__get(&catalog->tables[table], key);

	if (!number) {
		vec__push(&catalog->definitions, definition);
		u64map__set(&catalog->tables[table], key, catalog->definitions.len);
	} else if (catalog->definitions.items[number - 1].size != definition.size) {
		catalog->definitions.items[number - 1].is_ambiguous = true;
	}
}

static void add_variables(struct catalog *catalog, enum catalog_table table,
			  struct address_index *variables, Dwarf_Off unit)
{
	vec__for_each(variable, variables) {
		if (!variable->piece_offset)
			add_definition(catalog, table, variable->low, unit, &variable->die);
	}
}

static void add_structs(struct catalog *catalog, struct die_multimap *structs, Dwarf_Off unit)
{
	for (size_t i = 0; i < structs->first.capacity; i++) {
		const struct u64map_entry *entry = &structs->first.entries[i];
		struct linked_die *link = die_multimap__link(structs, entry->value);

		if (link)
			add_definition(catalog, CATALOG_STRUCTS, entry->key, unit, &link->die);
	}
}

static void scan_unit(struct catalog *catalog, struct unit_cache *cache, Dwarf_Off offset)
{
	Dwarf_Die skeleton, full;
	struct error ignored;
	struct unit unit;

	if (catalog->stage == CATALOG_TYPES_SECTION) {
		if (!dwarf_offdie_types(debug_info__handle(cache->info, cache->worker), offset,
					&full))
			return;
		skeleton = full;
		offset = IN_TYPES_SECTION;
	} else if (debug_info__open_unit(cache->info, cache->worker, offset, &skeleton, &full,
					 &ignored)) {
		return;
	}
	unit__init(&unit, cache, &skeleton, &full);
	add_structs(catalog, unit__map(unit__with(&unit, UNIT_VARIABLES), MAP_STRUCTS), offset);
	add_variables(catalog, CATALOG_GLOBALS, &unit.globals, offset);
	add_variables(catalog, CATALOG_THREAD_LOCALS, &unit.thread_locals, offset);
	unit__deinit(&unit);
}

static void scan_next_unit(struct catalog *catalog, struct unit_cache *cache)
{
	Dwarf_Off offset = catalog->next_unit;
	size_t header_size;
	u64 signature;

	/* Asking for a signature is how libdw is told to read .debug_types. */
	if (!dwarf_next_unit(debug_info__handle(cache->info, cache->worker), offset,
			     &catalog->next_unit, &header_size, NULL, NULL, NULL, NULL,
			     catalog->stage == CATALOG_TYPES_SECTION ? &signature : NULL, NULL) &&
	    catalog->next_unit > offset) {
		scan_unit(catalog, cache, offset + header_size);
	} else {
		catalog->stage++;
		catalog->next_unit = 0;
	}
}

static bool follow(struct unit_cache *cache, const struct definition *definition, Dwarf_Die *die)
{
	struct error ignored;
	struct unit *unit;

	if (definition->unit == IN_TYPES_SECTION)
		return dwarf_offdie_types(debug_info__handle(cache->info, cache->worker),
					  definition->die, die);
	unit = unit_cache__open(cache, definition->unit, &ignored);
	return unit && dwarf_offdie(dwarf_cu_getdwarf(unit->die.cu), definition->die, die);
}

bool catalog__find(struct catalog *catalog, struct unit_cache *cache, enum catalog_table table,
		   u64 key, bool must_agree, Dwarf_Die *die)
{
	const struct u64map *numbers = &catalog->tables[table];
	struct definition found;
	u64 number;

	pthread_mutex_lock(&catalog->lock);
	while (catalog->stage != CATALOG_COMPLETE && (must_agree || !u64map__get(numbers, key)))
		scan_next_unit(catalog, cache);
	number = u64map__get(numbers, key);
	if (number)
		found = catalog->definitions.items[number - 1];
	pthread_mutex_unlock(&catalog->lock);
	return number && !(must_agree && found.is_ambiguous) && follow(cache, &found, die);
}
