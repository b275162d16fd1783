/* SPDX-License-Identifier: GPL-2.0-only */
/* Many small allocations that are freed together. A zeroed `struct arena` is an empty one. */
#ifndef LIB_ARENA_H
#define LIB_ARENA_H

#include "lib/base.h"

struct arena {
	struct arena_chunk *chunks;
	char *next;
	size_t left;
	size_t total;
};

void arena__deinit(struct arena *arena);

/* Zeroed memory, aligned for any integer or pointer. */
__attribute__((returns_nonnull)) void *arena__alloc(struct arena *arena, size_t size);
void *arena__copy(struct arena *arena, const void *data, size_t size);
char *arena__strdup(struct arena *arena, const char *text);
__printf(2, 3) char *arena__printf(struct arena *arena, const char *format, ...);

#define arena__array(arena, type, count) ((type *)arena__alloc(arena, sizeof(type) * (count)))
#define arena__new(arena, type) arena__array(arena, type, 1)
#define arena__copy_vec(arena, vec)                                                                \
	arena__copy(arena, (vec)->items, (vec)->len * sizeof(*(vec)->items))

#endif
