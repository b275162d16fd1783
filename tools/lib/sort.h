/* SPDX-License-Identifier: GPL-2.0-only */
/* Sorting many items by an integer, in a fraction of the time of qsort(). */
#ifndef LIB_SORT_H
#define LIB_SORT_H

#include "lib/base.h"

/*
 * Put `len` items, fewer than 2^32, in ascending order of the u64 that each has at `key_offset`.
 * Equal ones keep their order, so to sort by several keys, start with the least important.
 */
void sort__by_key(void *items, size_t len, size_t item_size, size_t key_offset);

/* The same for a VEC, by the name of a member. */
#define vec__sort_by(vec, member)                                                                  \
	sort__by_key((vec)->items, (vec)->len, sizeof(*(vec)->items),                              \
		     offsetof(typeof(*(vec)->items), member))

#endif
