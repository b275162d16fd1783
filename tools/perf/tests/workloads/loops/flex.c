// SPDX-License-Identifier: GPL-2.0-only
/* Slow: struct vec.items[].w (flexible array at +16, element offset +8) */
#include "loop.h"

struct item {
	long id, w;
};

struct vec {
	long len, cap;
	struct item items[];
};

HOT long hot_flex(struct vec *v, uint32_t *idx, long n)
{
	long s = 0;
	for (long i = 0; i < n; i++)
		s += v->items[idx[i] * 8ul].w;
	return s;
}

int main(void)
{
	struct vec *v = big(16 + N * 128ul);
	uint32_t *c = cycle(N);
	RUN(hot_flex(v, c, N));
}
