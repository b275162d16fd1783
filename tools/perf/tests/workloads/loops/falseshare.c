// SPDX-License-Identifier: GPL-2.0-only
/* Slow: struct ring.head (+0, thread A writes) and .tail (+8, thread B writes) false-share a line;
 * -DFIXED pads them */
#include "loop.h"

struct ring {
	long head;
#ifdef FIXED
	char pad[120];
#endif
	long tail;
	long mask;
} __attribute__((aligned(64)));
struct ring R;

HOT void *hot_prod(void *a)
{
	struct ring *r = a;
	for (long i = 0; i < 40000000; i++)
		__atomic_fetch_add(&r->head, 1, __ATOMIC_RELAXED);
	return 0;
}

HOT void *hot_cons(void *a)
{
	struct ring *r = a;
	for (long i = 0; i < 40000000; i++)
		__atomic_fetch_add(&r->tail, 1, __ATOMIC_RELAXED);
	return 0;
}

int main(void)
{
	pthread_t a, b;
	double t = now();
	pthread_create(&a, 0, hot_prod, &R);
	pthread_create(&b, 0, hot_cons, &R);
	pthread_join(a, 0);
	pthread_join(b, 0);
	fprintf(stderr, "%.2fs\n", now() - t);
}
