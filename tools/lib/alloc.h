/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Allocation that never returns NULL: when memory runs out, it prints a message and ends the
 * process. So a size that comes from a file must be checked against a limit before it gets here.
 *
 * The caller owns each result, and releases it with free(). A size of 0 is allowed.
 */
#ifndef LIB_ALLOC_H
#define LIB_ALLOC_H

#include <stdlib.h>

#include "lib/base.h"

#define __must_allocate __attribute__((returns_nonnull, warn_unused_result))

/* `size` bytes, not initialised. */
__must_allocate void *xmalloc(size_t size);
/* `count` zeroed items of `size` bytes each. */
__must_allocate void *xcalloc(size_t count, size_t size);
/* The same for a hash table, all of whose pages will be read and then written. */
__must_allocate void *xcalloc_table(size_t count, size_t size);
/* Resize `memory`, which may be NULL, to `count` items. The old pointer becomes invalid. */
__must_allocate void *xreallocarray(void *memory, size_t count, size_t size);
/* A copy of `text`, which must not be NULL. */
__must_allocate char *xstrdup(const char *text);
/* A copy of at most `length` bytes of `text`, always terminated by a NUL. */
__must_allocate char *xstrndup(const char *text, size_t length);
/* The string that printf() would print. */
__must_allocate __printf(1, 2) char *xasprintf(const char *format, ...);

/* Free the block whose pointer is stored at `pointer`. This is the cleanup of __autofree. */
static inline void free_pointee(void *pointer)
{
	free(*(void **)pointer);
}

/* `char *name __autofree = xstrdup(...)` is freed when it leaves scope. */
#define __autofree __cleanup(free_pointee)

#endif
