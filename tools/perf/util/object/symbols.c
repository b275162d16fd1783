// SPDX-License-Identifier: GPL-2.0-only
#include "util/object/symbols.h"

#include <string.h>

#include "lib/printable.h"

void symbol_table__deinit(struct symbol_table *table)
{
	for (int kind = 0; kind < NR_SYMBOL_KINDS; kind++)
		vec__deinit(&table->lists[kind]);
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

/* A radix sort: qsort() would take most of the time of a small report on a kernel. */
static void sort_by_address(struct symbol *symbols, size_t len)
{
	enum {
		DIGIT_BITS = 11,
		NR_DIGITS = 1 << DIGIT_BITS
	};
	struct symbol *spare __autofree = xreallocarray(NULL, len, sizeof(*spare));
	struct symbol *from = symbols, *to = spare;
	u64 varying = 0;

	for (size_t i = 0; i < len; i++)
		varying |= symbols[i].address ^ symbols[0].address;
	while (varying) {
		int shift = __builtin_ctzll(varying);
		size_t starts[NR_DIGITS + 1] = { 0 };
		struct symbol *sorted = to;

		for (size_t i = 0; i < len; i++)
			starts[(from[i].address >> shift) % NR_DIGITS + 1]++;
		for (size_t digit = 1; digit < NR_DIGITS; digit++)
			starts[digit] += starts[digit - 1];
		for (size_t i = 0; i < len; i++)
			to[starts[(from[i].address >> shift) % NR_DIGITS]++] = from[i];
		to = from;
		from = sorted;
		varying &= ~((u64)(NR_DIGITS - 1) << shift);
	}
	if (from != symbols)
		memcpy(symbols, from, len * sizeof(*symbols));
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

void symbol_table__finish(struct symbol_table *table, enum symbol_kind kind,
			  u64 (*limit)(const void *context, u64 address), const void *context)
{
	if (!table->lists[kind].len)
		return;
	sort_by_address(table->lists[kind].items, table->lists[kind].len);
	thin_out(table, kind);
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
	size_t below = sorted__count_up_to(symbols, table->lists[kind].len, sizeof(*symbols),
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
