/* SPDX-License-Identifier: GPL-2.0-only */
/* What memory samples say of the time that goes to cache misses. */
#ifndef UTIL_ADVICE_MISSES_H
#define UTIL_ADVICE_MISSES_H

#include "util/view/type-view.h"

/* Sums of weights. A zeroed one is empty. */
struct misses {
	double all;
	double near, far; /* served by L1 or L2; and not, or perhaps not. The rest does not say. */
	double near_cycles, far_cycles;
};

/* Add an entry with this weight. The profile needs PROFILE_DATA_SOURCE: one level in each entry. */
void misses__add(struct misses *misses, const struct profile_entry *entry, double weight);
/* The sum over all entries of a type. */
struct misses misses__of_type(const struct type_view *view, const struct viewed_type *viewed);

/* Whether most of the samples say if they were near or far, and so speak for the rest. */
bool misses__are_known(const struct misses *misses);

/* Whether they are known to be both few and cheap, so that avoiding them would gain little. */
bool misses__are_negligible(const struct misses *misses);

#endif
