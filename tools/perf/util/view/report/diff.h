/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Several recordings side by side: a report with a slot for each input, the baseline first.
 *
 * Rows match by name. A change of layout moves fields and makes a new type, and a rebuild moves
 * functions, so offsets, layouts and addresses are left out of the match.
 */
#ifndef UTIL_VIEW_REPORT_DIFF_H
#define UTIL_VIEW_REPORT_DIFF_H

#include "util/view/report/rows.h"

enum diff_method {
	DIFF_DELTA_ABS, /* the change in share, ordered by its size */
	DIFF_DELTA,	/* the same, gains first */
	DIFF_RATIO,	/* of the periods */
	DIFF_WEIGHTED,	/* the difference of the periods, each times its weight */
	DIFF_PERIOD,	/* the difference of the periods, ordered by its size */
};

struct diff_options {
	enum diff_method method;
	s64 baseline_weight, weight; /* of DIFF_WEIGHTED */
	unsigned int order;	     /* the input whose change orders the rows; 0: the baseline */
	bool baseline_only;
	bool relative, verbose, short_names; /* as in a report */
};

/* Set the method from the argument of -c: "ratio", "wdiff:1,2". -1 and `error` if it is none. */
int diff_options__parse_method(struct diff_options *options, const char *text, struct error *error);

struct diff_view {
	/* Its rows' cells describe the last input that has the row. */
	struct report_view view;
	struct diff_options options;
};

/*
 * Match the inputs' rows. The profile must keep its inputs' events apart, and with `format` outlive
 * the view. There are no tables if the inputs share no event.
 */
void diff_view__init(struct diff_view *diff, struct profile *profile,
		     const struct report_format *format, const struct diff_options *options);
/* Free its rows. */
void diff_view__deinit(struct diff_view *diff);

/* From the baseline to input `slot`, by the chosen method. False if it is not defined. */
bool diff_view__change(const struct diff_view *diff, const struct report_table *table,
		       const struct report_row *row, u32 slot, double *change);

/* Of the row's entries from one input, that with the lowest offset; NULL if it has none. */
const struct profile_entry *diff_row__first_entry(const struct report_row *row, u32 slot);

#endif
