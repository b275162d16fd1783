// SPDX-License-Identifier: GPL-2.0-only
#include "util/dwarf/catalog.h"

#include "util/object/dwarf-image.h"

/* Where a definition is, in a form that any worker's handle can follow. */
struct definition {
	Dwarf_Off unit; /* the one whose file it is in; 0 for the object's own */
	Dwarf_Off die;
	u64 shape; /* a struct's size, or the hash of a function's types */
	bool is_in_types_section;
	bool is_ambiguous; /* another unit's has a different shape */
};

enum catalog_stage {
	CATALOG_INFO_SECTION,
	CATALOG_TYPES_SECTION, /* where DWARF 4 keeps type units */
	CATALOG_COMPLETE,
};

/* GNU ld cannot fold functions. The others that are in use each leave their name. */
static bool can_fold(const struct elf_file *binary)
{
	struct cursor comment = elf_file__cursor(binary, elf_file__section(binary, ".comment"));
	const char *line;

	while ((line = cursor__string(&comment))) {
		if (strstr(line, "Linker: ") || !strncmp(line, "mold ", strlen("mold ")))
			return true;
	}
	return elf_file__section(binary, ".note.gnu.gold-version");
}

static int compare_addresses(const void *a, const void *b)
{
	return COMPARE(((const struct symbol *)a)->address, ((const struct symbol *)b)->address);
}

void catalog__init(struct catalog *catalog, const struct object *object)
{
	struct dwarf_images images = object__dwarf_images(object);
	size_t count;
	const struct symbol *aliases = object__other_symbols(object, &count);

	*catalog = (struct catalog){ .linker_can_fold =
					     can_fold(images.binary) ||
					     (images.debug_file && can_fold(images.debug_file)) };
	pthread_mutex_init(&catalog->lock, NULL);
	for (size_t i = 0; i < count; i++) {
		const struct symbol *shown =
			aliases[i].is_label ? NULL :
					      object__find_function(object, aliases[i].address);

		if (!shown || shown->address != aliases[i].address)
			continue;
		vec__push(&catalog->aliases, aliases[i]);
		u64map__set_pointer(&catalog->shared_names, hash__add_string(0, shown->name),
				    shown);
		u64map__set_pointer(&catalog->shared_names, hash__add_string(0, aliases[i].name),
				    shown);
	}
	vec__sort(&catalog->aliases, compare_addresses);
}

void catalog__deinit(struct catalog *catalog)
{
	vec__deinit(&catalog->aliases);
	u64map__deinit(&catalog->shared_names);
	vec__deinit(&catalog->definitions);
	for (size_t i = 0; i < NR_CATALOG_TABLES; i++)
		u64map__deinit(&catalog->tables[i]);
	pthread_mutex_destroy(&catalog->lock);
}

/* `place` has the unit and the section. */
static void add_definition(struct catalog *catalog, enum catalog_table table, u64 key,
			   struct definition place, struct die *die, u64 shape)
{
	u64 number = u64map__get(&catalog->tables[table], key);

	if (!number) {
		place.die = die__offset(die);
		place.shape = shape;
		vec__push(&catalog->definitions, place);
		u64map__set(&catalog->tables[table], key, catalog->definitions.len);
	} else if (catalog->definitions.items[number - 1].shape != shape) {
		catalog->definitions.items[number - 1].is_ambiguous = true;
	}
}

static void add_variables(struct catalog *catalog, enum catalog_table table,
			  struct address_index *variables, struct definition place)
{
	vec__for_each(variable, variables) {
		if (!variable->piece_offset)
			add_definition(catalog, table, variable->low, place, &variable->die, 0);
	}
}

static void add_structs(struct catalog *catalog, struct die_multimap *structs,
			struct definition place)
{
	for (size_t i = 0; i < structs->first.capacity; i++) {
		const struct u64map_entry *entry = &structs->first.entries[i];
		struct linked_die *link = die_multimap__link(structs, entry->value);

		if (link)
			add_definition(catalog, CATALOG_STRUCTS, entry->key, place, &link->die,
				       die__number(&link->die, DW_AT_byte_size, UINT64_MAX));
	}
}

static void add_functions(struct catalog *catalog, struct unit *unit, struct definition place)
{
	vec__for_each(die, &unit->subprograms) {
		struct attributes attributes;
		u64 key;

		if (!die__has_code(die))
			continue;
		die__read_inherited(die, &attributes);
		key = hash__add_string(0, attributes__symbol_name(&attributes));
		if (u64map__get(&catalog->shared_names, key))
			add_definition(catalog, CATALOG_FUNCTIONS, key, place, die,
				       unit__hash_types(unit, die, true));
	}
}

static void scan_entries(struct catalog *catalog, struct unit_cache *cache, struct die *skeleton,
			 struct die *top, struct definition place)
{
	struct unit unit;

	unit__init(&unit, cache, skeleton, top);
	add_structs(catalog, unit__map(unit__with(&unit, UNIT_VARIABLES), MAP_STRUCTS), place);
	add_variables(catalog, CATALOG_GLOBALS, &unit.globals, place);
	add_variables(catalog, CATALOG_THREAD_LOCALS, &unit.thread_locals, place);
	if (catalog->linker_can_fold && catalog->shared_names.len)
		add_functions(catalog, &unit, place);
	unit__deinit(&unit);
}

static void scan_type_unit(struct catalog *catalog, struct unit_cache *cache, Dwarf_Die *found,
			   struct definition place)
{
	struct die top = die__from_libdw(debug_info__units(cache->info, cache->worker), found);

	scan_entries(catalog, cache, &top, &top, place);
}

static void scan_unit(struct catalog *catalog, struct unit_cache *cache, Dwarf_Off offset)
{
	struct definition place = { .unit = offset };
	struct die skeleton, top;
	struct error ignored;
	Dwarf_CU *cu = NULL;
	Dwarf_Half version;
	Dwarf_Die found;
	Dwarf *file;
	u8 kind;

	if (catalog->stage == CATALOG_TYPES_SECTION) {
		if (dwarf_offdie_types(debug_info__handle(cache->info, cache->worker), offset,
				       &found))
			scan_type_unit(catalog, cache, &found,
				       (struct definition){ .is_in_types_section = true });
		return;
	}
	if (debug_info__open_unit(cache->info, cache->worker, offset, &skeleton, &top, &ignored))
		return;
	scan_entries(catalog, cache, &skeleton, &top, place);
	/* A split unit has its type units in its own file. */
	file = top.unit != skeleton.unit ? dwarf_cu_getdwarf(top.unit->cu) : NULL;
	while (file && !dwarf_get_units(file, cu, &cu, &version, &kind, &found, NULL)) {
		place.is_in_types_section = version < 5;
		if (kind == DW_UT_type || kind == DW_UT_split_type)
			scan_type_unit(catalog, cache, &found, place);
	}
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

static bool follow(struct unit_cache *cache, const struct definition *definition, struct die *die)
{
	Dwarf *file = debug_info__handle(cache->info, cache->worker);
	struct error ignored;
	Dwarf_Die found;

	if (definition->unit) {
		struct unit *unit = unit_cache__open(cache, definition->unit, &ignored);

		file = unit ? dwarf_cu_getdwarf(unit->die.unit->cu) : NULL;
	}
	if (!(definition->is_in_types_section ? dwarf_offdie_types :
						dwarf_offdie)(file, definition->die, &found))
		return false;
	*die = die__from_libdw(debug_info__units(cache->info, cache->worker), &found);
	return true;
}

static bool look_up(struct catalog *catalog, struct unit_cache *cache, enum catalog_table table,
		    u64 key, bool scans_all, struct definition *found)
{
	const struct u64map *numbers = &catalog->tables[table];
	u64 number;

	pthread_mutex_lock(&catalog->lock);
	while (catalog->stage != CATALOG_COMPLETE && (scans_all || !u64map__get(numbers, key)))
		scan_next_unit(catalog, cache);
	number = u64map__get(numbers, key);
	if (number)
		*found = catalog->definitions.items[number - 1];
	pthread_mutex_unlock(&catalog->lock);
	return number;
}

bool catalog__find(struct catalog *catalog, struct unit_cache *cache, enum catalog_table table,
		   u64 key, bool must_agree, struct die *die)
{
	struct definition found;

	return look_up(catalog, cache, table, key, must_agree, &found) &&
	       !(must_agree && found.is_ambiguous) && follow(cache, &found, die);
}

u64 catalog__types_of_function(struct catalog *catalog, struct unit_cache *cache, const char *name)
{
	struct definition found;

	if (!catalog->linker_can_fold ||
	    !look_up(catalog, cache, CATALOG_FUNCTIONS, hash__add_string(0, name), true, &found))
		return 0;
	return found.is_ambiguous ? CATALOG_AMBIGUOUS : found.shape;
}
