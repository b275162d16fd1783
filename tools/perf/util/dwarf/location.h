/* SPDX-License-Identifier: GPL-2.0-only */
/* Where a variable is, from the location lists and expressions of one unit. */
#ifndef UTIL_DWARF_LOCATION_H
#define UTIL_DWARF_LOCATION_H

#include "util/debuginfo.h"
#include "util/dwarf/tables.h"

/* One range of a function's code, or one piece of a static variable. */
struct addressed_die {
	u64 low, high; /* half-open; a variable in one piece has no known end */
	struct die die;
	u64 piece_offset; /* of `low` in the variable */
};

struct address_index {
	struct addressed_die *items;
	size_t len, capacity;
};

/*
 * Append to the function's locations a copy of `variable` for each place that a DW_AT_location
 * gives it. `frame_base` may be NULL. A single expression has no range of its own, so its copies
 * have an empty range and `is_listed` false.
 */
void location__read_local(const struct unit_tables *tables, Dwarf_Attribute *attribute,
			  const struct location *frame_base, const struct location *variable,
			  struct debug_function *function);

/* The place that DW_AT_frame_base names, in a function with this entry; false if unknown. */
bool location__read_frame_base(const struct unit_tables *tables, Dwarf_Attribute *attribute,
			       u64 entry, struct location *base);

/* Append the pieces of variable `die` that are at fixed addresses, to the index of their kind. */
void location__read_static(const struct unit_tables *tables, Dwarf_Attribute *attribute,
			   const struct die *die, struct address_index *globals,
			   struct address_index *thread_locals);

#endif
