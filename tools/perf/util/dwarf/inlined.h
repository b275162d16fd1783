/* SPDX-License-Identifier: GPL-2.0-only */
/* One unit's inlined calls, by address. Only util/dwarf/lines.c includes this. */
#ifndef UTIL_DWARF_INLINED_H
#define UTIL_DWARF_INLINED_H

#include "lib/arena.h"
#include "lib/vec.h"
#include "util/dwarf/tables.h"
#include "util/object/object.h"

/* A DW_TAG_inlined_subroutine. */
struct inlined_scope {
	struct die die;
	struct inlined_scope *outer; /* the one that it is in; NULL if that is a real function */
	struct symbol function;	     /* only a name, which is NULL until someone sets it */
};

/* A zeroed one is empty. */
struct inlined_index {
	VEC(struct inlined_range) ranges; /* by start; of two with one start, the outer first */
};

/* Read all of a unit. The scopes are allocated in `arena`. */
void inlined_index__init(struct inlined_index *index, const struct unit_tables *tables,
			 struct die *unit, struct arena *arena);
/* Frees the ranges, but not the scopes. */
void inlined_index__deinit(struct inlined_index *index);

/* The innermost scope that holds an address, or NULL. */
struct inlined_scope *inlined_index__find(const struct inlined_index *index, u64 address);

#endif
