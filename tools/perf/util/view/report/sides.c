// SPDX-License-Identifier: GPL-2.0-only
#include "util/view/report/sides.h"

#include <math.h>

#include "util/view/statistics.h"

struct side {
	struct moments periods;
	struct sample_counts total;
};

/*
 * A few runs can agree by luck. But a count of n samples varies by about sqrt(n) however steady the
 * program is, so the variance is taken to be at least that.
 */
static double variance_of(const struct side *side, const struct side *other)
{
	double period_of_sample = (double)side->total.period / (double)MAX(side->total.samples, 1);

	/* One run has no spread of its own, and is taken to vary as the other side's do. */
	return MAX(moments__variance(side->periods.count > 1 ? &side->periods : &other->periods),
		   side->periods.mean * period_of_sample);
}

/* Welch's test, which does not assume that both sides vary alike. */
static double margin_of(const struct side *old, const struct side *new)
{
	double nr_old = (double)old->periods.count, nr_new = (double)new->periods.count;
	double of_old = variance_of(old, new) / nr_old, of_new = variance_of(new, old) / nr_new;
	double variance = of_old + of_new, freedom = INFINITY; /* if only the counts vary */

	if (variance <= 0)
		return 0;
	if (nr_old > 1 && nr_new > 1)
		freedom = variance * variance /
			  (of_old * of_old / (nr_old - 1) + of_new * of_new / (nr_new - 1));
	else if (nr_old > 1 || nr_new > 1)
		freedom = MAX(nr_old, nr_new) - 1;
	return student_t_95(freedom) * sqrt(variance);
}

struct side_change sides_view__change(const struct sides_view *sides,
				      const struct report_table *table,
				      const struct report_row *row)
{
	struct side old = { 0 }, new = { 0 };
	struct side_change change;

	for (u32 slot = 0; slot < table->nr_events; slot++) {
		const struct sample_counts *counts =
			row ? &row->counts[slot].self :
			      report_view__total(&sides->diff.view, table, slot);
		struct side *side = slot < sides->nr_old ? &old : &new;

		moments__add(&side->periods, (double)counts->period);
		sample_counts__add(&side->total, counts);
	}
	change = (struct side_change){ .old = old.periods.mean,
				       .new = new.periods.mean,
				       .margin = margin_of(&old, &new) };
	change.is_noise = fabs(change.new - change.old) <= change.margin;
	return change;
}

struct ranked_row {
	struct report_row *row;
	struct side_change change;
	u32 position;
};

static int compare_ranks(const void *left, const void *right)
{
	const struct ranked_row *a = left, *b = right;

	return COMPARE(a->change.is_noise, b->change.is_noise) ?:
		       COMPARE(fabs(b->change.new - b->change.old), fabs(a->change.new - a->change.old)) ?:
		       COMPARE(a->position, b->position);
}

void sides_view__init(struct sides_view *sides, struct profile *profile,
		      const struct report_format *format, const struct diff_options *options,
		      u32 nr_old)
{
	sides->nr_old = nr_old;
	diff_view__init(&sides->diff, profile, format, options);
	vec__for_each(table, &sides->diff.view.tables) {
		struct report_row **rows = table->root.rows;
		VEC(struct ranked_row) ranked = { 0 };

		for (u32 i = 0; i < table->root.nr_rows; i++)
			vec__push(&ranked,
				  (struct ranked_row){
					  rows[i], sides_view__change(sides, table, rows[i]), i });
		vec__sort(&ranked, compare_ranks);
		vec__for_each(rank, &ranked)
			*rows++ = rank->row;
		vec__deinit(&ranked);
	}
}
