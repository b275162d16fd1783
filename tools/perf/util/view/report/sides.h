/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A diff of two sides, old and new, with any number of recordings of each: what one run of each
 * costs on average, and whether the change is more than runs differ by anyway.
 */
#ifndef UTIL_VIEW_REPORT_SIDES_H
#define UTIL_VIEW_REPORT_SIDES_H

#include "util/view/report/diff.h"

struct sides_view {
	struct diff_view diff; /* with a slot for each recording, the old ones first */
	u32 nr_old;
};

struct side_change {
	double old, new; /* the mean period of a recording */
	double margin;	 /* of the 95% interval around `new - old` */
	bool is_noise;	 /* that interval holds 0 */
};

/*
 * The profile is as for diff_view__init(), and has inputs after its first `nr_old`. In each table
 * the changes beyond noise come first, the largest first. Free it with diff_view__deinit().
 */
void sides_view__init(struct sides_view *sides, struct profile *profile,
		      const struct report_format *format, const struct diff_options *options,
		      u32 nr_old);

/* Of a row; or with NULL, of the table's total. */
struct side_change sides_view__change(const struct sides_view *sides,
				      const struct report_table *table,
				      const struct report_row *row);

#endif
