// SPDX-License-Identifier: GPL-2.0-only
#include "lib/pages.h"

#include <sys/mman.h>
#include <unistd.h>

/* Only the pages that lie wholly within the range. */
static void advise(const void *bytes, size_t size, int advice)
{
	size_t page_size = getpagesize(), before = -(uintptr_t)bytes % page_size;

	if (size >= before + page_size)
		madvise((char *)bytes + before, (size - before) / page_size * page_size, advice);
}

void pages__expect_filling(void *bytes, size_t size)
{
	advise(bytes, size, MADV_HUGEPAGE);
}

void pages__give_back(const void *bytes, size_t size)
{
	advise(bytes, size, MADV_DONTNEED);
}
