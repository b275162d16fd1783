// SPDX-License-Identifier: GPL-2.0-only
/*
 * The demo: `perf test -w datatype [SECONDS]`. It adds up the orders of an account book that is far
 * larger than the caches. The slow field is `quantity`, the first that is read of each order.
 */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define NR_ORDERS (1 << 19)
#define ORDERS_PER_ROUND 10000

struct order {
	long id;
	char customer[56];
	long quantity;
	long price;
	struct order *next;
	char note[40];
};

__attribute__((noinline)) struct order *add_up(struct order *order, long *total)
{
	long sum = 0;

	for (int i = 0; i < ORDERS_PER_ROUND; i++) {
		long quantity = order->quantity;

		/* Keeps this load first, whichever way the compiler would schedule the three. */
		asm volatile("" : "+r"(quantity) : : "memory");
		sum += quantity * order->price;
		order = order->next;
	}
	*total += sum;
	return order;
}

/* One cycle through all orders, in a sequence that no prefetcher can guess. */
static void link_orders(struct order *orders)
{
	for (unsigned int i = 0; i < NR_ORDERS; i++) {
		orders[i].quantity = 1;
		orders[i].price = i;
		orders[i].next = &orders[(i * 1664525 + 1013904223) % NR_ORDERS];
	}
}

int main(int argc, char **argv)
{
	double seconds = argc > 1 ? strtod(argv[1], NULL) : 1;
	struct order *orders = aligned_alloc(sizeof(*orders), NR_ORDERS * sizeof(*orders));
	struct order *order = orders;
	long total = 0;

	if (!orders) {
		perror("datatype");
		return EXIT_FAILURE;
	}
	link_orders(orders);
	for (clock_t start = clock(); (double)(clock() - start) < seconds * CLOCKS_PER_SEC;)
		order = add_up(order, &total);
	free(orders);
	return EXIT_SUCCESS;
}
