/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The definitions of a whole program, for the structs and globals that a function uses but its own
 * unit does not define. All threads share one catalog, which scans only as many units as it takes.
 *
 * Threads that wait for an answer each scan the next unit. What they find is entered in file order
 * and the first definition stands, so that answers do not depend on which thread asked first.
 */
#ifndef UTIL_DWARF_CATALOG_H
#define UTIL_DWARF_CATALOG_H

#include <pthread.h>

#include "util/dwarf/subprograms.h"

enum catalog_table {
	CATALOG_STRUCTS,       /* by the hash of the qualified name */
	CATALOG_GLOBALS,       /* by address */
	CATALOG_THREAD_LOCALS, /* by offset in the thread's block */
	CATALOG_FUNCTIONS,     /* by the hash of the symbol name; only `shared_names` */
	NR_CATALOG_TABLES,
};

#define CATALOG_AMBIGUOUS 1

struct catalog {
	VEC(struct symbol) aliases; /* the further names of functions, by address */
	struct u64map shared_names; /* hash of any name of such a function -> its symbol */
	bool linker_can_fold;

	pthread_mutex_t lock; /* of the rest */
	Dwarf_Off next_unit;
	unsigned int stage;
	VEC(struct findings *) scans; /* one for each unit begun; NULL until it is done */
	size_t nr_entered;	      /* of those */
	pthread_cond_t has_entered;
	VEC(struct definition) definitions;
	struct u64map tables[NR_CATALOG_TABLES]; /* key -> index in `definitions` + 1 */
};

/* Start an empty catalog of an object that has debug info. */
void catalog__init(struct catalog *catalog, const struct object *object);
/* Free what the catalog holds. */
void catalog__deinit(struct catalog *catalog);

/*
 * Find the first definition with this key, as an entry of the calling thread's `cache`. With
 * `must_agree`, every unit is scanned, and definitions that differ in size count as none.
 */
bool catalog__find(struct catalog *catalog, struct unit_cache *cache, enum catalog_table table,
		   u64 key, bool must_agree, struct die *die);

/*
 * unit__hash_types() of the functions that the linker may have folded under this symbol name:
 * 0 if there are none, and CATALOG_AMBIGUOUS if they differ. This scans every unit.
 */
u64 catalog__types_of_function(struct catalog *catalog, struct unit_cache *cache, const char *name);

#endif
