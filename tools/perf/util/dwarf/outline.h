/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The outline of a unit: where its entries outside functions are, by kind. Making one reads most of
 * the unit, and an answer may look into many units. So each is made once, kept small, and shared by
 * all threads.
 */
#ifndef UTIL_DWARF_OUTLINE_H
#define UTIL_DWARF_OUTLINE_H

#include <pthread.h>

#include "util/dwarf-aux.h"

enum outline_list {
	LIST_SUBPROGRAMS, /* those outside classes */
	LIST_METHODS,	  /* those inside */
	LIST_FUNCTIONS,	  /* those of both kinds that have code */
	LIST_DECLARED_VARIABLES,
	LIST_PLACED_VARIABLES, /* those that have a location */
	LIST_AGGREGATES,
	LIST_TYPEDEFS,
	LIST_ARRAYS,
	LIST_IMPORTS,
	NR_OUTLINE_LISTS,
};

/* Entries, each by its offset in their unit. */
struct entry_list {
	u32 *items;
	size_t len, capacity;
};

/* A namespace or class. */
struct scope {
	u32 start, end; /* its own entry, and the end of its children */
	u32 parent;	/* index + 1, or 0 */
};

struct outline {
	struct entry_list lists[NR_OUTLINE_LISTS]; /* each in the unit's order */
	const struct scope *scopes;		   /* by start */
	size_t nr_scopes;
	bool has_types;	       /* false under -g1 */
	bool has_simple_names; /* under -gsimple-template-names, which leaves arguments out */
};

/* The outlines of one object. To start, initialise `lock` and zero the rest. */
struct outlines {
	pthread_mutex_t lock;
	struct arena arena;
	struct u64map by_unit; /* the address of its bytes -> struct outline */
};

/* Free them all. */
void outlines__deinit(struct outlines *outlines);
/*
 * The outline of the unit whose top entry is `top`, made if need be. From any thread. `is_flat` is
 * for a language in which a struct declares nothing but its members.
 */
const struct outline *outlines__find(struct outlines *outlines, const struct die *top,
				     bool is_flat);

/* The innermost scope around an entry of the outline's unit, or NULL. */
const struct scope *outline__scope_of(const struct outline *outline, const struct die *die);

/* Append an entry. One that is 4 GiB or more into its unit is left out. */
void entry_list__add(struct entry_list *list, const struct die *die);

/* The entry at this offset of the unit that `near` is in. */
static inline struct die die__in_unit(const struct die *near, u32 offset)
{
	return (struct die){ near->unit->start + offset, near->unit };
}

/* Sets `die`, a `struct die` of the caller's, to each entry of a list in the unit of `near`.
 * Declares `die_index`. */
#define for_each_entry(die, list, near)                                                            \
	for (size_t die##_index = 0;                                                               \
	     die##_index < (list)->len &&                                                          \
	     ((die) = die__in_unit(near, (list)->items[die##_index]), true);                       \
	     die##_index++)

#endif
