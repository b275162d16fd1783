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

/* The definitions in one unit. */
struct findings {
	VEC(struct finding {
		enum catalog_table table;
		u64 key;
		struct definition definition;
	}) all;
	struct definition place; /* the unit and section of those that are added next */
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
	pthread_cond_init(&catalog->has_entered, NULL);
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
	vec__deinit(&catalog->scans);
	pthread_cond_destroy(&catalog->has_entered);
	pthread_mutex_destroy(&catalog->lock);
}

static void add_finding(struct findings *findings, enum catalog_table table, u64 key,
			struct die *die, u64 shape)
{
	struct finding *finding =
		vec__push(&findings->all, (struct finding){ table, key, findings->place });

	finding->definition.die = die__offset(die);
	finding->definition.shape = shape;
}

static void add_variables(struct findings *findings, enum catalog_table table,
			  struct address_index *variables)
{
	vec__for_each(variable, variables) {
		if (!variable->piece_offset)
			add_finding(findings, table, variable->low, &variable->die, 0);
	}
}

/* Backwards, since of two with one name in a unit, the unit's own code is given the last. */
static void add_structs(struct findings *findings, struct unit *unit)
{
	const struct entry_list *list = &unit__outline(unit)->lists[LIST_AGGREGATES];

	for (size_t i = list->len; i--;) {
		struct die die = die__in_unit(&unit->die, list->items[i]);
		const char *name = unit__defined_name(unit, &die);

		if (name)
			add_finding(findings, CATALOG_STRUCTS, hash__add_string(0, name), &die,
				    die__number(&die, DW_AT_byte_size, UINT64_MAX));
	}
}

static void add_functions(const struct catalog *catalog, struct findings *findings,
			  struct unit *unit)
{
	struct attributes attributes;
	struct die die;

	for_each_outlined(die, unit, LIST_FUNCTIONS) {
		u64 key;

		die__read_inherited(&die, &attributes);
		key = hash__add_string(0, attributes__symbol_name(&attributes));
		if (u64map__get(&catalog->shared_names, key))
			add_finding(findings, CATALOG_FUNCTIONS, key, &die,
				    unit__hash_types(unit, &die, true));
	}
}

static void scan_entries(const struct catalog *catalog, struct unit_cache *cache,
			 struct die *skeleton, struct die *top, struct findings *findings)
{
	struct unit unit;

	unit__init(&unit, cache, skeleton, top);
	add_structs(findings, unit__with(&unit, UNIT_VARIABLES));
	add_variables(findings, CATALOG_GLOBALS, &unit.globals);
	add_variables(findings, CATALOG_THREAD_LOCALS, &unit.thread_locals);
	if (catalog->linker_can_fold && catalog->shared_names.len)
		add_functions(catalog, findings, &unit);
	unit__deinit(&unit);
}

static void scan_type_unit(const struct catalog *catalog, struct unit_cache *cache,
			   Dwarf_Die *found, struct findings *findings)
{
	struct die top = die__from_libdw(debug_info__units(cache->info, cache->worker), found);

	scan_entries(catalog, cache, &top, &top, findings);
}

static void scan_unit(const struct catalog *catalog, const struct unit_cache *asker,
		      Dwarf_Off offset, struct findings *findings)
{
	/* The names of a whole program's structs would fill the asker's own. */
	struct unit_cache cache __cleanup(unit_cache__deinit) = { asker->info, asker->object,
								  .worker = asker->worker };
	struct die skeleton, top;
	struct error ignored;
	Dwarf_CU *cu = NULL;
	Dwarf_Half version;
	Dwarf_Die found;
	Dwarf *file;
	u8 kind;

	if (findings->place.is_in_types_section) {
		if (dwarf_offdie_types(debug_info__handle(cache.info, cache.worker), offset,
				       &found))
			scan_type_unit(catalog, &cache, &found, findings);
		return;
	}
	if (debug_info__open_unit(cache.info, cache.worker, offset, &skeleton, &top, &ignored))
		return;
	findings->place.unit = offset;
	scan_entries(catalog, &cache, &skeleton, &top, findings);
	debug_info__give_back(cache.info, top.unit);
	/* A split unit has its type units in its own file. */
	file = top.unit != skeleton.unit ? dwarf_cu_getdwarf(top.unit->cu) : NULL;
	while (file && !dwarf_get_units(file, cu, &cu, &version, &kind, &found, NULL)) {
		findings->place.is_in_types_section = version < 5;
		if (kind == DW_UT_type || kind == DW_UT_split_type)
			scan_type_unit(catalog, &cache, &found, findings);
	}
}

static void enter_finding(struct catalog *catalog, const struct finding *finding)
{
	struct u64map *table = &catalog->tables[finding->table];
	u64 number = u64map__get(table, finding->key);

	if (!number) {
		vec__push(&catalog->definitions, finding->definition);
		u64map__set(table, finding->key, catalog->definitions.len);
	} else if (catalog->definitions.items[number - 1].shape != finding->definition.shape) {
		catalog->definitions.items[number - 1].is_ambiguous = true;
	}
}

/* Enter what has been found in the units up to the first one that is still being scanned. */
static void enter_findings(struct catalog *catalog)
{
	while (catalog->nr_entered < catalog->scans.len &&
	       catalog->scans.items[catalog->nr_entered]) {
		struct findings *findings = catalog->scans.items[catalog->nr_entered++];

		vec__for_each(finding, &findings->all)
			enter_finding(catalog, finding);
		vec__deinit(&findings->all);
		free(findings);
	}
	pthread_cond_broadcast(&catalog->has_entered);
}

/* The caller holds the lock, which is let go meanwhile. */
static void scan_next_unit(struct catalog *catalog, struct unit_cache *cache)
{
	bool is_in_types_section = catalog->stage == CATALOG_TYPES_SECTION;
	size_t header_size, index = catalog->scans.len;
	Dwarf_Off offset = catalog->next_unit;
	struct findings *findings;
	u64 signature;

	/* Asking for a signature is how libdw is told to read .debug_types. */
	if (dwarf_next_unit(debug_info__handle(cache->info, cache->worker), offset,
			    &catalog->next_unit, &header_size, NULL, NULL, NULL, NULL,
			    is_in_types_section ? &signature : NULL, NULL) ||
	    catalog->next_unit <= offset) {
		catalog->stage++;
		catalog->next_unit = 0;
		return;
	}
	findings = xcalloc(1, sizeof(*findings));
	findings->place.is_in_types_section = is_in_types_section;
	vec__push(&catalog->scans, NULL);
	pthread_mutex_unlock(&catalog->lock);
	scan_unit(catalog, cache, offset + header_size, findings);
	pthread_mutex_lock(&catalog->lock);
	catalog->scans.items[index] = findings;
	enter_findings(catalog);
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
	while (scans_all || !u64map__get(numbers, key)) {
		if (catalog->stage != CATALOG_COMPLETE)
			scan_next_unit(catalog, cache);
		else if (catalog->nr_entered < catalog->scans.len)
			pthread_cond_wait(&catalog->has_entered, &catalog->lock);
		else
			break;
	}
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
