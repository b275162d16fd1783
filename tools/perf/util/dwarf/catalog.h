/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The definitions of a whole program, for the structs and globals that a function uses but its own
 * unit does not define. All threads share one catalog, which scans only as many units as it takes.
 *
 * Units are always scanned in file order and the first definition stands, so that answers do not
 * depend on which thread asked first.
 */
#ifndef UTIL_DWARF_CATALOG_H
#define UTIL_DWARF_CATALOG_H

#include <pthread.h>

#include "util/dwarf/unit.h"

enum catalog_table {
	CATALOG_STRUCTS,       /* by the hash of the qualified name */
	CATALOG_GLOBALS,       /* by address */
	CATALOG_THREAD_LOCALS, /* by offset in the thread's block */
	NR_CATALOG_TABLES,
};

/* To start one, initialise `lock` and zero the rest. */
struct catalog {
	pthread_mutex_t lock;
	Dwarf_Off next_unit;
	unsigned int stage;
	VEC(struct definition) definitions;
	struct u64map tables[NR_CATALOG_TABLES]; /* key -> index in `definitions` + 1 */
};

/* Free what the catalog holds. */
void catalog__deinit(struct catalog *catalog);

/*
 * Find the first definition with this key, as an entry of the calling thread's `cache`. With
 * `must_agree`, every unit is scanned, and definitions that differ in size count as none.
 */
bool catalog__find(struct catalog *catalog, struct unit_cache *cache, enum catalog_table table,
		   u64 key, bool must_agree, Dwarf_Die *die);

#endif
