/* SPDX-License-Identifier: GPL-2.0-only */
/* Interned strings: equal text gives the same pointer. A zeroed pool is an empty one. */
#ifndef LIB_STRPOOL_H
#define LIB_STRPOOL_H

#include "lib/arena.h"
#include "lib/hash.h"
#include "lib/vec.h"

struct strpool {
	struct arena arena;
	struct hash_index index;
	VEC(const char *) strings;
	struct u64map by_address;
};

void strpool__deinit(struct strpool *pool);
const char *strpool__intern(struct strpool *pool, const char *text);

/* Faster for text that is asked for again: it must stay where it is while the pool is in use. */
const char *strpool__intern_lasting(struct strpool *pool, const char *text);

#endif
