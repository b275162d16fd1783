// SPDX-License-Identifier: GPL-2.0-only
/* Slow: global array slots[]: struct slot.hits (+72), read-modify-write */
#include "loop.h"

struct slot {
	char key[72];
	long hits;
	char pad[48];
};
struct slot slots[N];

HOT long hot_global(uint32_t *idx, long n)
{
	for (long i = 0; i < n; i++)
		slots[idx[i]].hits++;
	return 0;
}

int main(void)
{
	madvise((void *)((long)slots & ~4095l), sizeof slots, MADV_HUGEPAGE);
	uint32_t *c = cycle(N);
	RUN(hot_global(c, N));
}
