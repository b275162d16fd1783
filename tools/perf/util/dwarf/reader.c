// SPDX-License-Identifier: GPL-2.0-only
/*
 * util/debuginfo.h, implemented on DWARF.
 *
 * The files of this folder, each of which uses only those before it: split-file, split-unit and
 * debug-info open the DWARF. tables and location read ranges and expressions, and damage checks
 * them. unit indexes one unit, catalog searches all units, and folded compares functions.
 * type-reader makes types, which members, virtual-bases and type-source fill in. function describes
 * a function.
 */
#include "util/dwarf/damage.h"
#include "util/dwarf/folded.h"
#include "util/dwarf/declarations.h"
#include "util/dwarf/function.h"
#include "util/dwarf/origins.h"

struct dwarf_program {
	struct debug_program base;
	struct debug_info *info;
	struct catalog catalog;
	unsigned int nr_readers;
	struct dwarf_reader readers[];
};

#define dwarf_of(base) ((struct dwarf_reader *)(base))

static void close_program(struct debug_program *base)
{
	struct dwarf_program *program = (struct dwarf_program *)base;

	for (unsigned int i = 0; i < program->nr_readers; i++) {
		unit_cache__deinit(&program->readers[i].cache);
		u64map__deinit(&program->readers[i].types);
		u64map__deinit(&program->readers[i].damage);
		u64map__deinit(&program->readers[i].packages);
		u64map__deinit(&program->readers[i].package_files);
		arena__deinit(&program->readers[i].package_arena);
	}
	catalog__deinit(&program->catalog);
	debug_info__close(program->info);
	free(program);
}

static struct debug_reader *reader_of(struct debug_program *base, unsigned int worker)
{
	return &((struct dwarf_program *)base)->readers[worker].base;
}

static u64 unit_of(const struct debug_program *base, u64 address)
{
	return debug_info__find_unit(((const struct dwarf_program *)base)->info, address);
}

/* Add a unit, and those that it imports, to the ones whose declarations the function sees. */
static void make_visible(struct unit_cache *cache, struct unit *unit)
{
	struct die import;

	if (unit->visible_in == cache->generation || cache->visible.len == MAX_VISIBLE_UNITS)
		return;
	unit->visible_in = cache->generation;
	vec__push(&cache->visible, unit);
	for_each_outlined(import, unit, LIST_IMPORTS) {
		if (die__follow(&import, DW_AT_import, &import))
			make_visible(cache, unit_cache__unit_of(cache, &import));
	}
}

/* False for code built with -g1, which has functions and lines but no types. */
static bool sees_types(struct unit_cache *cache, const struct debug_function *function)
{
	vec__for_each(unit, &cache->visible) {
		if (unit__outline(*unit)->has_types)
			return true;
	}
	return function->locations.len || function->language == LANGUAGE_GO;
}

static enum failure enter(struct debug_reader *base, u64 address, struct debug_function *function)
{
	struct dwarf_reader *reader = dwarf_of(base);
	struct unit_cache *cache = &reader->cache;
	const struct symbol *symbol = object__find_function(cache->object, address);
	Dwarf_Off offset = debug_info__find_unit(cache->info, address);
	bool is_contradicted = false;
	struct addressed_die *found;
	struct unit *unit;
	struct die die;

	/* If a function has grown since, only its start is in a unit. */
	if (!offset && symbol && !symbol->is_label)
		offset = debug_info__find_unit(cache->info, symbol->address);
	if (offset != reader->current_unit && !base->keeps_types &&
	    cache->arena.total > MAX_CACHED_TYPE_BYTES) {
		unit_cache__clear(cache);
		u64map__clear(&reader->types);
		reader->void_type = NULL;
		base->nr_clearings++;
	}
	reader->current_unit = offset;
	reader->has_described = false;
	cache->visible.len = 0;
	cache->generation++;
	if (!offset)
		return FAILURE_NO_UNIT;
	unit = unit_cache__open(cache, offset, &function->error);
	if (!unit)
		return FAILURE_BAD_DEBUG_INFO;
	make_visible(cache, unit);
	if (function__is_folded(reader->catalog, cache, symbol))
		return FAILURE_FOLDED;
	found = unit__find_function(unit, address, &is_contradicted);
	if (!found)
		return is_contradicted ? FAILURE_STALE_DEBUG_INFO : FAILURE_NO_UNIT;
	die = found->die;
	dwarf_reader__read_function(reader, unit, &die, false, function);
	/* Under LTO, the function's declaration and types are in the unit of its source file. */
	die__go_to_origin(&die);
	make_visible(cache, unit_cache__unit_of(cache, &die));
	reader->has_described = sees_types(cache, function);
	if (reader->has_described)
		return FAILURE_NONE;
	return die__language(&unit->die) == DW_LANG_Mips_Assembler ? FAILURE_NO_UNIT :
								     FAILURE_NO_TYPES;
}

static void return_to(struct debug_reader *base, const struct debug_function *function)
{
	struct dwarf_reader *reader = dwarf_of(base);
	struct unit_cache *cache = &reader->cache;
	struct error ignored;
	struct unit *unit = NULL;
	struct die die;

	reader->current_unit = debug_info__find_unit(cache->info, function->entry);
	if (function->prototype && ((struct dwarf_type *)function->prototype)->die.addr &&
	    function->locations.len)
		unit = unit_cache__unit_of(cache, &((struct dwarf_type *)function->prototype)->die);
	else if (reader->current_unit)
		unit = unit_cache__open(cache, reader->current_unit, &ignored);
	cache->visible.len = 0;
	cache->generation++;
	if (unit)
		make_visible(cache, unit);
	if (unit && function->prototype) {
		die = ((struct dwarf_type *)function->prototype)->die;
		die__go_to_origin(&die);
		make_visible(cache, unit_cache__unit_of(cache, &die));
	}
	reader->has_described = function->prototype && sees_types(cache, function);
}

static int check(struct debug_reader *base, struct error *error)
{
	struct dwarf_reader *reader = dwarf_of(base);
	struct unit_cache *cache = &reader->cache;
	const char *damage;

	if (!reader->current_unit)
		return debug_info__check_units(cache->info, error);
	if (reader->has_described && !dwarf__has_failed())
		return 0;
	damage = u64map__get_pointer(&reader->damage, reader->current_unit);
	if (!damage && cache->visible.len) {
		damage = damage__find(unit__tables(cache->visible.items[0]), &cache->visible.items[0]->die) ?: "";
		u64map__set_pointer(&reader->damage, reader->current_unit, damage);
	}
	return damage && *damage ? debug_info__fail(cache->info, damage, error) : 0;
}

static bool is_in_unit(const struct debug_reader *base, u64 address)
{
	return debug_info__find_unit(dwarf_of(base)->cache.info, address) ==
	       dwarf_of(base)->current_unit;
}

static size_t callers(struct debug_reader *base, struct type *prototype, u64 *return_addresses,
		      size_t limit)
{
	struct unit *unit = dwarf_of(base)->cache.visible.items[0];
	struct die_multimap *sites = unit__map(unit, MAP_CALL_SITES);
	struct die callee = ((struct dwarf_type *)prototype)->die;
	struct attributes attributes;
	size_t count = 0;

	/* A call names the clone itself, or else the function that it was made from. */
	if (!u64map__get(&sites->first, (uintptr_t)callee.addr))
		die__follow(&callee, DW_AT_abstract_origin, &callee);
	for_each_linked_die(link, sites, (uintptr_t)callee.addr) {
		die__read(&link->die, &attributes);
		if (count < limit && unit_tables__return_address(unit__tables(unit), &attributes,
								 &return_addresses[count]))
			count++;
	}
	return count;
}

static void scopes(struct debug_reader *base, const struct debug_function *function,
		   struct source_scopes *found)
{
	if (function->prototype && die__has_code(&((struct dwarf_type *)function->prototype)->die))
		dwarf_reader__read_scopes(dwarf_of(base),
					  &((struct dwarf_type *)function->prototype)->die, found);
}

static struct addressed_die *find_in_any_unit(struct debug_reader *base, u64 address,
					      struct unit **unit)
{
	struct unit_cache *cache = &dwarf_of(base)->cache;
	Dwarf_Off offset = debug_info__find_unit(cache->info, address);
	struct error ignored;
	bool is_contradicted = false;

	*unit = offset ? unit_cache__open(cache, offset, &ignored) : NULL;

	if (!*unit || function__is_folded(dwarf_of(base)->catalog, cache,
					  object__find_function(cache->object, address)))
		return NULL;
	return unit__find_function(*unit, address, &is_contradicted);
}

static struct type *prototype_at(struct debug_reader *base, u64 address)
{
	struct unit *unit;
	struct addressed_die *found = find_in_any_unit(base, address, &unit);

	return found ? dwarf_reader__type(dwarf_of(base), &found->die) : NULL;
}

static bool parameters_at(struct debug_reader *base, u64 address, struct debug_function *function)
{
	struct unit *unit;
	struct addressed_die *found = find_in_any_unit(base, address, &unit);
	struct die die;

	if (!found)
		return false;
	die = found->die;
	dwarf_reader__read_function(dwarf_of(base), unit, &die, true, function);
	return true;
}

static struct type *find_visible(struct dwarf_reader *reader, enum unit_map which, const char *name)
{
	vec__for_each(unit, &reader->cache.visible) {
		struct die_multimap *map = which == MAP_PROTOTYPES ? unit__prototypes(*unit, name) :
								     unit__map(*unit, which);

		for_each_linked_die(link, map, hash__add_string(0, name))
			return dwarf_reader__type(reader, &link->die);
	}
	return NULL;
}

/* The name may come from a call's target, and if that code is folded it may be the wrong one. */
static struct type *prototype_named(struct debug_reader *base, const char *name)
{
	struct dwarf_reader *reader = dwarf_of(base);
	const struct symbol *shared =
		u64map__get_pointer(&reader->catalog->shared_names, hash__add_string(0, name));

	return function__is_folded(reader->catalog, &reader->cache, shared) ?
		       NULL :
		       find_visible(reader, MAP_PROTOTYPES, name);
}

static struct type *visible_struct(struct debug_reader *base, const char *name)
{
	return find_visible(dwarf_of(base), MAP_STRUCTS, name);
}

static struct type *struct_named(struct debug_reader *base, const char *name)
{
	return visible_struct(base, name) ?: dwarf_reader__definition(dwarf_of(base), name, false);
}

/* Describe the variable `die`, which is at `start`. False if it ends before `address`. */
static bool describe_global(struct dwarf_reader *reader, struct die *die, u64 start, u64 address,
			    struct global_variable *global)
{
	const struct symbol *symbol;
	struct attributes attributes;

	die__read_inherited(die, &attributes);
	global->address = start;
	global->name = attributes__string(&attributes, ATTR_NAME);
	global->type = type__complete(dwarf_reader__type_of(reader, &attributes));
	if (address - start < (u64)type__size(global->type))
		return true;
	/* Only the symbol knows how long an initialised flexible array is. */
	symbol = type__is_open_ended(global->type) ?
			 object__find_variable(reader->cache.object, address) :
			 NULL;
	return symbol && symbol->address == start;
}

static bool find_defined_global(struct dwarf_reader *reader, unsigned int parts, u64 address,
				bool is_thread_local, struct global_variable *global)
{
	struct unit *unit = unit__with(reader->cache.visible.items[0], parts);
	struct addressed_die *found = address_index__find(
		is_thread_local ? &unit->thread_locals : &unit->globals, address);

	return found && describe_global(reader, &found->die, found->low - found->piece_offset,
					address, global);
}

static struct type *global_named(struct debug_reader *base, const char *name)
{
	struct global_variable global;

	vec__for_each(unit, &dwarf_of(base)->cache.visible) {
		for_each_linked_die(link, unit__map(*unit, MAP_DECLARED_VARIABLES),
				    hash__add_string(0, name)) {
			describe_global(dwarf_of(base), &link->die, 0, 0, &global);
			if (global.type->bare->kind != TYPE_VOID)
				return global.type;
		}
	}
	return NULL;
}

static bool find_declared_global(struct dwarf_reader *reader, const struct symbol *symbol,
				 u64 address, struct global_variable *global)
{
	struct unit *unit = reader->cache.visible.items[0];

	*global = (struct global_variable){ symbol->address, symbol->name,
					    global_named(&reader->base, symbol->name) };
	if (global->type)
		return true;
	for_each_linked_die(link, unit__map(unit, MAP_DECLARED_SYMBOLS), (uintptr_t)symbol) {
		if (describe_global(reader, &link->die, symbol->address, address, global))
			return true;
	}
	return false;
}

/*
 * Looking in the catalog for what it lacks reads every unit, so rule out the symbols that no other
 * unit can describe. In C and C++ a dot marks one that the compiler made up, such as `CSWTCH.12`,
 * or made local; only under LTO can those belong to another unit.
 */
static bool may_be_described_elsewhere(const struct unit_cache *cache, const struct symbol *symbol)
{
	bool is_plain_unit =
		cache->visible.len == 1 && cache->visible.items[0]->language <= LANGUAGE_CXX;

	return !symbol->is_label && !symbol->is_import &&
	       !(is_plain_unit && strchr(symbol->name, '.'));
}

/* The places to look are tried from the cheapest to the most costly. */
static bool global_at(struct debug_reader *base, u64 address, bool is_thread_local,
		      struct global_variable *global)
{
	struct dwarf_reader *reader = dwarf_of(base);
	struct unit_cache *cache = &reader->cache;
	const struct symbol *symbol = is_thread_local ?
					      object__find_thread_local(cache->object, address) :
					      object__find_variable(cache->object, address);
	struct die die;

	if (!symbol)
		return false;
	if (cache->visible.len &&
	    (find_defined_global(reader, UNIT_VARIABLES, address, is_thread_local, global) ||
	     find_declared_global(reader, symbol, address, global) ||
	     find_defined_global(reader, UNIT_LOCAL_ENTRIES | UNIT_VARIABLES, address,
				 is_thread_local, global)))
		return true;
	return may_be_described_elsewhere(cache, symbol) &&
	       catalog__find(reader->catalog, cache,
			     is_thread_local ? CATALOG_THREAD_LOCALS : CATALOG_GLOBALS,
			     symbol->address, false, &die) &&
	       describe_global(reader, &die, symbol->address, address, global);
}

static void add_embeddings(struct die_multimap *holders, struct dwarf_type *inner,
			   struct embeddings *found)
{
	const void *previous = NULL;

	for_each_linked_die(link, holders, (uintptr_t)inner->die.addr) {
		struct type *outer = dwarf_reader__type(inner->reader, &link->die);

		/* A holder is listed once for each member of this type. */
		if (link->die.addr == previous)
			continue;
		previous = link->die.addr;
		for_each_member(member, outer) {
			if (type__whole(member->type->bare->length == 1 ?
						member->type->bare->target :
						member->type) == &inner->type)
				vec__push(found, (struct embedding){ outer, member->offset });
		}
	}
}

/* A base such as CPython's PyObject has hundreds of holders, and is asked about at most accesses.
 */
static void add_embeddings_in_unit(struct unit *unit, struct dwarf_type *inner,
				   struct embeddings *found)
{
	struct embeddings *known = u64map__get_pointer(&unit->embeddings, (uintptr_t)inner);
	size_t first = found->len;

	if (known) {
		vec__for_each(embedding, known)
			vec__push(found, *embedding);
		return;
	}
	add_embeddings(unit__map(unit, MAP_HOLDERS), inner, found);
	if (found->len == first)
		return;
	known = arena__new(&unit->cache->arena, struct embeddings);
	*known = (struct embeddings){ found->items + first, found->len - first, 0 };
	known->items = arena__copy_vec(&unit->cache->arena, known);
	u64map__set_pointer(&unit->embeddings, (uintptr_t)inner, known);
}

static void embeddings(struct debug_reader *base, struct type *inner, struct embeddings *found)
{
	struct unit_cache *cache = &dwarf_of(base)->cache;
	struct dwarf_type *self = (struct dwarf_type *)type__whole(inner);
	struct die_multimap *holders =
		self->die.addr ? unit_cache__type_unit_map(cache, &self->die, MAP_HOLDERS) : NULL;

	if (holders)
		add_embeddings(holders, self, found);
	vec__for_each(unit, &cache->visible)
		add_embeddings_in_unit(*unit, self, found);
}

static void headers(struct debug_reader *base, struct embeddings *found)
{
	vec__for_each(unit, &dwarf_of(base)->cache.visible) {
		vec__for_each(link, &unit__map(*unit, MAP_HEADERS)->links) {
			struct type *outer =
				type__members(dwarf_reader__type(dwarf_of(base), &link->die));

			if (outer->is_open_ended)
				vec__push(found,
					  (struct embedding){
						  outer,
						  outer->members[outer->nr_members - 1].offset });
		}
	}
}

static bool has_array(struct debug_reader *base, struct type *element)
{
	vec__for_each(unit, &dwarf_of(base)->cache.visible) {
		struct die array, target;

		for_each_outlined(array, *unit, LIST_ARRAYS) {
			if (die__follow(&array, DW_AT_type, &target) &&
			    die__go_to_bare_type(&target) &&
			    target.addr == ((struct dwarf_type *)element)->die.addr &&
			    dwarf_reader__type(dwarf_of(base), &array)->length != 1)
				return true;
		}
	}
	return false;
}

static const struct debuginfo_ops dwarf_ops = {
	.scopes = scopes,
	.parameters_at = parameters_at,
	.headers = headers,
	.has_array = has_array,
	.close = close_program,
	.reader = reader_of,
	.unit_of = unit_of,
	.enter = enter,
	.check = check,
	.is_in_unit = is_in_unit,
	.callers = callers,
	.prototype_at = prototype_at,
	.prototype_named = prototype_named,
	.global_at = global_at,
	.global_named = global_named,
	.visible_struct = visible_struct,
	.struct_named = struct_named,
	.embeddings = embeddings,
	.return_to = return_to,
	.declared_at = dwarf_reader__declared_at,
	.declarer = dwarf_reader__declarer,
	.package_file = dwarf_reader__package_file,
};

struct debug_program *debug_program__open(struct object *object, unsigned int nr_workers,
					  struct error *error)
{
	struct debug_info *info = debug_info__open(object, nr_workers, error);
	struct dwarf_program *program;

	if (!info)
		return NULL;
	program = xcalloc(1, sizeof(*program) + nr_workers * sizeof(program->readers[0]));
	*program = (struct dwarf_program){ { &dwarf_ops }, info, .nr_readers = nr_workers };
	catalog__init(&program->catalog, object);
	for (unsigned int i = 0; i < nr_workers; i++)
		program->readers[i] = (struct dwarf_reader){ .base.ops = &dwarf_ops,
							     .cache = { info, object, .worker = i },
							     .catalog = &program->catalog,
							     .type_source = &dwarf_type_source };
	return &program->base;
}
