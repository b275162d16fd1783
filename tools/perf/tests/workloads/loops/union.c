// SPDX-License-Identifier: GPL-2.0-only
/* Slow: struct value.u.pair.cdr (+16), NOT u.str.len, the first member at that offset */
#include "loop.h"

struct value {
	int tag;

	union {
		struct {
			char *p;
			long len;
		} str;

		double d;

		struct {
			struct value *car, *cdr;
		} pair;
	} u;

	char pad[104];
};
struct value *cur;

HOT long hot_union(struct value *v, long n)
{
	while (n--)
		v = v->u.pair.cdr;
	cur = v;
	return 0;
}

int main(void)
{
	struct value *a = big(N * sizeof *a);
	uint32_t *c = cycle(N);
	for (unsigned i = 0; i < N; i++)
		a[i].u.pair.cdr = &a[c[i]];
	cur = a;
	RUN(hot_union(cur, 100000));
}
