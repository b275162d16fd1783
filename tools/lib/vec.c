// SPDX-License-Identifier: GPL-2.0-only
#include "lib/vec.h"

void *vec__grow(void *items, size_t *capacity, size_t needed, size_t item_size)
{
	*capacity = MAX(needed, *capacity * 2 + 8);
	return xreallocarray(items, *capacity, item_size);
}

size_t sorted__count_up_to(const void *items, size_t len, size_t item_size, size_t key_offset,
			   u64 key)
{
	size_t low = 0, high = len;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (*(const u64 *)((const char *)items + middle * item_size + key_offset) <= key)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}
