/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Growable arrays. A zeroed one is empty.
 *
 *	VEC(struct row) rows = { 0 };
 *
 *	vec__push(&rows, row);
 *	vec__for_each(each, &rows)
 *		print(each);
 *	vec__deinit(&rows);
 *
 * The macros evaluate `vec` more than once.
 */
#ifndef LIB_VEC_H
#define LIB_VEC_H

#include "lib/alloc.h"

#define VEC(type)                                                                                  \
	struct {                                                                                   \
		type *items;                                                                       \
		size_t len, capacity;                                                              \
	}

/* For vec__reserve(): reallocate `items` to hold at least `needed`, and update `*capacity`. */
void *vec__grow(void *items, size_t *capacity, size_t needed, size_t item_size);

/* For vec__sort(). Debug info has most things in order already, which is quick to see. */
static inline void vec__sort_items(void *items, size_t len, size_t item_size,
				   int (*compare)(const void *, const void *))
{
	for (size_t i = 1; i < len; i++) {
		const char *item = (char *)items + i * item_size;

		if (compare(item - item_size, item) > 0)
			return qsort(items, len, item_size, compare);
	}
}

/*
 * Binary search: how many of `len` items have a key <= `key`. Each item has its key, a u64, at
 * `key_offset`, and the items must be in ascending order of it.
 */
static inline size_t sorted__count_up_to(const void *items, size_t len, size_t item_size,
					 size_t key_offset, u64 key)
{
	const char *keys = items;
	size_t low = 0;

	if (!items || !len)
		return 0;
	keys += key_offset;
	/* With no branch on the keys, since half of those would be mispredicted. */
	for (size_t half; len > 1; len -= half) {
		half = len / 2;
		low += *(const u64 *)(keys + (low + half) * item_size) <= key ? half : 0;
	}
	return low + (*(const u64 *)(keys + low * item_size) <= key);
}

/* In an array sorted by the u64 `member`, the last item whose member is <= `key`, or NULL. */
#define sorted__floor(items, len, member, key)                                                     \
	({                                                                                         \
		size_t up_to_key = sorted__count_up_to(items, len, sizeof(*(items)),               \
						       offsetof(typeof(*(items)), member), key);   \
		up_to_key ? &(items)[up_to_key - 1] : NULL;                                        \
	})

#define vec__item_size(vec) sizeof(typeof(*(vec)->items))

/* Make room for `needed` items in all. The items may move; `len` does not change. */
#define vec__reserve(vec, needed)                                                                  \
	((needed) > (vec)->capacity || !(vec)->items ?                                             \
		 (void)((vec)->items = vec__grow((vec)->items, &(vec)->capacity, needed,           \
						 vec__item_size(vec))) :                           \
		 (void)0)

/* Append an item, and give a pointer to it that is valid until the vector next grows. */
#define vec__push(vec, ...)                                                                        \
	({                                                                                         \
		typeof(*(vec)->items) pushed_item = (__VA_ARGS__);                                 \
		vec__reserve(vec, (vec)->len + 1);                                                 \
		(vec)->items[(vec)->len] = pushed_item;                                            \
		&(vec)->items[(vec)->len++];                                                       \
	})

/*
 * The same for an item that is then filled in place. A large one that is built elsewhere is copied
 * by loads that are wider than the stores that built it, and each of those stalls the CPU.
 */
#define vec__push_blank(vec) (vec__reserve(vec, (vec)->len + 1), &(vec)->items[(vec)->len++])

/* A pointer to the last item. The vector must not be empty. */
#define vec__last(vec) (&(vec)->items[(vec)->len - 1])
/* Remove the last item, and give its value. The vector must not be empty. */
#define vec__pop(vec) ((vec)->items[--(vec)->len])
/* Sort with qsort(), which may put equal items in any order. */
#define vec__sort(vec, compare)                                                                    \
	vec__sort_items((vec)->items, (vec)->len, vec__item_size(vec), compare)
/* Free the array, but not what its items point to, and leave the vector empty and usable. */
#define vec__deinit(vec) (free((vec)->items), (vec)->items = NULL, (vec)->len = (vec)->capacity = 0)

/* Declares `item`, a pointer to each item in turn. The body may not push to the vector. */
#define vec__for_each(item, vec)                                                                   \
	for (typeof(&*(vec)->items) item = (vec)->items;                                           \
	     (item) && (item) < (vec)->items + (vec)->len; (item)++)

#endif
