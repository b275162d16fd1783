/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * An object's symbols, by address and by name. Add them all, finish the table, then look them up.
 * A zeroed table is an empty one.
 */
#ifndef UTIL_OBJECT_SYMBOLS_H
#define UTIL_OBJECT_SYMBOLS_H

#include "lib/arena.h"
#include "lib/hash.h"
#include "lib/vec.h"
#include "util/limits.h"
#include "util/object/object.h"

enum symbol_kind {
	SYMBOL_FUNCTION,
	SYMBOL_VARIABLE,
	SYMBOL_THREAD_LOCAL,
	SYMBOL_STUB,
	/* A mark is found only by name: aliases that were not chosen, and labels that cover
	 * nothing. */
	SYMBOL_MARK,
	NR_SYMBOL_KINDS,
};

/* Where to start a search of a list. The addresses from `low` on are cut into equal buckets. */
struct symbol_buckets {
	u64 low;
	u8 shift;	 /* from a distance to its bucket */
	VEC(u32) starts; /* how many symbols lie before each, and before the end of the last */
};

struct symbol_table {
	VEC(struct symbol) lists[NR_SYMBOL_KINDS];
	struct symbol_buckets buckets[NR_SYMBOL_KINDS];
	struct arena names;
	struct hash_index by_name;
};

/* Frees its lists and names, and leaves it empty. */
void symbol_table__deinit(struct symbol_table *table);

/* A printable copy of `name`, which the table owns. */
const char *symbol_table__keep_name(struct symbol_table *table, const char *name);
/* `name`, without a version and made printable. It may still point into `name`. */
const char *symbol_table__clean_name(struct symbol_table *table, const char *name);

/*
 * Sort one kind and choose among its aliases. A symbol of size 0 becomes a mark if it lies within
 * another; otherwise it reaches to the next, but not past `limit(context, its address)`.
 */
void symbol_table__finish(struct symbol_table *table, enum symbol_kind kind,
			  u64 (*limit)(const void *context, u64 address), const void *context);

/* A step of symbol_table__finish(), to be taken again if symbols are moved. */
void symbol_table__index_addresses(struct symbol_table *table, enum symbol_kind kind);

/* The innermost symbol of a finished kind that holds `address`, or NULL. */
const struct symbol *symbol_table__find(const struct symbol_table *table, enum symbol_kind kind,
					u64 address);

/* Optional: make lookups by name fast, once every kind is finished. */
void symbol_table__index_names(struct symbol_table *table);
/* The symbol of exactly this name, a global before a local, or NULL. It may be a mark. */
const struct symbol *symbol_table__find_named(const struct symbol_table *table, const char *name);

#endif
