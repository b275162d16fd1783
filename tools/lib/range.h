/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef LIB_RANGE_H
#define LIB_RANGE_H

#include "lib/base.h"

struct address_range {
	u64 low, high; /* half-open */
};

/* Never true of an empty range. */
static inline bool address_range__holds(struct address_range range, u64 address)
{
	return range.low <= address && address < range.high;
}

#endif
