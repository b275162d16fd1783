// SPDX-License-Identifier: GPL-2.0-only
/* Slow: struct node.next (+0), pointer chase; .val shares its line and always hits */
#include "loop.h"

struct node {
	struct node *next;
	long val;
	char cold[112];
};
struct node *cur;

HOT long hot_list(struct node *p, long n)
{
	long s = 0;
	while (n--) {
		p = p->next;
		if (!p)
			break;
	}
	cur = p;
	return s;
}

int main(void)
{
	struct node *a = big(N * sizeof *a);
	uint32_t *c = cycle(N);
	for (unsigned i = 0; i < N; i++)
		a[i].next = &a[c[i]];
	cur = a;
	RUN(hot_list(cur, 100000));
}
