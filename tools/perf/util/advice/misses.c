// SPDX-License-Identifier: GPL-2.0-only
#include "util/advice/misses.h"

/*
 * Typical latencies in cycles, for samples that have none: most stores, and under IBS every load
 * that hits L1. They are only compared with one another, and never shown.
 */
#define HIT_CYCLES 5
#define MISSED_L1_CYCLES 40
#define BEYOND_L2_CYCLES 100

/*
 * Misses matter from this share of the samples, or this share of the time. Four loads in 100 are
 * few, but at 400 cycles each they take three times as long as the other 96.
 */
#define LEAST_SHARE_OF_SAMPLES 0.05
#define LEAST_SHARE_OF_CYCLES (1.0 / 3)

void misses__add(struct misses *misses, const struct profile_entry *entry, double weight)
{
	const struct sample_counts *counts = &entry->counts;
	double cycles = counts->latency	  ? (double)counts->latency / (double)counts->with_latency :
			counts->beyond_l2 ? BEYOND_L2_CYCLES :
			counts->missed_l1 ? MISSED_L1_CYCLES :
					    HIT_CYCLES;

	misses->all += weight;
	if (counts->beyond_l2 || counts->missed_l1) {
		misses->far += weight;
		misses->far_cycles += weight * cycles;
	} else if (counts->with_level) {
		misses->near += weight;
		misses->near_cycles += weight * cycles;
	}
}

struct misses misses__of_type(const struct type_view *view, const struct viewed_type *viewed)
{
	struct misses misses = { 0 };

	vec__for_each(site, &viewed->sites) {
		vec__for_each(entry, &site->entries)
			misses__add(&misses, *entry, type_view__weigh(view, *entry));
	}
	return misses;
}

bool misses__are_known(const struct misses *misses)
{
	return 2 * (misses->near + misses->far) > misses->all;
}

bool misses__are_negligible(const struct misses *misses)
{
	return misses__are_known(misses) &&
	       misses->far < LEAST_SHARE_OF_SAMPLES * (misses->near + misses->far) &&
	       misses->far_cycles <
		       LEAST_SHARE_OF_CYCLES * (misses->near_cycles + misses->far_cycles);
}
