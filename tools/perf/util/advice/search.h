/* SPDX-License-Identifier: GPL-2.0-only */
/* Looking for a better arrangement of a struct. */
#ifndef UTIL_ADVICE_SEARCH_H
#define UTIL_ADVICE_SEARCH_H

#include "util/advice/line-cost.h"

struct piece_pair {
	u32 a, b;
};

struct piece_pairs {
	struct piece_pair *items;
	size_t len, capacity;
};

struct search {
	const struct arrangement *today;
	const struct line_cost *cost;
	struct piece_pairs apart; /* they may not come to share a line */
};

/*
 * Each starts with `result` as it is today. The first two leave it so unless they find an order
 * that is better, no larger, and no worse for any of the counts in `struct lines_touched`.
 */
void search__fewest_lines(const struct search *search, struct arrangement *result);
void search__smallest(const struct search *search, struct arrangement *result);

/* Put each of the pairs that must be apart on different lines, and add few lines. */
void search__separate(const struct search *search, struct arrangement *result);

/* Two structs: what the hot code uses, and the rest. False if that would break a rule. */
bool search__split(const struct search *search, struct arrangement *hot, struct arrangement *cold);

#endif
