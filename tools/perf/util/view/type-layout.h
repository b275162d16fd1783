/* SPDX-License-Identifier: GPL-2.0-only */
/* A type as it lies in memory: its members, holes and cache lines as a list of rows. */
#ifndef UTIL_VIEW_TYPE_LAYOUT_H
#define UTIL_VIEW_TYPE_LAYOUT_H

#include <limits.h>

#include "util/view/owners.h"

struct byte_range {
	u64 start, end;
};

/* Where it starts, in bits from the start of the whole type. */
static inline u64 data_member__first_bit(const struct data_member *member)
{
	return member->offset * CHAR_BIT + member->bit_offset;
}

/* Its size in bits; of a bit field, its width. */
static inline u64 data_member__nr_bits(const struct data_member *member)
{
	return member->bit_size ?: member->size * CHAR_BIT;
}

/* The bytes that hold it, which for a bit field may be fewer than its storage unit's. */
struct byte_range data_member__bytes(const struct data_member *member);

/* Whether it would fit in one cache line, but lies on two. */
bool data_member__straddles(const struct data_member *member, u32 line_size);

/* The outermost array that a member is, or is in; else NULL. */
const struct data_member *data_type__array_around(const struct data_type *type, u32 member);

enum layout_row_kind {
	ROW_MEMBER,
	ROW_OPEN, /* a member whose children follow, up to its ROW_CLOSE */
	ROW_CLOSE,
	ROW_FOLD, /* a run of cold members, and the holes between them */
	ROW_HOLE,
	ROW_PADDING, /* a hole at the end of a struct */
	ROW_LINE,    /* the rows that follow start in this cache line */
};

struct layout_row {
	enum layout_row_kind kind;
	u32 depth;
	u32 member;		     /* of a fold, the first; of a hole, the struct */
	u32 last_member, nr_members; /* ROW_FOLD */
	u64 hole_bits;		     /* ROW_FOLD */
	struct tally folded;	     /* ROW_FOLD */
	u64 first_bit, nr_bits;
};

struct hole {
	u64 first_bit, nr_bits;
};

struct type_layout {
	const struct data_type *type;
	u32 line_size;
	u64 nr_lines; /* of an instance that starts on one */
	VEC(struct layout_row) rows;
	VEC(struct hole) holes; /* between its direct members */
	u64 padding_bits;	/* after them */
};

/* Lay out one of the view's types. The counts of its folds live as long as the view. */
void type_layout__init(struct type_layout *layout, struct type_view *view,
		       const struct viewed_type *viewed);
/* The same, but a member that has samples behind it is not folded away. `owners` may be NULL. */
void type_layout__init_with_owners(struct type_layout *layout, struct type_view *view,
				   const struct viewed_type *viewed,
				   const struct owner_view *owners);
/* Free its rows and holes. */
void type_layout__deinit(struct type_layout *layout);

/* Append "256 bytes in 4 cache lines of 64; 11 bytes in 2 holes; 4 bytes of padding". */
void type_layout__describe(const struct type_layout *layout, struct textbuf *text);

/* Append "1 hole" or "2 holes". */
void count__describe(u64 count, const char *noun, struct textbuf *text);
/* Append "3 bytes", "5 bits" or "2 bytes and 1 bit". */
void bits__describe(u64 nr_bits, struct textbuf *text);

/* Append "char[16] name" or "unsigned int dirty:1". */
void data_type__describe_member(const struct data_type *type, u32 index, struct textbuf *text);

#endif
