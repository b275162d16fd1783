/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Allocation that does not return failure. Every size that comes from a file is checked against a
 * limit before it gets here, so running out of memory is no fault of the input: it ends the
 * process.
 */
#ifndef LIB_ALLOC_H
#define LIB_ALLOC_H

#include <stdlib.h>

#include "lib/base.h"

#define __must_allocate __attribute__((returns_nonnull, warn_unused_result))

__must_allocate void *xmalloc(size_t size);
__must_allocate void *xcalloc(size_t count, size_t size);
__must_allocate void *xreallocarray(void *memory, size_t count, size_t size);
__must_allocate char *xstrdup(const char *text);
__must_allocate char *xstrndup(const char *text, size_t length);
__must_allocate __printf(1, 2) char *xasprintf(const char *format, ...);

static inline void free_pointee(void *pointer)
{
	free(*(void **)pointer);
}

/* `char *name __autofree = xstrdup(...)` is freed when it leaves scope. */
#define __autofree __cleanup(free_pointee)

#endif
