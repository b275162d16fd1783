// SPDX-License-Identifier: GPL-2.0-only
#include "util/dwarf/internal.h"

/* A reader forgets its types past this size, when it moves on to another unit. */
#define MAX_CACHED_BYTES (1u << 20)
#define MAX_VISIBLE_UNITS 4096

static void forget(struct dwarf_reader *reader)
{
	vec__for_each(unit, &reader->units)
		unit__deinit(*unit);
	reader->units.len = reader->visible.len = 0;
	reader->void_type = NULL;
	u64map__clear(&reader->units_by_cu);
	u64map__clear(&reader->types);
	arena__deinit(&reader->arena);
}

static void close_program(struct debug_program *base)
{
	struct dwarf_program *program = (struct dwarf_program *)base;

	for (unsigned int i = 0; i < program->nr_readers; i++) {
		struct dwarf_reader *reader = &program->readers[i];

		forget(reader);
		vec__deinit(&reader->units);
		vec__deinit(&reader->visible);
		u64map__deinit(&reader->units_by_cu);
		u64map__deinit(&reader->types);
		u64map__deinit(&reader->files_with_holders);
		die_multimap__deinit(&reader->holders_in_type_units);
	}
	catalog__deinit(&program->catalog);
	debug_info__close(program->info);
	free(program->readers);
	free(program);
}

static struct debug_reader *reader_of(struct debug_program *base, unsigned int worker)
{
	struct dwarf_program *program = (struct dwarf_program *)base;

	return &program->readers[worker].base;
}

static u64 unit_of(const struct debug_program *base, u64 address)
{
	const struct dwarf_program *program = (const struct dwarf_program *)base;
	Dwarf_Off unit;

	return debug_info__find_unit(program->info, address, &unit) ? unit : 0;
}

static struct unit *add_unit(struct dwarf_reader *reader, Dwarf_Die *skeleton, Dwarf_Die *full)
{
	struct unit *unit = arena__new(&reader->arena, struct unit);

	unit__init(unit, reader, skeleton, full);
	u64map__set_pointer(&reader->units_by_cu, (uintptr_t)full->cu, unit);
	vec__push(&reader->units, unit);
	return unit;
}

struct unit *dwarf_reader__unit_of(struct dwarf_reader *reader, Dwarf_Die *die)
{
	struct unit *unit = u64map__get_pointer(&reader->units_by_cu, (uintptr_t)die->cu);
	Dwarf_Die top = *die;

	if (unit)
		return unit;
	dwarf_diecu(die, &top, NULL, NULL);
	return add_unit(reader, &top, &top);
}

struct unit *dwarf_reader__open_unit(struct dwarf_reader *reader, Dwarf_Off offset,
				     struct error *error)
{
	Dwarf_Die skeleton, full;

	if (debug_info__open_unit(reader->program->info, reader->worker, offset, &skeleton, &full,
				  error))
		return NULL;
	return u64map__get_pointer(&reader->units_by_cu, (uintptr_t)full.cu) ?:
		       add_unit(reader, &skeleton, &full);
}

static void make_visible(struct dwarf_reader *reader, struct unit *unit)
{
	if (unit->visible_since == reader->generation || reader->visible.len == MAX_VISIBLE_UNITS)
		return;
	unit->visible_since = reader->generation;
	vec__push(&reader->visible, unit);
	for (size_t i = 0; i < unit__with(unit, UNIT_ENTRIES)->imports.len; i++)
		make_visible(reader, dwarf_reader__unit_of(reader, &unit->imports.items[i]));
}

static struct addressed_die *find_function(struct unit *unit, u64 address)
{
	return address_index__find(&unit__with(unit, UNIT_FUNCTIONS)->functions, address) ?:
		       address_index__find(
			       &unit__with(unit, UNIT_LOCAL_ENTRIES | UNIT_FUNCTIONS)->functions,
			       address);
}

static bool sees_types(struct dwarf_reader *reader, const struct debug_function *function)
{
	vec__for_each(unit, &reader->visible) {
		if ((*unit)->has_types)
			return true;
	}
	return function->locations.len || function->language == LANGUAGE_GO;
}

static enum failure enter(struct debug_reader *base, u64 address, struct debug_function *function)
{
	struct dwarf_reader *reader = (struct dwarf_reader *)base;
	Dwarf_Off offset = unit_of(&reader->program->base, address);
	struct addressed_die *found;
	struct unit *unit;
	Dwarf_Die die;

	if (offset != reader->entered_unit && reader->arena.total > MAX_CACHED_BYTES)
		forget(reader);
	reader->entered_unit = offset;
	reader->visible.len = 0;
	reader->generation++;
	if (!offset)
		return FAILURE_NO_UNIT;
	unit = dwarf_reader__open_unit(reader, offset, &function->error);
	if (!unit)
		return FAILURE_BAD_DEBUG_INFO;
	make_visible(reader, unit);
	found = find_function(unit, address);
	if (!found)
		return FAILURE_NO_UNIT;
	die = found->die;
	unit__read_function(unit, &die, function);
	die__go_to_origin(&die);
	make_visible(reader, dwarf_reader__unit_of(reader, &die));
	if (sees_types(reader, function))
		return FAILURE_NONE;
	return dwarf_srclang(&unit->die) == DW_LANG_Mips_Assembler ? FAILURE_NO_UNIT :
								     FAILURE_NO_TYPES;
}

static bool is_in_unit(const struct debug_reader *base, u64 address)
{
	const struct dwarf_reader *reader = (const struct dwarf_reader *)base;

	return unit_of(&reader->program->base, address) == reader->entered_unit;
}

static size_t callers(struct debug_reader *base, struct type *prototype, u64 *return_addresses,
		      size_t limit)
{
	struct dwarf_reader *reader = (struct dwarf_reader *)base;
	struct die_multimap *sites =
		&unit__with(reader->visible.items[0], UNIT_CALL_SITES)->call_sites_by_callee;
	Dwarf_Die callee = ((struct dwarf_type *)prototype)->die;
	struct attributes attributes;
	size_t count = 0;

	/* A call names the clone itself, or else the function that it was made from. */
	if (!u64map__get(&sites->first, (uintptr_t)callee.addr))
		die__follow(&callee, DW_AT_abstract_origin, &callee);
	for_each_linked_die(link, sites, (uintptr_t)callee.addr) {
		die__read(&link->die, &attributes);
		if (count < limit &&
		    attributes__return_address(&attributes, &return_addresses[count]))
			count++;
	}
	return count;
}

static struct type *prototype_at(struct debug_reader *base, u64 address)
{
	struct dwarf_reader *reader = (struct dwarf_reader *)base;
	Dwarf_Off offset = unit_of(&reader->program->base, address);
	struct error ignored;
	struct unit *unit = offset ? dwarf_reader__open_unit(reader, offset, &ignored) : NULL;
	struct addressed_die *found = unit ? find_function(unit, address) : NULL;

	return found ? dwarf_reader__type(reader, &found->die) : NULL;
}

static struct type *prototype_named(struct debug_reader *base, const char *name)
{
	struct dwarf_reader *reader = (struct dwarf_reader *)base;

	vec__for_each(unit, &reader->visible) {
		for_each_linked_die(link, &unit__with(*unit, UNIT_PROTOTYPES)->prototypes_by_name,
				    hash__add_string(0, name))
			return dwarf_reader__type(reader, &link->die);
	}
	return NULL;
}

static bool follow_definition(struct dwarf_reader *reader, const struct definition *definition,
			      Dwarf_Die *die)
{
	struct error ignored;
	struct unit *unit;

	if (definition->unit == IN_TYPES_SECTION)
		return dwarf_offdie_types(dwarf_reader__handle(reader), definition->die, die);
	unit = dwarf_reader__open_unit(reader, definition->unit, &ignored);
	return unit && dwarf_offdie(dwarf_cu_getdwarf(unit->die.cu), definition->die, die);
}

static bool describe_global(struct dwarf_reader *reader, Dwarf_Die *die, u64 start, u64 address,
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
			 object__find_variable(reader->object, address) :
			 NULL;
	return symbol && symbol->address == start;
}

static bool find_defined_global(struct unit *unit, unsigned int parts, u64 address,
				bool is_thread_local, struct global_variable *global)
{
	struct addressed_die *found;

	unit__with(unit, parts);
	found = address_index__find(is_thread_local ? &unit->thread_locals : &unit->globals,
				    address);
	return found && describe_global(unit->reader, &found->die, found->low - found->piece_offset,
					address, global);
}

static struct type *global_named(struct debug_reader *base, const char *name)
{
	struct dwarf_reader *reader = (struct dwarf_reader *)base;
	struct global_variable global;

	vec__for_each(unit, &reader->visible) {
		for_each_linked_die(link, &unit__with(*unit, UNIT_VARIABLES)->variables_by_name,
				    hash__add_string(0, name)) {
			describe_global(reader, &link->die, 0, 0, &global);
			if (global.type->bare->kind != TYPE_VOID)
				return global.type;
		}
	}
	return NULL;
}

static bool find_declared_global(struct dwarf_reader *reader, const struct symbol *symbol,
				 u64 address, struct global_variable *global)
{
	struct unit *unit = reader->visible.items[0];

	*global = (struct global_variable){ symbol->address, symbol->name,
					    global_named(&reader->base, symbol->name) };
	if (global->type)
		return true;
	unit__with(unit, UNIT_VARIABLES | UNIT_DECLARED_SYMBOLS);
	for_each_linked_die(link, &unit->variables_by_symbol, (uintptr_t)symbol) {
		if (describe_global(reader, &link->die, symbol->address, address, global))
			return true;
	}
	return false;
}

/* A search that fails reads every unit, so it is not made for a symbol that none can describe. */
static bool may_be_described_elsewhere(const struct unit *unit, const struct symbol *symbol)
{
	bool is_plain_unit =
		unit && unit->reader->visible.len == 1 && unit->language <= LANGUAGE_CXX;

	/* A dot marks what the compiler made up, or made local. */
	return !symbol->is_label && !symbol->is_import &&
	       !(is_plain_unit && strchr(symbol->name, '.'));
}

/* From the cheapest place to look to the dearest. */
static bool global_at(struct debug_reader *base, u64 address, bool is_thread_local,
		      struct global_variable *global)
{
	struct dwarf_reader *reader = (struct dwarf_reader *)base;
	const struct symbol *symbol = is_thread_local ?
					      object__find_thread_local(reader->object, address) :
					      object__find_variable(reader->object, address);
	struct catalog *catalog = &reader->program->catalog;
	struct unit *unit = reader->visible.len ? reader->visible.items[0] : NULL;
	struct definition definition;
	Dwarf_Die die;

	if (!symbol)
		return false;
	if (unit && (find_defined_global(unit, UNIT_VARIABLES, address, is_thread_local, global) ||
		     find_declared_global(reader, symbol, address, global) ||
		     find_defined_global(unit, UNIT_LOCAL_ENTRIES | UNIT_VARIABLES, address,
					 is_thread_local, global)))
		return true;
	return may_be_described_elsewhere(unit, symbol) &&
	       catalog__find(reader, is_thread_local ? &catalog->thread_locals : &catalog->globals,
			     symbol->address, false, &definition) &&
	       follow_definition(reader, &definition, &die) &&
	       describe_global(reader, &die, symbol->address, address, global);
}

struct type *dwarf_reader__definition(struct dwarf_reader *reader, const char *name, bool is_unique)
{
	struct definition definition;
	Dwarf_Die die;

	if (!catalog__find(reader, &reader->program->catalog.structs, hash__add_string(0, name),
			   !is_unique, &definition) ||
	    (!is_unique && definition.is_ambiguous) ||
	    !follow_definition(reader, &definition, &die))
		return NULL;
	return dwarf_reader__type(reader, &die);
}

static struct type *visible_struct(struct debug_reader *base, const char *name)
{
	struct dwarf_reader *reader = (struct dwarf_reader *)base;

	vec__for_each(unit, &reader->visible) {
		for_each_linked_die(link, &unit__with(*unit, UNIT_STRUCTS)->structs_by_name,
				    hash__add_string(0, name))
			return dwarf_reader__type(reader, &link->die);
	}
	return NULL;
}

static struct type *struct_named(struct debug_reader *base, const char *name)
{
	struct dwarf_reader *reader = (struct dwarf_reader *)base;

	return visible_struct(base, name) ?: dwarf_reader__definition(reader, name, true);
}

static void add_embeddings(struct type *outer, struct type *inner, struct embeddings *found)
{
	for_each_member(member, outer) {
		if (member->type->bare == inner)
			vec__push(found, (struct embedding){ outer, member->offset });
	}
}

static void add_indexed_embeddings(struct dwarf_reader *reader, struct die_multimap *holders,
				   struct dwarf_type *inner, struct embeddings *found)
{
	const void *previous = NULL;

	for_each_linked_die(link, holders, (uintptr_t)inner->die.addr) {
		if (link->die.addr != previous)
			add_embeddings(dwarf_reader__type(reader, &link->die), &inner->type, found);
		previous = link->die.addr;
	}
}

static void embeddings(struct debug_reader *base, struct type *inner, struct embeddings *found)
{
	struct dwarf_reader *reader = (struct dwarf_reader *)base;
	struct dwarf_type *self = (struct dwarf_type *)inner->bare;

	if (dwarf_tag(&dwarf_reader__unit_of(reader, &self->die)->die) == DW_TAG_type_unit) {
		dwarf_reader__index_type_units(reader, dwarf_cu_getdwarf(self->die.cu));
		add_indexed_embeddings(reader, &reader->holders_in_type_units, self, found);
	}
	vec__for_each(unit, &reader->visible)
		add_indexed_embeddings(reader,
				       &unit__with(*unit, UNIT_HOLDERS)->holders_by_member_type,
				       self, found);
}

static const struct debuginfo_ops dwarf_ops = {
	.close = close_program,
	.reader = reader_of,
	.unit_of = unit_of,
	.enter = enter,
	.is_in_unit = is_in_unit,
	.callers = callers,
	.prototype_at = prototype_at,
	.prototype_named = prototype_named,
	.global_at = global_at,
	.global_named = global_named,
	.visible_struct = visible_struct,
	.struct_named = struct_named,
	.embeddings = embeddings,
};

struct debug_program *dwarf_program__open(struct object *object, unsigned int nr_workers,
					  struct error *error)
{
	struct debug_info *info = debug_info__open(object, nr_workers, error);
	struct dwarf_program *program;

	if (!info)
		return NULL;
	program = xcalloc(1, sizeof(*program));
	program->base.ops = &dwarf_ops;
	program->info = info;
	program->nr_readers = nr_workers;
	program->readers = xcalloc(nr_workers, sizeof(*program->readers));
	for (unsigned int i = 0; i < nr_workers; i++)
		program->readers[i] = (struct dwarf_reader){ .base.ops = &dwarf_ops,
							     .program = program,
							     .object = object,
							     .arch = object__traits(object)->arch,
							     .worker = i };
	catalog__init(&program->catalog);
	return &program->base;
}
