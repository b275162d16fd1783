// SPDX-License-Identifier: GPL-2.0-only
/* The symbols of generated code, from the /tmp/perf-PID.map that its runtime writes. */
#include <ctype.h>
#include <unistd.h>

#include "lib/lines.h"
#include "util/object/internal.h"
#include "util/object/process.h"

#define HEX 16

/* The addresses from `start` up to the next span's. */
struct span {
	u64 start;
	const struct symbol *owner;
	size_t next_free; /* this span's index if it has no owner; else that of a later span */
};

/* "ADDRESS SIZE NAME" */
static void add_line(struct symbol_table *table, const char *line)
{
	struct symbol symbol = { .is_global = true };
	char *rest;

	symbol.address = strtoull(line, &rest, HEX);
	symbol.size = strtoull(rest, &rest, HEX);
	if (symbol.address + symbol.size <= symbol.address || !isblank((u8)*rest))
		return;
	symbol.name = symbol_table__keep_name(table, rest + strspn(rest, " \t"));
	vec__push(&table->lists[SYMBOL_FUNCTION], symbol);
}

static int compare_spans(const void *left, const void *right)
{
	const struct span *a = left, *b = right;

	return COMPARE(a->start, b->start);
}

/* The first span from `at` on that has no owner. The chain is shortened on the way. */
static size_t first_free(struct span *spans, size_t at)
{
	while (spans[at].next_free != at)
		at = spans[at].next_free = spans[spans[at].next_free].next_free;
	return at;
}

/*
 * A runtime that reuses memory appends a line, and cannot take the old one back. So each address
 * goes to the last line that covers it, and an older function keeps only what is left of it:
 *
 *	1000 100 old			1000 20 old
 *	1020  40 new	  becomes	1020 40 new
 *					1060 a0 old
 *
 * The addresses are cut into spans at every start and end. Then each line, the last first, takes
 * those of its spans that are still free.
 */
static void keep_newest(struct symbol_table *table)
{
	typeof(table->lists[0]) lines = table->lists[SYMBOL_FUNCTION], kept = { 0 };
	size_t count = 2 * lines.len;
	struct span *spans __autofree = xcalloc(count, sizeof(*spans));

	for (size_t i = 0; i < count; i++)
		spans[i].start = lines.items[i / 2].address + i % 2 * lines.items[i / 2].size;
	qsort(spans, count, sizeof(*spans), compare_spans);
	for (size_t i = 0; i < count; i++)
		spans[i].next_free = i + (i + 1 < count && spans[i + 1].start == spans[i].start);
	for (size_t i = lines.len; i--;) {
		const struct symbol *line = &lines.items[i];
		size_t at = sorted__floor(spans, count, start, line->address) - spans;

		while (spans[at = first_free(spans, at)].start < line->address + line->size) {
			spans[at].owner = line;
			spans[at].next_free++;
		}
	}
	for (size_t i = 0; i < count; i++) {
		struct symbol *last = kept.len ? vec__last(&kept) : NULL;

		if (!spans[i].owner)
			continue;
		if (!last || last->name != spans[i].owner->name) {
			last = vec__push(&kept, *spans[i].owner);
			last->address = spans[i].start;
		}
		last->size = spans[i + 1].start - last->address;
	}
	vec__deinit(&lines);
	table->lists[SYMBOL_FUNCTION] = kept;
}

void object__load_jit_map(struct object *object)
{
	char *inside __autofree =
		object->search.symfs[0] ? NULL : process__jit_map(&object->request);
	char *outside __autofree = xasprintf(
		"%s%s", object->search.symfs,
		object->symfs_is_flat ? strrchr(object->request.path, '/') : object->request.path);
	const char *path = inside && !access(inside, F_OK) ? inside : outside;
	struct error cause = { "" };
	struct line_reader lines = { .file = regular_file__fopen(path, &cause) };
	const char *lead = "; this file cannot be read: ";

	object->is_jit_map = true;
	if (lines.file) {
		for (const char *line; (line = line_reader__next(&lines));)
			add_line(&object->symbols, line);
		if (!line_reader__close(&lines, &cause))
			lead = "";
	} else if (access(path, F_OK)) {
		lead = "; for its symbols, have the runtime write this file";
		cause.message[0] = '\0';
	}
	object__set_problem(object, OBJECT_NO_DEBUG_INFO,
			    "code generated at run time has no debug info, so no types%s%s", lead,
			    cause.message);
	keep_newest(&object->symbols);
	symbol_table__finish(&object->symbols, SYMBOL_FUNCTION, NULL, NULL);
}

void object__load_ksymbol(struct object *object)
{
	/* Trampolines share a name and differ in size; each one's mapping says where it ends. */
	struct symbol function = { .size = UINT32_MAX, .name = object->shown_path };

	object->is_jit_map = true;
	vec__push(&object->symbols.lists[SYMBOL_FUNCTION], function);
	symbol_table__finish(&object->symbols, SYMBOL_FUNCTION, NULL, NULL);
	object__set_problem(
		object, OBJECT_NO_DEBUG_INFO,
		"the kernel made this code at run time, as from a BPF program, so it has no types");
}
