// SPDX-License-Identifier: GPL-2.0-only
#include "util/view/code-view.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "lib/printable.h"
#include "util/dwarf/symbol-names.h"

/* How many unshown lines may come along with one that has code: its comment, or a signature. */
#define MAX_CONTEXT_LINES 5

struct code_insn *code_view__find(const struct code_view *view, u64 address)
{
	struct code_insn *insn =
		sorted__floor(view->insns.items, view->insns.len, address, address);

	return insn && address - insn->address < insn->length ? insn : NULL;
}

static const char *name_symbol(const struct code_view *view, const struct symbol *symbol)
{
	return view->keeps_mangled ? symbol->name : symbol__display_name(view->object, symbol);
}

static const char *name_address(struct code_view *view, u64 address)
{
	const struct symbol *symbol = object__find_function(view->object, address) ?:
					      object__find_variable(view->object, address);
	struct slot_value slot;
	const char *name;

	if (!symbol) {
		if (object__read_slot(view->object, address, &slot) && slot.kind == SLOT_IMPORT)
			return arena__printf(&view->arena, "%s@got", slot.name);
		return NULL;
	}
	name = name_symbol(view, symbol);
	if (address == symbol->address)
		return name;
	return arena__printf(&view->arena, "%s+%#" PRIx64, name, address - symbol->address);
}

static enum code_arrow classify(const struct insn *insn, const struct symbol *function)
{
	if (insn->class == INSN_RETURN)
		return ARROW_RETURN;
	if (insn->class == INSN_CALL)
		return ARROW_OUT;
	if (insn->class != INSN_JUMP)
		return ARROW_NONE;
	if (insn->flags & INSN_INDIRECT)
		return ARROW_DOWN;
	if (insn->target - function->address >= function->size)
		return ARROW_OUT;
	return insn->target > insn->address ? ARROW_DOWN : ARROW_UP;
}

/* A page address, as arm64's adrp makes, would be named after whatever happens to be there. */
static u64 pc_relative_address(const struct insn *insn, const struct arch *arch)
{
	if (insn->nr_mems && insn->mems[0].base == REG_PC)
		return insn->mems[0].displacement;
	if (insn->nr_ops && insn->ops[0].kind == OP_ADDRESS &&
	    (!arch->page_mask || (insn->ops[0].imm & arch->page_mask)))
		return insn->ops[0].imm;
	return 0;
}

static void add_insn(struct code_view *view, const struct insn *insn, const u8 *bytes,
		     const struct insn_text_style *style)
{
	const struct arch *arch = object__traits(view->object)->arch;
	struct code_insn added = {
		.address = insn->address,
		.bytes = bytes,
		.length = insn->length,
		.text = insn__text(insn, arch, bytes, style, &view->strings),
		.is_nop = insn->class == INSN_NOP,
		.arrow = classify(insn, view->symbol),
		.has_target = insn__has_direct_target(insn),
	};

	added.target = added.has_target ? insn->target : pc_relative_address(insn, arch);
	if (added.target)
		added.target_name = name_address(view, added.target);
	vec__push(&view->insns, added);
}

int code_view__check(struct object *object, const struct symbol *symbol, struct error *error)
{
	struct arena arena __cleanup(arena__deinit) = { 0 };
	const char *path = printable(&arena, object__path(object)), *message;
	size_t size;

	function_bytes(object, symbol, &size);
	if (!size && object__problem(object, &message))
		return error__set(error, "%s", message);
	if (!size)
		return error__set(error, "%s has the function's name but not its code", path);
	if (!object__traits(object)->arch)
		return error__set(error, "%s is not for x86-64, arm64 or powerpc64; use objdump -d",
				  path);
	if (size > CODE_VIEW_MAX_SIZE)
		return error__set(error,
				  "it has %zu bytes of code and the limit is %d; use objdump -d",
				  size, CODE_VIEW_MAX_SIZE);
	return 0;
}

static void disassemble(struct code_view *view, const struct insn_text_style *style)
{
	const struct arch *arch = object__traits(view->object)->arch;
	size_t size;
	const u8 *bytes = function_bytes(view->object, view->symbol, &size);
	struct insn insn;

	for (size_t at = 0; at < size; at += insn.length) {
		arch->decode(arch, bytes + at, size - at, view->symbol->address + at, &insn);
		add_insn(view, &insn, bytes + at, style);
	}
}

static void count_jumps(struct code_view *view)
{
	vec__for_each(insn, &view->insns) {
		struct code_insn *target;

		if (!insn->has_target || insn->arrow == ARROW_OUT)
			continue;
		target = code_view__find(view, insn->target);
		if (target)
			target->nr_jumps_here++;
	}
}

static struct sample_counts *new_counts(struct code_view *view)
{
	return arena__array(&view->arena, struct sample_counts, view->code->events.len);
}

static void add_counts(struct code_view *view, struct sample_counts **counts,
		       const struct profile_entry *entry)
{
	if (!*counts)
		*counts = new_counts(view);
	sample_counts__add(&(*counts)[code_profile__column(view->code, entry)], &entry->counts);
}

static void add_samples(struct code_view *view, const struct sampled_function *function)
{
	vec__for_each(each, &function->entries) {
		const struct profile_entry *entry = *each;
		const struct typed_access *access = entry->access;
		struct code_insn *sampled = code_view__find(view, entry->code->address);
		struct code_insn *charged =
			access && access->mem_flags ? code_view__find(view, access->address) : NULL;

		add_counts(view, &view->counts, entry);
		if (sampled)
			add_counts(view, &sampled->counts, entry);
		if (charged) {
			add_counts(view, &charged->charged, entry);
			view->has_skid |= charged != sampled;
		}
	}
}

static void add_types(struct code_view *view)
{
	struct object_address start = { view->object, view->symbol->address };
	struct function_accesses accesses =
		type_engine__function(view->code->profile->engine, start);

	for (size_t i = 0; i < accesses.len; i++) {
		struct code_insn *insn = code_view__find(view, accesses.items[i].address);

		if (insn)
			insn->access = &accesses.items[i];
	}
}

static bool is_same_line(const struct source_line *a, const struct source_line *b)
{
	return a->number == b->number && a->path == b->path;
}

static u64 line_key(const char *path, unsigned int number)
{
	return hash__add(hash__add(0, (uintptr_t)path), number);
}

static void add_locations(struct code_view *view)
{
	struct source_line line;

	vec__for_each(insn, &view->insns) {
		if (source_lines__find(&view->code->profile->lines, view->object, insn->address,
				       &line))
			insn->location = line;
	}
}

static bool ends_definition(const char *line)
{
	return *line == '}' || *line == '#' ||
	       (isalpha((u8)*line) && line[strlen(line) - 1] == ';');
}

/*
 * The first of the lines to show for a location: those just before it come along, unless they are
 * `placed` elsewhere or belong to another definition.
 */
static unsigned int first_context_line(const struct source_file *file,
				       const struct source_line *location,
				       const struct u64map *placed)
{
	unsigned int first = location->number;

	while (first > 1 && location->number - first < MAX_CONTEXT_LINES &&
	       !ends_definition(file->lines.items[first - 2]) &&
	       !u64map__get(placed, line_key(location->path, first - 1)))
		first--;
	return first;
}

static void add_source(struct code_view *view, struct code_insn *insn, struct source_files *files,
		       struct u64map *placed)
{
	const struct source_file *file =
		source_files__open(files, view->object, insn->location.path);
	unsigned int last = insn->location.number, first;

	if (last > file->lines.len)
		return;
	first = first_context_line(file, &insn->location, placed);
	insn->sources = arena__array(&view->arena, struct code_source, last - first + 1);
	for (unsigned int number = first; number <= last; number++) {
		const char *text = source_file__line(file, number, &view->arena);

		if (text[strspn(text, " ")])
			insn->sources[insn->nr_sources++] = (struct code_source){ text, number };
		u64map__set(placed, line_key(insn->location.path, number), true);
	}
}

static void add_sources(struct code_view *view, struct source_files *files)
{
	struct u64map placed __cleanup(u64map__deinit) = { 0 };
	struct code_insn *previous = view->insns.items;

	/* The first instruction goes first, so that nothing keeps it from the signature. */
	if (previous->location.number)
		add_source(view, previous, files, &placed);
	vec__for_each(insn, &view->insns)
		u64map__set(&placed, line_key(insn->location.path, insn->location.number), true);
	vec__for_each(insn, &view->insns) {
		if (insn->location.number && !is_same_line(&insn->location, &previous->location)) {
			add_source(view, insn, files, &placed);
			previous = insn;
		}
	}
}

struct code_view *code_view__create(const struct code_profile *code, struct code_reader *reader,
				    struct object *object, const struct symbol *symbol,
				    unsigned int parts, struct error *error)
{
	const struct sampled_function *sampled = code_profile__find(code, symbol);
	struct code_view *view;

	if (code_view__check(object, symbol, error))
		return NULL;
	view = xcalloc(1, sizeof(*view));
	view->code = code;
	view->object = object;
	view->symbol = symbol;
	view->keeps_mangled = reader->keeps_mangled;
	view->name = name_symbol(view, symbol);
	view->counts = new_counts(view);
	disassemble(view, &reader->style);
	count_jumps(view);
	if (sampled)
		add_samples(view, sampled);
	if (parts & CODE_VIEW_TYPES)
		add_types(view);
	if (parts & (CODE_VIEW_LOCATIONS | CODE_VIEW_SOURCE))
		add_locations(view);
	if (parts & CODE_VIEW_SOURCE)
		add_sources(view, &reader->files);
	return view;
}

void code_view__destroy(struct code_view *view)
{
	if (!view)
		return;
	vec__deinit(&view->insns);
	strpool__deinit(&view->strings);
	arena__deinit(&view->arena);
	free(view);
}

double code_view__percent(const struct code_view *view, const struct sample_counts *counts,
			  size_t event, struct percent_type type)
{
	const struct sample_counts *whole = type.is_global ?
						    &view->code->events.items[event]->unfiltered :
						    &view->counts[event];

	if (!counts)
		return 0;
	return type.by_hits ? percent_of(counts[event].samples, whole->samples) :
			      percent_of(counts[event].period, whole->period);
}

double code_view__heat(const struct code_view *view, const struct sample_counts *counts,
		       struct percent_type type)
{
	double largest = 0;

	for (size_t i = 0; i < view->code->events.len; i++) {
		double percent = code_view__percent(view, counts, i, type);

		largest = MAX(largest, percent);
	}
	return largest;
}

static int compare_hot_lines(const void *left, const void *right, void *view)
{
	size_t event = ((const struct code_view *)view)->code->leading_event;
	const struct code_hot_line *a = left, *b = right;

	return COMPARE(b->counts[event].period, a->counts[event].period) ?:
		       COMPARE(a->first->address, b->first->address);
}

struct hot_line_key {
	const struct code_hot_lines *lines;
	const struct source_line *location;
};

static bool is_hot_line(const void *wanted, u32 id)
{
	const struct hot_line_key *key = wanted;

	return is_same_line(&key->lines->items[id].first->location, key->location);
}

struct code_hot_lines code_view__hot_lines(struct code_view *view)
{
	struct hash_index index __cleanup(hash_index__deinit) = { 0 };
	struct code_hot_lines lines = {
		.items = arena__array(&view->arena, struct code_hot_line, view->insns.len),
	};

	vec__for_each(insn, &view->insns) {
		struct hot_line_key key = { &lines, &insn->location };
		u64 hash = line_key(insn->location.path, insn->location.number);
		u32 id;

		if (!insn->counts)
			continue;
		id = hash_index__find(&index, hash, is_hot_line, &key);
		if (id == HASH_INDEX_NONE) {
			id = lines.len++;
			lines.items[id] = (struct code_hot_line){ insn, new_counts(view) };
			if (insn->location.number)
				hash_index__add(&index, hash, id);
		}
		for (size_t i = 0; i < view->code->events.len; i++)
			sample_counts__add(&lines.items[id].counts[i], &insn->counts[i]);
	}
	qsort_r(lines.items, lines.len, sizeof(*lines.items), compare_hot_lines, view);
	return lines;
}
