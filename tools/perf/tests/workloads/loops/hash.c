// SPDX-License-Identifier: GPL-2.0-only
/* Slow: struct entry.key (+0) mostly; the bucket slot (struct entry *) second; .next/.value hit */
#include "loop.h"

struct entry {
	uint64_t key;
	struct entry *next;
	long value;
	char name[104];
};

struct table {
	uint64_t mask;
	struct entry **buckets;
};

HOT long hot_hash(struct table *t, uint64_t k)
{
	for (struct entry *e = t->buckets[(k * 0x9E3779B97F4A7C15ull >> 32) & t->mask]; e;
	     e = e->next)
		if (e->key == k)
			return e->value;
	return 0;
}
struct table T;
uint64_t seed = 1;

long batch(void)
{
	long s = 0;
	for (int i = 0; i < 20000; i++)
		s += hot_hash(&T, rnd(&seed) % N);
	return s;
}

int main(void)
{
	struct entry *a = big(N * sizeof *a);
	T.mask = N / 8 - 1;
	T.buckets = big(N);
	for (uint64_t i = 0; i < N; i++) {
		struct entry **b = &T.buckets[(i * 0x9E3779B97F4A7C15ull >> 32) & T.mask];
		a[i].key = i;
		a[i].next = *b;
		*b = &a[i];
	}
	RUN(batch());
}
