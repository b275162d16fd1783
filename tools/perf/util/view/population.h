/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * How many cache lines, or instances, a program touches, from a sample of its addresses.
 *
 * A few thousand samples see all of a small set many times, and a tiny part of a large one once.
 * So there are two estimates, and the sample says which holds:
 *
 * - By repeats (Chao's estimator of unseen species). If f1 units were seen once and f2 twice, about
 *   f1^2 / 2 f2 were not seen. Uneven use makes that too low, and with no repeats it has no bound.
 * - By extent. Addresses that are spread evenly over a range are taken to be a sample of all of it.
 *   That is too high if other data lies between them.
 *
 * 2,000 samples over 64 MiB repeat about twice, just as a full range predicts, so the range counts.
 * If 100 of them were repeats, it would be some 20,000 lines that are scattered over that range.
 */
#ifndef UTIL_VIEW_POPULATION_H
#define UTIL_VIEW_POPULATION_H

#include "lib/base.h"

struct sighting {
	u64 space; /* addresses of different spaces have nothing to do with one another */
	u64 address;
	bool in_array; /* its neighbours in memory are known to be of its kind */
};

struct estimate {
	double low, value, high;
};

/* The distinct units of `unit` bytes, which is not 0, that `sightings` are drawn from. Sorts them.
 */
struct estimate population__estimate(struct sighting *sightings, size_t count, u64 unit);

#endif
