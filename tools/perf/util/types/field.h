/* SPDX-License-Identifier: GPL-2.0-only */
/* Which fields of a type an access can be touching. */
#ifndef UTIL_TYPES_FIELD_H
#define UTIL_TYPES_FIELD_H

#include "lib/textbuf.h"
#include "util/types/type.h"

/* How well an access matches a field; later is better. */
enum fit {
	FIT_NONE,    /* outside the type, in padding, or an index that no array explains */
	FIT_BYTES,   /* inside a byte buffer, which may hold anything */
	FIT_PARTIAL, /* some bytes of a field, or across its end */
	FIT_SPAN,    /* from a field's start, over several fields */
	FIT_EXACT,
};

/* `size` bytes at `offset` + n * `stride` in a type, for some unknown n. */
struct placement {
	s64 offset;
	s64 stride; /* 0 if the offset is exact */
	s64 size;
};

/* A scalar, and the members that lead to it. */
struct field {
	const struct member *path[FIELD_MAX_DEPTH];
	struct type *type;
	s64 offset; /* of the access in the whole type, with variable indexes set to 0 */
	s64 within; /* of the access in the scalar */
	u8 depth;
	u8 fit;
};

/* More than one where unions or bit fields overlap. */
struct field_candidates {
	struct field items[FIELD_MAX_CANDIDATES];
	unsigned int len;
	enum fit best_fit;
};

/* List the scalars of `type` that the access may touch, in the order of their members. */
void type__find_fields(struct type *type, struct placement placement,
		       struct field_candidates *found);
/* The best fit among them, without the list. */
enum fit type__fit(struct type *type, struct placement placement);

/* The last member on the path; NULL if the type is itself a scalar or an array of them. */
static inline const struct member *field__leaf(const struct field *field)
{
	return field->depth ? field->path[field->depth - 1] : NULL;
}

/* What the pointer in this field points to, or NULL. `owner` is the type that the field is in. */
struct type *field__pointee(const struct field *field, struct type *owner);

/* What the word at `offset` in a pointer, struct or iterator points to, if that is certain. */
struct type *type__pointee_at(struct type *type, s64 offset);

/* Append "u.pair.cdr" or "items[].w". */
void field__append_name(const struct field *field, struct textbuf *text);

#endif
