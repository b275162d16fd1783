/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Laying out a struct's members in any order, as a C compiler would.
 *
 * What moves is called a piece: a direct member, or a run of bit fields. A `struct pieces` is a
 * struct taken apart, and a `struct arrangement` is one way to put some or all of it together
 * again.
 */
#ifndef UTIL_ADVICE_ARRANGEMENT_H
#define UTIL_ADVICE_ARRANGEMENT_H

#include "util/view/type-view.h"

#define NO_PIECE UINT32_MAX

struct piece {
	u32 first, end;	  /* its members, descendants included */
	u64 offset, size; /* today */
	u32 alignment;
	u32 section;	  /* pieces change places only within one */
	bool is_implicit; /* the compiler places it, whatever the order */
};

struct pieces {
	const struct data_type *type;
	struct piece *items; /* in today's order */
	size_t len, capacity;
	u32 *of_member; /* each member's piece; NO_PIECE for member 0 */
	u64 start;	/* where the first piece that is not implicit may go */
	u32 line_size;
	bool ends_open; /* the last piece is, or ends in, an array that runs past the end */
};

/* Take `type` apart. Its first `nr_fixed` direct members stay where they are. */
void pieces__init(struct pieces *pieces, const struct data_type *type, u32 line_size, u32 nr_fixed);
/* Free what pieces__init() allocated. */
void pieces__deinit(struct pieces *pieces);

/*
 * Whether declaring the members in today's order gives today's layout. It does not in a packed
 * struct, or with what debug info leaves out: unnamed bit fields and virtual bases.
 */
bool pieces__are_natural(const struct pieces *pieces);

struct placement {
	u64 offset, end;
	bool starts_line; /* it is declared with a cache line's alignment */
};

struct arrangement {
	const struct pieces *pieces;
	u32 *order; /* pieces */
	size_t len;
	struct placement *placed; /* by piece */
	u64 size;
	u64 tail_padding; /* declared, to keep the size a whole number of cache lines */
};

/* All of the pieces, where they are today. `pieces` must outlive it. */
void arrangement__init(struct arrangement *arrangement, const struct pieces *pieces);
/* Free what arrangement__init() allocated. */
void arrangement__deinit(struct arrangement *arrangement);
/* Copy order and offsets. Both must be arrangements of the same pieces. */
void arrangement__assign(struct arrangement *to, const struct arrangement *from);

/* Move the piece at one position of the order to another. Offsets are then out of date. */
void arrangement__move(struct arrangement *arrangement, size_t from, size_t to);
/* Order by section, then by `ranks[piece]`, then as they were. Offsets are then out of date. */
void arrangement__sort(struct arrangement *arrangement, const u64 *ranks);

/* Work out offsets and size from the order. */
void arrangement__place(struct arrangement *arrangement);

/* Pull later pieces forward into the holes that alignment leaves, and work out the offsets. */
void arrangement__fill_holes(struct arrangement *arrangement);
/* Put the strictest alignment first, which leaves the fewest holes, and work out the offsets. */
void arrangement__pack(struct arrangement *arrangement);

/* Whether two pieces have a cache line in common, in an instance that starts on one. */
bool arrangement__share_line(const struct arrangement *arrangement, u32 a, u32 b);

/* Whether it is a base class, a vtable pointer or an empty member that takes no room. */
bool data_member__is_implicit(const struct data_member *member);
/* Whether its type has no name, so that declaring it means declaring that type's members. */
bool data_member__has_body(const struct data_member *member);

#endif
