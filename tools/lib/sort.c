// SPDX-License-Identifier: GPL-2.0-only
/* A radix sort from the lowest digit up, which passes over the bits that no two keys differ in. */
#include "lib/sort.h"

#include <stdlib.h>
#include <string.h>

#include "lib/alloc.h"

#define DIGIT_BITS 11
#define NR_DIGITS (1 << DIGIT_BITS)
#define PART_BITS 32

/* Keys are sorted, a part at a time, with the index of their item. The items are moved once. */
struct keyed {
	u32 part;
	u32 index;
};

static void sort_by_digit(const struct keyed *from, struct keyed *to, size_t len, int shift)
{
	u32 starts[NR_DIGITS + 1] = { 0 };

	for (size_t i = 0; i < len; i++)
		starts[(from[i].part >> shift) % NR_DIGITS + 1]++;
	for (size_t digit = 1; digit < NR_DIGITS; digit++)
		starts[digit] += starts[digit - 1];
	for (size_t i = 0; i < len; i++)
		to[starts[(from[i].part >> shift) % NR_DIGITS]++] = from[i];
}

static u64 key_at(const char *keys, size_t item_size, size_t index)
{
	return *(const u64 *)(keys + index * item_size);
}

/* The bits in which some two keys differ; 0 if the keys are in order already. */
static u64 bits_to_sort(const char *keys, size_t len, size_t item_size)
{
	bool is_sorted = true;
	u64 varying = 0;

	for (size_t i = 1; i < len; i++) {
		u64 key = key_at(keys, item_size, i), before = key_at(keys, item_size, i - 1);

		varying |= key ^ before;
		is_sorted &= before <= key;
	}
	return is_sorted ? 0 : varying;
}

void sort__by_key(void *items, size_t len, size_t item_size, size_t key_offset)
{
	const char *keys = len ? (char *)items + key_offset : NULL;
	u64 varying = bits_to_sort(keys, len, item_size);
	char *scratch __autofree = NULL;
	struct keyed *from, *to;
	char *copy;

	if (!varying)
		return;
	scratch = xmalloc(len * (2 * sizeof(*from) + item_size));
	from = (struct keyed *)scratch;
	to = from + len;
	copy = memcpy(to + len, items, len * item_size);
	for (size_t i = 0; i < len; i++)
		from[i].index = i;
	while (varying) {
		int start = __builtin_ctzll(varying);

		for (size_t i = 0; i < len; i++)
			from[i].part = key_at(keys, item_size, from[i].index) >> start;
		for (u32 left = varying >> start; left; SWAP(from, to)) {
			int shift = __builtin_ctz(left);

			sort_by_digit(from, to, len, shift);
			left &= ~((u32)(NR_DIGITS - 1) << shift);
		}
		varying &= ~((BIT(PART_BITS) - 1) << start);
	}
	for (size_t i = 0; i < len; i++)
		memcpy((char *)items + i * item_size, copy + from[i].index * item_size, item_size);
}
