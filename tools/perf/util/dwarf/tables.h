/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The tables that a unit's entries refer to: addresses, lists of ranges and lists of locations.
 *
 * They are read here, not by libdw. A split unit has some of them in its own file and some with
 * its skeleton, and libdw joins the two only for a .dwo file that it has opened itself.
 */
#ifndef UTIL_DWARF_TABLES_H
#define UTIL_DWARF_TABLES_H

#include "lib/cursor.h"
#include "lib/range.h"
#include "util/dwarf-aux.h"
#include "util/object/object.h"

struct list_table {
	struct cursor bytes;
	u64 base; /* of the unit's array of offsets, for a list that is named by its index */
};

struct unit_tables {
	const struct object *object;
	const struct arch *arch; /* NULL if there is no decoder for it */
	struct cursor addresses;
	struct list_table locations, ranges;
	u64 base_address;
	u16 version;
	u8 address_size, offset_size;
	bool big_endian;
	bool is_split;
};

/* A place in a list of ranges or of locations. */
struct list_reader {
	const struct unit_tables *tables;
	struct cursor bytes; /* has `overrun` if the list is damaged */
	u64 base_address;
	bool is_of_locations;
	struct address_range only; /* of code that has one range, and no list */
};

/* For the unit whose top entry is `die`. `skeleton` is the same entry, unless the unit is split. */
void unit_tables__init(struct unit_tables *tables, const struct object *object,
		       struct die *skeleton, struct die *die);

/* The address with this index in the unit's table; 0 if there is none. */
u64 unit_tables__indexed_address(const struct unit_tables *tables, u64 index);
/* The address after a call site, in DWARF 5's form or in GNU's; false if it has none. */
bool unit_tables__return_address(const struct unit_tables *tables, struct attributes *call_site,
				 u64 *address);

/* The ranges of an entry's code, of which there may be none. */
struct list_reader unit_tables__ranges(const struct unit_tables *tables, struct die *die);
/* Whether an attribute names a list, and not a single expression. */
bool attribute__is_list(const Dwarf_Attribute *attribute);
/* The list of locations that such an attribute names. */
struct list_reader unit_tables__locations(const struct unit_tables *tables,
					  Dwarf_Attribute *attribute);

/* The next range, which may be empty; false at the end. */
bool list_reader__next_range(struct list_reader *list, struct address_range *range);
/* The next location's range and the bytes of its expression; false at the end. */
bool list_reader__next_location(struct list_reader *list, struct address_range *range,
				struct cursor *expression);

/* Sets `range`, a `struct address_range` of the caller's, to each range of an entry's code. */
#define for_each_range(range, tables, die)                                                         \
	for (struct list_reader range_list = unit_tables__ranges(tables, die);                     \
	     list_reader__next_range(&range_list, &(range));)

#endif
