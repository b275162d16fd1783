// SPDX-License-Identifier: GPL-2.0-only
/* Slow: struct cell.stamp (+72), plain store miss; v[] is sequential */
#include "loop.h"

struct cell {
	char a[72];
	long stamp;
	char b[48];
};

HOT long hot_store(struct cell **v, long n)
{
	for (long i = 0; i < n; i++) {
		struct cell *c = v[i];
		c->stamp = i;
	}
	return 0;
}

int main(void)
{
	struct cell *a = big(N * sizeof *a), **v = big(N * 8ul);
	uint32_t *c = cycle(N);
	for (unsigned i = 0; i < N; i++)
		v[i] = &a[c[i]];
	RUN(hot_store(v, N));
}
