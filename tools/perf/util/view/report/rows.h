/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The rows of a report, grouped by its keys and in order. Text, JSON, the TUI and diff show these.
 *
 * A table is one event, or several side by side. Its rows form a tree with the format's levels; a
 * report that is no hierarchy has one level. A row keeps the entries that it counts, so rarer
 * figures and call graphs are worked out from them only when shown.
 */
#ifndef UTIL_VIEW_REPORT_ROWS_H
#define UTIL_VIEW_REPORT_ROWS_H

#include "util/profile/call-graph.h"
#include "util/view/report/format.h"
#include "util/view/report/tables.h"

struct row_counts {
	struct sample_counts self;
	u64 children_period; /* with its callees'; `self.period` unless the format has children */
};

struct report_row {
	struct report_row *parent; /* NULL for a table's root */
	struct report_row **rows;  /* of the next level, in order */
	u32 nr_rows;
	u32 level;
	struct row_counts *counts; /* one for each event of the table */
	/* One for each key of its level. */
	struct key_value *values;
	const char **cells;
	struct key_source source; /* of its first item */
	const struct row_item *items;
	u32 depth;	     /* of its longest call chain; known only if the format has children */
	bool is_below_limit; /* --percent-limit hides it */
};

struct report_table {
	u32 *events; /* indexes in the profile */
	u32 nr_events;
	struct report_row root;
};

struct report_view_options {
	enum event_grouping grouping;
	bool keep_empty_events;
	bool relative; /* 100% is what passed the filters */
	bool verbose, short_names, nanoseconds;
	bool chains_start_at_callee; /* as their call graphs will */
	double percent_limit;
	unsigned int sort_slot; /* the event of a group to sort by */
	/* Optional: which samples the rows count. The totals stay as they are. */
	bool (*keeps)(const struct key_source *source, const void *context);
	const void *keeps_context;
};

struct report_view {
	struct profile *profile;
	const struct report_format *format;
	struct report_view_options options;
	VEC(struct report_table) tables;
	struct arena arena;
	struct arena item_arena; /* apart, so that the rows lie close together */
	struct textbuf scratch;
};

/*
 * Make and sort the rows. The profile must have the format's details. Both must outlive the view.
 */
void report_view__init(struct report_view *view, struct profile *profile,
		       const struct report_format *format,
		       const struct report_view_options *options);
/* Free its tables and rows. */
void report_view__deinit(struct report_view *view);

/* Write a row's cells again, after giving it another source. */
void report_view__format_cells(struct report_view *view, struct report_row *row);

/* What percentages of that event are of. */
const struct sample_counts *report_view__total(const struct report_view *view,
					       const struct report_table *table, u32 slot);

/* The period behind an overhead, a count, or the sum behind a mean weight. Not for breakdowns. */
u64 report_row__amount(const struct report_row *row, u32 slot, enum report_field field);
/* Add the row's period, over all events, to each column of a breakdown. */
void report_row__add_breakdown(const struct report_row *row, enum breakdown breakdown,
			       u64 periods[BREAKDOWN_MAX_COLUMNS]);

#endif
