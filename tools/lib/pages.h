/* SPDX-License-Identifier: GPL-2.0-only */
/* Hints to the kernel about large ranges of memory. None changes what the memory holds. */
#ifndef LIB_PAGES_H
#define LIB_PAGES_H

#include "lib/base.h"

#define HUGE_PAGE_SIZE ((size_t)2 << 20)

/* All of these bytes are about to be written, so huge pages would save page faults. */
void pages__expect_filling(void *bytes, size_t size);
/* Take the page faults of these bytes now, all at once. Another thread may be writing them. */
void pages__fault_in(void *bytes, size_t size);
/*
 * These bytes of a mapped file, which must never have been written, need not stay in this process.
 * Touching them reads them from the file again. From any thread.
 */
void pages__give_back(const void *bytes, size_t size);

#endif
