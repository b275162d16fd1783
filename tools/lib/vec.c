// SPDX-License-Identifier: GPL-2.0-only
#include "lib/vec.h"

void *vec__grow(void *items, size_t *capacity, size_t needed, size_t item_size)
{
	*capacity = MAX(needed, *capacity * 2 + 8);
	return xreallocarray(items, *capacity, item_size);
}
