/* SPDX-License-Identifier: GPL-2.0-only */
/* 95% confidence intervals, by Student's t, for the few runs that people have patience for. */
#ifndef UTIL_VIEW_STATISTICS_H
#define UTIL_VIEW_STATISTICS_H

#include "lib/base.h"

/* The mean and spread of some figures. A zeroed one has none yet. */
struct moments {
	size_t count;
	double mean, squares; /* the sum of squared distances from the mean */
};

/* Count one more figure. */
void moments__add(struct moments *moments, double figure);
/* The sample variance; 0 for fewer than two figures. */
double moments__variance(const struct moments *moments);

/* The number of standard errors that a two-sided 95% interval reaches. `freedom` is at least 1. */
double student_t_95(double freedom);

enum verdict {
	VERDICT_UNDECIDED,
	VERDICT_FASTER,
	VERDICT_SLOWER,
};

struct time_ratio {
	double ratio, low, high; /* new over old */
	enum verdict verdict;
};

/*
 * From the times of `count` pairs of runs, at least two. It is the geometric mean of the pairs'
 * ratios, so whatever slows both runs of a pair alike, such as a busy neighbour, cancels.
 */
struct time_ratio time_ratio__of_pairs(const double *old, const double *new, size_t count);

#endif
