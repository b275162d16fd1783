/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Many small allocations that are freed together. A zeroed `struct arena` is an empty one.
 *
 * The arena owns all that these functions return, and none of it moves before arena__deinit().
 * They never return NULL. Use an arena from one thread at a time.
 */
#ifndef LIB_ARENA_H
#define LIB_ARENA_H

#include <string.h>

#include "lib/base.h"

struct arena {
	struct arena_chunk *chunks;
	char *next; /* the unused part of the current chunk, `left` bytes long */
	size_t left;
	size_t total; /* bytes in all chunks */
	/* Optional: one that outlives this, and that all memory is taken from and stays in. */
	struct arena *source;
	bool will_be_huge; /* optional: megabytes are to come, so it starts with huge pages */
};

/* Free everything that was allocated from the arena, and leave it empty and usable. */
void arena__deinit(struct arena *arena);

/* The slow path of arena__take(). */
__attribute__((returns_nonnull)) void *arena__take_from_new_chunk(struct arena *arena, size_t size);

/* `size` bytes that are not initialised, aligned for a 64-bit integer or a pointer. */
static inline void *arena__take(struct arena *arena, size_t size)
{
	size = ROUND_UP(MAX(size, 1), sizeof(u64));
	if (size > arena->left)
		return arena__take_from_new_chunk(arena, size);
	arena->next += size;
	arena->left -= size;
	return arena->next - size;
}

/* The same, zeroed. */
static inline void *arena__alloc(struct arena *arena, size_t size)
{
	return memset(arena__take(arena, size), 0, size);
}

/* A copy of the `size` bytes at `data`, which may be NULL if `size` is 0. */
void *arena__copy(struct arena *arena, const void *data, size_t size);
/* A copy of `text`, which must not be NULL. */
char *arena__strdup(struct arena *arena, const char *text);
/* The string that printf() would print. */
__printf(2, 3) char *arena__printf(struct arena *arena, const char *format, ...);

/* `count` zeroed items of `type`. The caller makes sure that their size does not overflow. */
#define arena__array(arena, type, count) ((type *)arena__alloc(arena, sizeof(type) * (count)))
/* One zeroed `type`. */
#define arena__new(arena, type) arena__array(arena, type, 1)
/* A copy of the items of a VEC, as a plain array. The vector is unchanged. */
#define arena__copy_vec(arena, vec)                                                                \
	arena__copy(arena, (vec)->items, (vec)->len * sizeof(*(vec)->items))

#endif
