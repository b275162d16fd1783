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
	Dwarf_Off current_unit;		       /* 0 if the last function entered has none */
	bool has_described;		       /* the function that was entered last */
	struct u64map packages, package_files; /* hash of a name -> its unit, and its file */
	struct arena package_arena;
	struct u64map damage; /* unit -> what damage__find() said, or "" */

	const struct type_source *type_source;
	struct u64map types; /* by the address of their entries; they live in the cache's arena */
	struct type *void_type;
	unsigned int member_depth; /* of nested calls that load members */
};

struct virtual_base {
	struct type *type;
	bool is_primary; /* it shares its vtable pointer, and so its place, with a class that has it
			  */
};

struct virtual_bases {
	struct virtual_base *items;
	size_t len, capacity;
};

struct members {
	struct member *items;
	size_t len, capacity;
};

/* Every `struct type` that a dwarf_reader makes is one of these. */
struct dwarf_type {
	struct type type;
	struct dwarf_reader *reader;
	struct die die; /* zeroed for one that has no entry, as void or a vtable */

	/* Set with the members, if the class has virtual bases. */
	struct virtual_bases virtual_bases; /* direct or not; in the arena */
	struct type *as_base;
};

/* The type of a type's or a function's entry. Never NULL: what cannot be read is void. */
struct type *dwarf_reader__type(struct dwarf_reader *reader, struct die *die);
/* The type that the DW_AT_type among these attributes names; void if there is none. */
struct type *dwarf_reader__type_of(struct dwarf_reader *reader, struct attributes *attributes);
/* A fresh type of this kind, to be filled in. `die` may be NULL. */
struct type *dwarf_reader__new_type(struct dwarf_reader *reader, struct die *die,
				    enum type_kind kind);
/* The struct with this qualified name in any unit, or NULL. `must_agree` is catalog__find()'s. */
struct type *dwarf_reader__definition(struct dwarf_reader *reader, const char *name,
				      bool must_agree);

/* The `type_source` of a reader (type-source.c), and three of its functions. */
extern const struct type_source dwarf_type_source;
void dwarf_type__load_members(struct type *type);
struct type *dwarf_type__find_virtual(struct type *type, s64 vtable_offset);
bool dwarf_type__is_nontrivial(struct type *type);

/*
 * The two steps that give a class its virtual bases (virtual-bases.c). The first takes its other
 * members as they were read, and sets `has_virtual_bases`. The second needs those to be the type's
 * `members` by then, and appends the virtual bases if their places are certain.
 */
void dwarf_type__find_virtual_bases(struct dwarf_type *self, struct members *members);
void dwarf_type__place_virtual_bases(struct dwarf_type *self, struct members *members);

#endif
