/* SPDX-License-Identifier: GPL-2.0-only */
/* Interned strings: equal text gives the same pointer. A zeroed pool is an empty one. */
#ifndef LIB_STRPOOL_H
#define LIB_STRPOOL_H

#include "lib/arena.h"
#include "lib/hash.h"
#include "lib/vec.h"

struct strpool {
	struct arena arena;
	struct hash_index index; /* of `strings` */
	VEC(const char *) strings;
	struct u64map by_address; /* the caller's pointer -> the pool's copy */
};

/* Free the pool and every string that it has returned. */
void strpool__deinit(struct strpool *pool);
/* The pool's copy of `text`, made if there is none yet. `text` must not be NULL. */
const char *strpool__intern(struct strpool *pool, const char *text);

/*
 * The same, but remembered by the address of `text`, so that asking again does not hash the string.
 * `text` must neither change nor be freed while the pool is in use.
 */
const char *strpool__intern_lasting(struct strpool *pool, const char *text);

#endif
