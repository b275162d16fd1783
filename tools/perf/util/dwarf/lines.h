/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Address -> source file and line, for any number of objects. An object's DWARF is opened, and a
 * unit's line table read, when first asked for.
 *
 * A zeroed `struct source_lines` is ready. Use it from one thread; the objects must outlive it.
 */
#ifndef UTIL_DWARF_LINES_H
#define UTIL_DWARF_LINES_H

#include "lib/strpool.h"
#include "util/object/object.h"

/* The strings are interned: equal text has the same pointer until source_lines__deinit(). */
struct source_line {
	const char *path; /* to open: joined to the compiler's folder, and not made printable */
	const char *name; /* to show: the path's last component, printable */
	unsigned int number;
};

struct source_lines {
	struct u64map objects; /* struct object * -> struct debug_info * */
	struct strpool strings;
};

/* Close the DWARF of every object, and free the strings. */
void source_lines__deinit(struct source_lines *lines);

/* In inlined code, the line is the inlined function's. False if the address has none. */
bool source_lines__find(struct source_lines *lines, struct object *object, u64 address,
			struct source_line *line);

#endif
