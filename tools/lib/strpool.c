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
