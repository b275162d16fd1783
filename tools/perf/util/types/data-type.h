/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A type as users see it: a name and a flat tree of members. These are immutable, hold no DWARF,
 * and exist once per identity (qualified name plus layout), so pointers to them can be compared.
 * All strings are printable.
 */
#ifndef UTIL_TYPES_DATA_TYPE_H
#define UTIL_TYPES_DATA_TYPE_H

#include "lib/base.h"

enum data_member_flag {
	DATA_MEMBER_STRUCT = 1 << 0,	 /* a struct or class, or an array of them */
	DATA_MEMBER_UNION = 1 << 1,	 /* its children overlap; also a Rust enum */
	DATA_MEMBER_ARRAY = 1 << 2,	 /* its children, if any, are those of element 0 */
	DATA_MEMBER_FLEXIBLE = 1 << 3,	 /* an array with no length */
	DATA_MEMBER_BASE = 1 << 4,	 /* a C++ base class */
	DATA_MEMBER_ARTIFICIAL = 1 << 5, /* the compiler's own: a vtable pointer, a discriminant */
	DATA_MEMBER_POINTER = 1 << 6,
	DATA_MEMBER_OVERALIGNED = 1 << 7,   /* `alignment` was asked for in the source */
	DATA_MEMBER_VIRTUAL_BASES = 1 << 8, /* it has some */
	DATA_MEMBER_OPAQUE = 1 << 9,   /* its type is not described, and its size is its room */
	DATA_MEMBER_NO_ROOM = 1 << 10, /* empty, and [[no_unique_address]] */
};

#define ANONYMOUS_BODY "{}"

struct data_member {
	const char *name;      /* "" if anonymous */
	const char *type_name; /* as upstream perf spells it: "struct node*", "char[]" */
	/*
	 * In C, with no bit width or semicolon: "long (*read)(struct file *)". ANONYMOUS_BODY
	 * stands for a struct or union with no name: "const {} pairs[2]". NULL if it cannot be
	 * spelled.
	 */
	const char *declaration;
	u64 offset; /* from the start of the whole type; of a bit field, its storage unit's */
	u64 size;
	u64 array_length; /* all dimensions multiplied */
	u32 alignment;
	u32 parent;	/* index; 0 for member 0 too */
	u32 end;	/* index just past its last descendant */
	u16 bit_offset; /* from `offset`, in memory order */
	u16 bit_size;	/* 0 unless a bit field */
	u16 depth;
	u16 flags;
};

enum data_language {
	LANGUAGE_C,
	LANGUAGE_CXX,
	LANGUAGE_RUST,
	LANGUAGE_GO,
	LANGUAGE_OTHER, /* Fortran, Ada, D and so on */
};

struct data_type {
	const char *name; /* "struct node", "long int", "(unknown)" */
	u64 size;
	u64 identity; /* equal in any recording of any build that has this name and layout */
	/* In pre-order, siblings by offset. Member 0 is the type itself, and is always there. */
	const struct data_member *members;
	u32 nr_members;
	const char *const *aliases; /* the bare tag, and typedefs of it; sorted */
	u32 nr_aliases;
	enum data_language language;
	bool is_pseudo;	   /* a name in parentheses, of size 0 */
	bool is_truncated; /* it has more members or nesting than the limits allow */
};

#endif
