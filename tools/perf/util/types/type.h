/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Types as the analysis sees them: a graph that is filled in lazily from debug info.
 *
 * A graph belongs to one thread. Each compilation unit has its own copy of a type, so compare with
 * type__same(), not by pointer. What leaves the engine is a `struct data_type` (registry.h).
 */
#ifndef UTIL_TYPES_TYPE_H
#define UTIL_TYPES_TYPE_H

#include "lib/textbuf.h"
#include "util/limits.h"
#include "util/types/data-type.h"

#define POINTER_SIZE 8

enum type_kind {
	TYPE_VOID,
	TYPE_INTEGER, /* also enums and booleans */
	TYPE_FLOAT,
	TYPE_POINTER, /* also references */
	TYPE_STRUCT,
	TYPE_UNION, /* also Rust enums */
	TYPE_ARRAY, /* one dimension */
	TYPE_FUNCTION,
	TYPE_VTABLE, /* what the vtable pointer of class `target` points to */
	TYPE_TYPEDEF,
	TYPE_QUALIFIER,
};

struct member {
	const char *name; /* NULL if anonymous */
	struct type *type;
	s64 offset;    /* of a bit field, its storage unit's */
	u32 alignment; /* if the source asked for one */
	u32 position;  /* in the source */
	u16 bit_offset, bit_size;
	bool is_base;
	bool is_virtual; /* a base that is at this offset only if the object is a complete one */
	bool is_artificial;
};

/* The way to a type's source line. Unlike the type, it lasts as long as the debug info is open. */
struct type_locator {
	/* The file's path, or NULL. This unpacks the line tables. NULL if there are no lines. */
	const char *(*find)(const struct type_locator *locator, unsigned int *line);
	u64 entry[4]; /* for `find` */
};

/* How a format of debug info fills in the parts of its types that are read only when asked for. */
struct type_source {
	/* Set a bare type's `members`, and the fields listed with it. Called once. */
	void (*load_members)(struct type *type);
	/* Set `qualified_name` and `typedef_names`. Called once. */
	void (*load_names)(struct type *type);
	/* The definition of a type that its own unit only declares, or NULL. */
	struct type *(*find_definition)(struct type *type);
	/* The method at this offset in a class's vtable, or below 0 the virtual base; or NULL. */
	struct type *(*find_virtual)(struct type *type, s64 vtable_offset);
	/* Whether a C++ class, its members aside, has what makes calls pass it by address. */
	bool (*is_nontrivial)(struct type *type);
	/* Append an enum's "{ A = 0, B = 1 }". */
	void (*spell_enumerators)(struct type *type, struct textbuf *text);
	/* Note where the type is declared, without reading that yet. */
	void (*locate)(struct type *type, struct type_locator *locator);
	/*
	 * For a struct with no name, put in an empty `text` an expression that has its type, such
	 * as "state", "table[0]" or "node.u". False if there is none.
	 */
	bool (*spell_user)(struct type *type, struct textbuf *text);
};

struct type {
	const struct type_source *source;
	const char *name; /* unqualified, or NULL; of a qualifier, its keyword */

	/* "struct", "class", "union" or "enum"; of a pointer, "*", "&" or "&&" */
	const char *keyword;
	struct type *bare;   /* itself, without typedefs and qualifiers */
	struct type *target; /* pointee, element, result or aliased type; never NULL for those */
	s64 size;
	u64 length; /* of an array; 0 if it has none */
	u64 origin; /* where it stands in the debug info; in the low 16 bits, its object's rank */
	u32 alignment; /* if the source asked for one */
	u8 kind;
	u8 language;
	bool is_declaration;
	bool is_opaque; /* a member's type that no unit defines; `size` is the room it has */
	bool is_member_pointer; /* a TYPE_INTEGER of one word, or two for a method */
	bool is_vector;		/* an array whose reader has set `natural_alignment` */
	bool is_variadic;
	bool never_returns;
	bool has_custom_convention; /* the optimizer changed how it takes its arguments */

	/* Set by type__members(). A function's members are its parameters. */
	struct member *members;
	u32 nr_members;
	bool has_members;
	bool has_virtual_bases;
	bool is_open_ended;	     /* it ends in a flexible array */
	struct type *whole;	     /* if this is a base without its virtual bases: the class */
	struct type *vtable;	     /* of a class that has a vtable pointer */
	struct type *buffer_element; /* of a Rust container: what its byte pointer points to */

	/* Set by type__qualified_name(). */
	const char *qualified_name;
	const char **typedef_names;
	u32 nr_typedef_names;
	bool has_names;

	/* Caches. */
	u64 identity;
	u64 fingerprint; /* if two types both have one, it alone tells whether they are the same */
	u32 natural_alignment;
	u16 likeness;
	u8 home; /* for util/owner/: whose code it is, plus 1 */
	struct type *definition;
	const struct data_type *published;
};

/* Whether it is a struct, class or union, under any typedefs and qualifiers. */
static inline bool type__is_aggregate(const struct type *type)
{
	return type->bare->kind == TYPE_STRUCT || type->bare->kind == TYPE_UNION;
}

/* In bytes; 0 if it has none or the debug info gives none. */
static inline s64 type__size(const struct type *type)
{
	return type->bare->size;
}

/* The bare type; for the part of a class that another has as a base, the class itself. */
static inline struct type *type__whole(struct type *type)
{
	return type->bare->whole ?: type->bare;
}

/* The bare type, with `members` filled in, sorted by offset. */
static inline struct type *type__members(struct type *type)
{
	type = type->bare;
	if (!type->has_members) {
		type->has_members = true;
		type->source->load_members(type);
	}
	return type;
}

/* Declares `each`, and `each_end` just past the last member. */
#define for_each_member(each, type)                                                                \
	for (const struct member *each = type__members(type)->members,                             \
				 *each##_end = (each) ? (each) + (type)->bare->nr_members : NULL;  \
	     (each) < each##_end; (each)++)

/* With its namespaces and classes; an anonymous type takes its typedef's name. May be NULL. */
const char *type__qualified_name(struct type *type);

/* The definition of a declared type, if any unit has one; else the type. */
struct type *type__complete(struct type *type);

/* An array's innermost element, or the type itself; a struct loses its typedefs, a scalar not. */
struct type *type__element(struct type *type);

/* What a pointer points to, as type__element() gives it; NULL for `void *` or a non-pointer. */
struct type *type__pointee(struct type *type);

/* Whether an array, or the array that a struct ends in, may run past its declared size. */
bool type__is_open_ended(struct type *type);

/*
 * What its address is a multiple of: the most that a scalar in it needs or the source asks for, or
 * 1 if the members show that it is packed.
 */
u32 type__alignment(struct type *type);
/* The same, leaving aside what the source asks for the type itself or its typedefs. */
u32 type__natural_alignment(struct type *type);

/* A hash of the qualified name and the whole layout; never 0. */
u64 type__identity(struct type *type);
/* The slow path of type__same(). It sets the `likeness` of both, which is equal if they are one. */
bool type__compare(struct type *a, struct type *b);

/* Whether two types, perhaps of different units, are one. A declaration matches by name. */
static inline bool type__same(struct type *a, struct type *b)
{
	if (a->fingerprint && b->fingerprint)
		return a->fingerprint == b->fingerprint;
	return a == b || ((a->likeness == b->likeness || !a->likeness || !b->likeness) &&
			  type__compare(a, b));
}

/* Whether an `inner` lies at `offset` in `outer`, at any depth, or is `outer` itself. */
bool type__contains(struct type *outer, s64 offset, struct type *inner);

/* The offset of the one array in a struct whose elements have this size, if there is just one. */
bool type__find_only_array(struct type *type, s64 element_size, s64 *offset);

#endif
