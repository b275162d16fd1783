// SPDX-License-Identifier: GPL-2.0-only
#include "lib/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "lib/alloc.h"
#include "lib/pages.h"

#define SMALLEST_CHUNK ((size_t)4096)
#define LARGEST_CHUNK ((size_t)64 * 1024)

#define HUGE_ARENA (2 * HUGE_PAGE_SIZE) /* from here on, each chunk is one huge page */

struct arena_chunk {
	struct arena_chunk *older;
	u64 bytes[];
};

void arena__deinit(struct arena *arena)
{
	while (arena->chunks) {
		struct arena_chunk *older = arena->chunks->older;

		free(arena->chunks);
		arena->chunks = older;
	}
	*arena = (struct arena){ .source = arena->source };
}

static void *add_chunk(struct arena *arena, size_t size)
{
	struct arena_chunk *chunk = xmalloc(sizeof(*chunk) + size);

	chunk->older = arena->chunks;
	arena->chunks = chunk;
	arena->total += size;
	return chunk->bytes;
}

void *arena__take_from_new_chunk(struct arena *arena, size_t size)
{
	size_t chunk_size = MIN(SMALLEST_CHUNK + arena->total, LARGEST_CHUNK);
	char *chunk;

	if (arena->source)
		return arena__take(arena->source, size);
	if (arena->total >= HUGE_ARENA || arena->will_be_huge)
		chunk_size = HUGE_PAGE_SIZE - sizeof(struct arena_chunk);
	/* A large request gets a chunk of its own, so the current one stays in use. */
	if (size > chunk_size / 2)
		return add_chunk(arena, size);
	chunk = add_chunk(arena, chunk_size);
	arena->next = chunk + size;
	arena->left = chunk_size - size;
	return chunk;
}

void *arena__copy(struct arena *arena, const void *data, size_t size)
{
	void *copy = arena__take(arena, size);

	return size ? memcpy(copy, data, size) : copy;
}

char *arena__strdup(struct arena *arena, const char *text)
{
	return arena__copy(arena, text, strlen(text) + 1);
}

char *arena__printf(struct arena *arena, const char *format, ...)
{
	va_list arguments;
	size_t size;
	char *text;

	va_start(arguments, format);
	size = vsnprintf(NULL, 0, format, arguments) + 1;
	va_end(arguments);
	text = arena__alloc(arena, size);
	va_start(arguments, format);
	vsnprintf(text, size, format, arguments);
	va_end(arguments);
	return text;
}
