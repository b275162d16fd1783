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
	struct u64map inlined; /* a unit's entry in its file's image -> struct inlined_index * */
	struct strpool strings;
};

/* Close the DWARF of every object, and free the strings. */
void source_lines__deinit(struct source_lines *lines);

/* In inlined code, the line is the inlined function's. False if the address has none. */
bool source_lines__find(struct source_lines *lines, struct object *object, u64 address,
			struct source_line *line);

/* A function whose code is at an address, as a debugger's backtrace would list it. */
struct source_frame {
	const struct symbol
		*inlined; /* only a name, as the linker would have it; NULL if not inlined */
	struct source_line
		line; /* of the code, or of the call to the frame before; `number` may be 0 */
};

typedef VEC(struct source_frame) source_frames;

/*
 * Replace `frames` with the inlined functions at an address, the innermost first, and then the
 * function that holds them. If nothing is inlined there, it is left empty.
 */
void source_lines__find_inlined(struct source_lines *lines, struct object *object, u64 address,
				source_frames *frames);

#endif
