// SPDX-License-Identifier: GPL-2.0-only
#include "lib/pages.h"

#include <sys/mman.h>
#include <unistd.h>

/* It takes in the pages at both ends: realloc() cannot move a mapping whose parts differ. */
void pages__expect_filling(void *bytes, size_t size)
{
	size_t before = (uintptr_t)bytes % getpagesize();

	if (size >= HUGE_PAGE_SIZE)
		madvise((char *)bytes - before, before + size, MADV_HUGEPAGE);
}

void pages__fault_in(void *bytes, size_t size)
{
	size_t before = (uintptr_t)bytes % getpagesize();

	pages__expect_filling(bytes, size);
	madvise((char *)bytes - before, before + size, MADV_POPULATE_WRITE);
}

void pages__give_back(const void *bytes, size_t size)
{
	size_t page_size = getpagesize(), before = -(uintptr_t)bytes % page_size;

	if (size >= before + page_size)
		madvise((char *)bytes + before, (size - before) / page_size * page_size,
			MADV_DONTNEED);
}
