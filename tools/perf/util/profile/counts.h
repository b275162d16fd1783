/* SPDX-License-Identifier: GPL-2.0-only */
/* What is known of a set of samples. Every total in every output is a sum of these. */
#ifndef UTIL_PROFILE_COUNTS_H
#define UTIL_PROFILE_COUNTS_H

#include "lib/base.h"

struct sample_counts {
	u64 samples;
	u64 period;
	u64 guessed, guessed_period; /* of those whose type rests on a guess; needs PROFILE_TYPES */
	u64 latency;		     /* the sum of the samples' weights */
	u64 with_latency;	     /* samples whose weight was measured */
	/* Samples by their data source, which only memory events have. */
	u64 loads, stores;
	u64 with_level; /* the level that served them is known */
	u64 beyond_l2;	/* of those */
	u64 missed_l1;	/* and nothing says who served them, so they are not `with_level` */
	u64 hitm;	/* the line was modified in another core's cache */
};

/* Add `more` to `sum`. */
static inline void sample_counts__add(struct sample_counts *sum, const struct sample_counts *more)
{
	sum->samples += more->samples;
	sum->period += more->period;
	sum->guessed += more->guessed;
	sum->guessed_period += more->guessed_period;
	sum->latency += more->latency;
	sum->with_latency += more->with_latency;
	sum->loads += more->loads;
	sum->stores += more->stores;
	sum->with_level += more->with_level;
	sum->beyond_l2 += more->beyond_l2;
	sum->missed_l1 += more->missed_l1;
	sum->hitm += more->hitm;
}

/* 0 if `whole` is 0. */
static inline double percent_of(u64 part, u64 whole)
{
	return whole ? 100.0 * (double)part / (double)whole : 0;
}

#endif
