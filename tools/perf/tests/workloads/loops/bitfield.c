// SPDX-License-Identifier: GPL-2.0-only
/* Slow: struct page.dirty (bit 9 of the word at +8, i.e. byte +9) */
#include "loop.h"

struct page {
	long id;
	unsigned order : 5, zone : 4, dirty : 1, locked : 1, refs : 21;
	char pad[116];
};

HOT long hot_bitfield(struct page **v, long n)
{
	long s = 0;
	for (long i = 0; i < n; i++) {
		struct page *p = v[i];
		s += p->dirty;
	}
	return s;
}

int main(void)
{
	struct page *a = big(N * sizeof *a);
	uint32_t *c = cycle(N);
	struct page **v = big(N * 8ul);
	for (unsigned i = 0; i < N; i++)
		v[i] = &a[c[i]];
	RUN(hot_bitfield(v, N));
}
