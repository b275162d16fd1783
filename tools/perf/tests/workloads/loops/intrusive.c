// SPDX-License-Identifier: GPL-2.0-only
/* Slow: struct task.prio (+56) reached at a negative offset from the list_head; .link.next (+96) is
 * a second missing line */
#include "loop.h"

struct list_head {
	struct list_head *next, *prev;
};

struct task {
	char comm[56];
	long prio;
	char pad[32];
	struct list_head link;
	char tail[16];
};

#define container_of(p, T, m) ((T *)((char *)(p)-offsetof(T, m)))

HOT long hot_intrusive(struct list_head *h)
{
	long s = 0;
	for (struct list_head *l = h->next; l != h; l = l->next)
		s += container_of(l, struct task, link)->prio;
	return s;
}

int main(void)
{
	struct task *a = big(N * sizeof *a);
	uint32_t *c = cycle(N);
	for (unsigned i = 0; i < N; i++)
		a[i].link.next = &a[c[i]].link;
	RUN(hot_intrusive(&a->link));
}
