// SPDX-License-Identifier: GPL-2.0-only
/*
 * Structs and globals that a function uses but its own unit does not define.
 *
 * Units are always scanned in file order and the first definition stands, so that answers do not
 * depend on which thread asked first.
 */
#include "util/dwarf/internal.h"

void catalog__init(struct catalog *catalog)
{
	*catalog = (struct catalog){ 0 };
	pthread_mutex_init(&catalog->lock, NULL);
}

void catalog__deinit(struct catalog *catalog)
{
	vec__deinit(&catalog->definitions);
	u64map__deinit(&catalog->structs);
	u64map__deinit(&catalog->globals);
	u64map__deinit(&catalog->thread_locals);
	pthread_mutex_destroy(&catalog->lock);
}

static void add_definition(struct catalog *catalog, struct u64map *table, u64 key,
			   struct definition definition)
{
	u64 number = u64map__get(table, key);

	if (!number) {
		vec__push(&catalog->definitions, definition);
		u64map__set(table, key, catalog->definitions.len);
	} else if (catalog->definitions.items[number - 1].size != definition.size) {
		catalog->definitions.items[number - 1].is_ambiguous = true;
	}
}

static void add_variables(struct catalog *catalog, struct u64map *table,
			  struct address_index *variables, Dwarf_Off unit)
{
	vec__for_each(variable, variables) {
		if (!variable->piece_offset)
			add_definition(
				catalog, table, variable->low,
				(struct definition){ .unit = unit,
						     .die = dwarf_dieoffset(&variable->die) });
	}
}

static void add_structs(struct catalog *catalog, struct die_multimap *structs, Dwarf_Off unit)
{
	for (size_t i = 0; i < structs->first.capacity; i++) {
		const struct u64map_entry *entry = &structs->first.entries[i];
		struct linked_die *link = die_multimap__link(structs, entry->value);

		if (link)
			add_definition(catalog, &catalog->structs, entry->key,
				       (struct definition){ unit, dwarf_dieoffset(&link->die),
							    dwarf_bytesize(&link->die), false });
	}
}

static void scan_unit(struct catalog *catalog, struct dwarf_reader *reader, Dwarf_Off offset)
{
	Dwarf_Die skeleton, full;
	struct error ignored;
	struct unit unit;

	if (catalog->stage == CATALOG_TYPES_SECTION) {
		if (!dwarf_offdie_types(dwarf_reader__handle(reader), offset, &full))
			return;
		skeleton = full;
		offset = IN_TYPES_SECTION;
	} else if (debug_info__open_unit(reader->program->info, reader->worker, offset, &skeleton,
					 &full, &ignored)) {
		return;
	}
	unit__init(&unit, reader, &skeleton, &full);
	unit__with(&unit, UNIT_VARIABLES | UNIT_STRUCTS);
	add_structs(catalog, &unit.structs_by_name, offset);
	add_variables(catalog, &catalog->globals, &unit.globals, offset);
	add_variables(catalog, &catalog->thread_locals, &unit.thread_locals, offset);
	unit__deinit(&unit);
}

static void scan_next_unit(struct catalog *catalog, struct dwarf_reader *reader)
{
	Dwarf_Off offset = catalog->next_unit;
	size_t header_size;
	u64 signature;

	/* Asking for a signature is how libdw is told to read .debug_types. */
	if (!dwarf_next_unit(dwarf_reader__handle(reader), offset, &catalog->next_unit,
			     &header_size, NULL, NULL, NULL, NULL,
			     catalog->stage == CATALOG_TYPES_SECTION ? &signature : NULL, NULL) &&
	    catalog->next_unit > offset) {
		scan_unit(catalog, reader, offset + header_size);
	} else {
		catalog->stage++;
		catalog->next_unit = 0;
	}
}

bool catalog__find(struct dwarf_reader *reader, const struct u64map *table, u64 key, bool scan_all,
		   struct definition *found)
{
	struct catalog *catalog = &reader->program->catalog;
	u64 number;

	pthread_mutex_lock(&catalog->lock);
	while (catalog->stage != CATALOG_COMPLETE && (scan_all || !u64map__get(table, key)))
		scan_next_unit(catalog, reader);
	number = u64map__get(table, key);
	if (number)
		*found = catalog->definitions.items[number - 1];
	pthread_mutex_unlock(&catalog->lock);
	return number != 0;
}
