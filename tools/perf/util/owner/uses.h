/* SPDX-License-Identifier: GPL-2.0-only */
/* Where a pointer goes within one analysed function. The lists are in the arena that is given. */
#ifndef UTIL_OWNER_USES_H
#define UTIL_OWNER_USES_H

#include "util/infer/inference.h"

struct insn_list {
	const u32 *items;
	u32 len;
};

struct access_list {
	const struct access *items;
	u32 len;
};

struct pointer_uses {
	const struct use *items; /* stores to other memory, and arguments; in the code's order */
	const u32 *copies;	 /* the pointer, and the merges that it flows into */
	u32 len, nr_copies;
	bool is_always_stored; /* no path returns it without one of those stores */
	u8 result; /* the number of the register that it is returned in, or NO_ARGUMENT */
};

/* Those of a value, by itself or moved along. */
struct pointer_uses uses__of_pointer(const struct inference *infer, u32 value, struct arena *arena);
/*
 * The loads and calls that may read the pointer at `place` before it is overwritten, the nearest
 * first. It is put there by instruction `after`, or with NO_INDEX is there from the start.
 */
struct insn_list uses__find_readers(const struct inference *infer, struct term place, u32 after,
				    struct arena *arena);
/* The stores of the pointer at `place`, with their addresses as they were before any reloads. */
struct access_list uses__find_stores(const struct inference *infer, struct term place,
				     struct arena *arena);
/* The returns and tail calls that are reached. */
struct insn_list uses__find_exits(const struct inference *infer, struct arena *arena);

/* Whether an access takes in the whole pointer at `address`. */
bool access__covers_pointer(const struct access *access, struct term address);
/* Whether it also writes it. */
bool access__stores_pointer(const struct access *access, struct term address);
/*
 * The argument of a call that points to the object that `address` is in, or NO_ARGUMENT. `*within`
 * is set to the distance from the one to the other.
 */
u8 uses__argument_around(const struct inference *infer, u32 call, struct term address, s64 *within);

/* The accesses of one instruction. */
#define for_each_access_of_insn(each, flow, index)                                                 \
	for (const struct access *each = flow__access(flow, (flow)->first_access[index]);          \
	     (each) && (each) <= vec__last(&(flow)->accesses) && (each)->insn == (index);          \
	     (each)++)

#endif
