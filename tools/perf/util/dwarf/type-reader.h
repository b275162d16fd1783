/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * DWARF's type entries as `struct type`. Converting a type reads only its own entry and its
 * target's; members and names are loaded when they are asked for, through `struct type_source`.
 */
#ifndef UTIL_DWARF_TYPE_READER_H
#define UTIL_DWARF_TYPE_READER_H

#include "util/dwarf/catalog.h"

/* One thread's view of a program. */
struct dwarf_reader {
	struct debug_reader base;
	struct unit_cache cache;
	struct catalog *catalog;
	Dwarf_Off current_unit; /* 0 if the last function entered has none */

	const struct type_source *type_source;
	struct u64map types; /* by the address of their entries; they live in the cache's arena */
	struct type *void_type;
	unsigned int member_depth; /* of nested calls that load members */
};

/* Every `struct type` that a dwarf_reader makes is one of these. */
struct dwarf_type {
	struct type type;
	struct dwarf_reader *reader;
	Dwarf_Die die; /* zeroed for void and for a vtable */
};

/* The type of a type's or a function's entry. Never NULL: what cannot be read is void. */
struct type *dwarf_reader__type(struct dwarf_reader *reader, Dwarf_Die *die);
/* The type that the DW_AT_type among these attributes names; void if there is none. */
struct type *dwarf_reader__type_of(struct dwarf_reader *reader, struct attributes *attributes);
/* A fresh type of this kind, to be filled in. `die` may be NULL. */
struct type *dwarf_reader__new_type(struct dwarf_reader *reader, Dwarf_Die *die,
				    enum type_kind kind);
/* The struct with this qualified name in any unit, or NULL. `must_agree` is catalog__find()'s. */
struct type *dwarf_reader__definition(struct dwarf_reader *reader, const char *name,
				      bool must_agree);

/* The `type_source` of a reader (type-source.c), and two of its functions (members.c). */
extern const struct type_source dwarf_type_source;
void dwarf_type__load_members(struct type *type);
struct type *dwarf_type__find_virtual(struct type *type, s64 vtable_offset);

#endif
