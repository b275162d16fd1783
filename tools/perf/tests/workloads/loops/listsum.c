// SPDX-License-Identifier: GPL-2.0-only
/* Slow: struct node.val (+8): first touch of the line, takes the miss; .next (+0) same line, loaded
 * next */
#include "loop.h"

struct node {
	struct node *next;
	long val;
	char cold[112];
};

HOT long hot_listsum(struct node *p)
{
	long s = 0;
	for (; p; p = p->next)
		s += p->val;
	return s;
}

int main(void)
{
	struct node *a = big(N * sizeof *a);
	uint32_t *c = cycle(N);
	for (unsigned i = 0; i < N; i++)
		a[i].next = c[i] ? &a[c[i]] : NULL;
	RUN(hot_listsum(a));
}
