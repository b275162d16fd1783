// SPDX-License-Identifier: GPL-2.0-only
#include "util/view/statistics.h"

#include <math.h>

/* Welford's method, which loses no precision when the figures are large and close together. */
void moments__add(struct moments *moments, double figure)
{
	double distance = figure - moments->mean;

	moments->mean += distance / (double)++moments->count;
	moments->squares += distance * (figure - moments->mean);
}

double moments__variance(const struct moments *moments)
{
	return moments->count > 1 ? moments->squares / (double)(moments->count - 1) : 0;
}

double student_t_95(double freedom)
{
	static const double first[] = { 12.706, 4.303, 3.182, 2.776, 2.571 };
	const double z = 1.959964, n = floor(freedom);
	const size_t nr_first = ARRAY_SIZE(first);

	if (n <= (double)nr_first)
		return first[n > 1 ? (size_t)n - 1 : 0];
	/* The Cornish-Fisher series around the normal quantile z; within 0.001 from here on. */
	return z + (pow(z, 3) + z) / (4 * n) +
	       (5 * pow(z, 5) + 16 * pow(z, 3) + 3 * z) / (96 * n * n) +
	       (3 * pow(z, 7) + 19 * pow(z, 5) + 17 * pow(z, 3) - 15 * z) / (384 * n * n * n);
}

struct time_ratio time_ratio__of_pairs(const double *old, const double *new, size_t count)
{
	struct moments logs = { 0 };
	struct time_ratio result;
	double margin;

	for (size_t i = 0; i < count; i++)
		moments__add(&logs, log(new[i] / old[i]));
	margin = student_t_95((double)count - 1) * sqrt(moments__variance(&logs) / (double)count);
	result = (struct time_ratio){ exp(logs.mean), exp(logs.mean - margin),
				      exp(logs.mean + margin), VERDICT_UNDECIDED };
	if (result.high < 1)
		result.verdict = VERDICT_FASTER;
	else if (result.low > 1)
		result.verdict = VERDICT_SLOWER;
	return result;
}
