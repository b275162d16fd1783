// SPDX-License-Identifier: GPL-2.0-only
#include "util/object/symbols.h"

#include <string.h>

#include "lib/printable.h"
#include "lib/sort.h"

/* Code fills only a part of the span of its symbols, and each that is tried is a cache miss. */
#define BUCKETS_PER_SYMBOL 4

void symbol_table__deinit(struct symbol_table *table)
{
	for (int kind = 0; kind < NR_SYMBOL_KINDS; kind++) {
		vec__deinit(&table->lists[kind]);
		vec__deinit(&table->buckets[kind].starts);
	}
	arena__deinit(&table->names);
	hash_index__deinit(&table->by_name);
	memset(table, 0, sizeof(*table));
}

const char *symbol_table__keep_name(struct symbol_table *table, const char *name)
{
	return printable(&table->names, arena__strdup(&table->names, name));
}

const char *symbol_table__clean_name(struct symbol_table *table, const char *name)
{
	const char *version = strchr(name, '@');

	if (version && version != name)
		name = arena__printf(&table->names, "%.*s", (int)(version - name), name);
	return printable(&table->names, name);
}

/* Of two names for one address, the one to show sorts first. The order is upstream perf's. */
static int compare_aliases(const struct symbol *a, const struct symbol *b)
{
	int order = COMPARE(!a->size, !b->size);

	order = order ?: COMPARE(a->is_label, b->is_label);
	order = order ?: COMPARE(a->is_weak, b->is_weak);
	order = order ?: COMPARE(b->is_global, a->is_global);
	order = order ?: COMPARE(strspn(a->name, "_"), strspn(b->name, "_"));
	return order ?: COMPARE(strlen(b->name), strlen(a->name));
}

/*
 * Keep one symbol for each address; its aliases become marks. So does a label with no size inside
 * another symbol, such as a loop's head in assembly. The exception is a global label inside another
 * label: that is a routine of its own, as each of the kernel's retpolines is within their table.
 */
static void thin_out(struct symbol_table *table, enum symbol_kind kind)
{
	struct symbol *symbols = table->lists[kind].items;
	size_t len = table->lists[kind].len, kept = 0;
	u64 covered_to = 0, typed_to = 0;

	for (size_t next = 0; next < len;) {
		struct symbol best = symbols[next++];
		u64 size = best.size;

		for (; next < len && symbols[next].address == best.address; next++) {
			bool is_better = compare_aliases(&symbols[next], &best) < 0;

			size = MAX(size, symbols[next].size);
			vec__push(&table->lists[SYMBOL_MARK], is_better ? best : symbols[next]);
			if (is_better)
				best = symbols[next];
		}
		best.size = MIN(size, UINT64_MAX - best.address);
		if (!best.size && best.address < (best.is_global ? typed_to : covered_to))
			vec__push(&table->lists[SYMBOL_MARK], best);
		else
			symbols[kept++] = best;
		covered_to = MAX(covered_to, best.address + best.size);
		if (!best.is_label)
			typed_to = MAX(typed_to, best.address + best.size);
	}
	table->lists[kind].len = kept;
}

void symbol_table__index_addresses(struct symbol_table *table, enum symbol_kind kind)
{
	const struct symbol *symbols = table->lists[kind].items;
	struct symbol_buckets *buckets = &table->buckets[kind];
	size_t len = table->lists[kind].len;

	buckets->starts.len = buckets->shift = 0;
	if (len < 2 || kind == SYMBOL_MARK)
		return;
	buckets->low = symbols[0].address;
	while ((symbols[len - 1].address - buckets->low) >> buckets->shift >=
	       BUCKETS_PER_SYMBOL * len)
		buckets->shift++;
	for (size_t i = 0; i < len; i++) {
		u64 bucket = (symbols[i].address - buckets->low) >> buckets->shift;

		while (buckets->starts.len <= MIN(bucket, BUCKETS_PER_SYMBOL * len))
			vec__push(&buckets->starts, i);
	}
	vec__push(&buckets->starts, len);
}

void symbol_table__finish(struct symbol_table *table, enum symbol_kind kind,
			  u64 (*limit)(const void *context, u64 address), const void *context)
{
	if (!table->lists[kind].len)
		return;
	vec__sort_by(&table->lists[kind], address);
	thin_out(table, kind);
	symbol_table__index_addresses(table, kind);
	vec__for_each(symbol, &table->lists[kind]) {
		u64 end;

		if (symbol->size || !limit)
			continue;
		end = MAX(limit(context, symbol->address), symbol->address);
		if (symbol != vec__last(&table->lists[kind]))
			end = MIN(end, symbol[1].address);
		symbol->size = end - symbol->address;
	}
}

const struct symbol *symbol_table__find(const struct symbol_table *table, enum symbol_kind kind,
					u64 address)
{
	const struct symbol *symbols = table->lists[kind].items;
	const struct symbol_buckets *buckets = &table->buckets[kind];
	u64 bucket = (address - buckets->low) >> buckets->shift;
	size_t below = 0, end = table->lists[kind].len;

	if (!end)
		return NULL;
	if (buckets->starts.len && bucket < buckets->starts.len - 1 && address >= buckets->low) {
		below = buckets->starts.items[bucket];
		end = buckets->starts.items[bucket + 1];
	}
	below += sorted__count_up_to(symbols + below, end - below, sizeof(*symbols),
				     offsetof(struct symbol, address), address);
	for (size_t back = 1; back <= MIN(below, MAX_NESTED_SYMBOLS); back++)
		if (address - symbols[below - back].address < symbols[below - back].size)
			return &symbols[below - back];
	return NULL;
}

/* Ids count through the lists in turn. NULL after the last. */
static const struct symbol *symbol_of_id(const struct symbol_table *table, size_t id)
{
	for (int kind = 0; kind < NR_SYMBOL_KINDS; id -= table->lists[kind++].len)
		if (id < table->lists[kind].len)
			return &table->lists[kind].items[id];
	return NULL;
}

struct wanted_name {
	const struct symbol_table *table;
	const char *name;
};

static bool has_name(const void *context, u32 id)
{
	const struct wanted_name *wanted = context;

	return !strcmp(symbol_of_id(wanted->table, id)->name, wanted->name);
}

static u32 id_of_name(const struct symbol_table *table, const char *name, u64 hash)
{
	return hash_index__find(&table->by_name, hash, has_name,
				&(struct wanted_name){ table, name });
}

static void index_names(struct symbol_table *table, bool globals)
{
	const struct symbol *symbol;

	for (u32 id = 0; (symbol = symbol_of_id(table, id)); id++) {
		u64 hash;

		if (symbol->is_global != globals)
			continue;
		hash = hash__add_string(0, symbol->name);
		if (id_of_name(table, symbol->name, hash) == HASH_INDEX_NONE)
			hash_index__add(&table->by_name, hash, id);
	}
}

void symbol_table__index_names(struct symbol_table *table)
{
	if (table->by_name.len)
		return;
	index_names(table, true);
	index_names(table, false);
}

const struct symbol *symbol_table__find_named(const struct symbol_table *table, const char *name)
{
	const struct symbol *local = NULL;

	if (table->by_name.len)
		return symbol_of_id(table, id_of_name(table, name, hash__add_string(0, name)));
	for (int kind = 0; kind < NR_SYMBOL_KINDS; kind++) {
		vec__for_each(symbol, &table->lists[kind]) {
			if (symbol->name[0] != name[0] || strcmp(symbol->name, name) != 0)
				continue;
			if (symbol->is_global)
				return symbol;
			local = local ?: symbol;
		}
	}
	return local;
}
