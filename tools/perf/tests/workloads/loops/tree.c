// SPDX-License-Identifier: GPL-2.0-only
/* Slow: struct tnode.key (+16); left/right share its line */
#include "loop.h"

struct tnode {
	struct tnode *left, *right;
	long key;
	char payload[104];
};

HOT long hot_tree(struct tnode *t, long k)
{
	while (t) {
		if (t->key == k)
			return 1;
		t = k < t->key ? t->left : t->right;
	}
	return 0;
}
struct tnode *a;
uint32_t *c;
uint64_t seed = 1;

struct tnode *mk(long lo, long hi)
{
	if (lo >= hi)
		return 0;
	long m = (lo + hi) / 2;
	struct tnode *t = &a[c[m]];
	t->key = m;
	t->left = mk(lo, m);
	t->right = mk(m + 1, hi);
	return t;
}

long batch(struct tnode *r)
{
	long s = 0;
	for (int i = 0; i < 20000; i++)
		s += hot_tree(r, rnd(&seed) % N);
	return s;
}

int main(void)
{
	a = big(N * sizeof *a);
	c = cycle(N);
	struct tnode *r = mk(0, N);
	RUN(batch(r));
}
