// SPDX-License-Identifier: GPL-2.0-only
#include "lib/strpool.h"

#include <string.h>

struct wanted_string {
	const struct strpool *pool;
	const char *text;
};

static bool string_matches(const void *context, u32 id)
{
	const struct wanted_string *wanted = context;

	return strcmp(wanted->pool->strings.items[id], wanted->text) == 0;
}

void strpool__deinit(struct strpool *pool)
{
	arena__deinit(&pool->arena);
	hash_index__deinit(&pool->index);
	vec__deinit(&pool->strings);
	u64map__deinit(&pool->by_address);
}

const char *strpool__intern(struct strpool *pool, const char *text)
{
	struct wanted_string wanted = { pool, text };
	u64 hash = hash__add_string(0, text);
	u32 id = hash_index__find(&pool->index, hash, string_matches, &wanted);

	if (id != HASH_INDEX_NONE)
		return pool->strings.items[id];
	hash_index__add(&pool->index, hash, pool->strings.len);
	return *vec__push(&pool->strings, arena__strdup(&pool->arena, text));
}

const char *strpool__intern_lasting(struct strpool *pool, const char *text)
{
	const char *interned = u64map__get_pointer(&pool->by_address, (uintptr_t)text);

	if (!interned) {
		interned = strpool__intern(pool, text);
		u64map__set_pointer(&pool->by_address, (uintptr_t)text, interned);
	}
	return interned;
}
