// SPDX-License-Identifier: GPL-2.0-only
/* Slow: struct order.qty (+72); the load right after it, struct config.scale, ALWAYS hits L1 */
#include "loop.h"

struct order {
	char a[72];
	long qty;
	char b[48];
};

struct config {
	long flags;
	volatile long scale;
};

HOT long hot_decoy(struct order **v, long n, struct config *cf)
{
	long s = 0;
	for (long i = 0; i < n; i++) {
		struct order *o = v[i];
		long q = *(volatile long *)&o->qty;
		s += q ^ cf->scale;
	}
	return s;
}

int main(void)
{
	struct order *a = big(N * sizeof *a), **v = big(N * 8ul);
	uint32_t *c = cycle(N);
	static struct config cf;
	for (unsigned i = 0; i < N; i++)
		v[i] = &a[c[i]];
	RUN(hot_decoy(v, N, &cf));
}
