// SPDX-License-Identifier: GPL-2.0-only
/* A radix sort from the lowest digit up, which passes over the bits that no two keys differ in. */
#include "lib/sort.h"

#include <stdlib.h>
#include <string.h>

#include "lib/alloc.h"

#define DIGIT_BITS 12
#define NR_DIGITS (1 << DIGIT_BITS)

/* Keys are sorted with the index of their item, and the items are then moved once. */
struct keyed {
	u64 key;
	size_t index;
};

static void sort_by_digit(const struct keyed *from, struct keyed *to, size_t len, int shift)
{
	size_t starts[NR_DIGITS + 1] = { 0 };

	for (size_t i = 0; i < len; i++)
		starts[(from[i].key >> shift) % NR_DIGITS + 1]++;
	for (size_t digit = 1; digit < NR_DIGITS; digit++)
		starts[digit] += starts[digit - 1];
	for (size_t i = 0; i < len; i++)
		to[starts[(from[i].key >> shift) % NR_DIGITS]++] = from[i];
}

void sort__by_key(void *items, size_t len, size_t item_size, size_t key_offset)
{
	struct keyed *keys __autofree = xmalloc(2 * len * sizeof(*keys));
	struct keyed *from = keys, *to = keys + len;
	char *copy __autofree = NULL;
	bool is_sorted = true;
	u64 varying = 0;

	for (size_t i = 0; i < len; i++) {
		keys[i] = (struct keyed){ *(u64 *)((char *)items + i * item_size + key_offset), i };
		varying |= keys[i].key ^ keys[0].key;
		is_sorted &= !i || keys[i - 1].key <= keys[i].key;
	}
	if (is_sorted)
		return;
	while (varying) {
		int shift = __builtin_ctzll(varying);
		struct keyed *sorted = to;

		sort_by_digit(from, to, len, shift);
		to = from;
		from = sorted;
		varying &= ~((u64)(NR_DIGITS - 1) << shift);
	}
	copy = memcpy(xmalloc(len * item_size), items, len * item_size);
	for (size_t i = 0; i < len; i++)
		memcpy((char *)items + i * item_size, copy + from[i].index * item_size, item_size);
}
