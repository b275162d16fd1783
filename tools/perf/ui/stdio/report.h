/* SPDX-License-Identifier: GPL-2.0-only */
/* `perf report --stdio`, in upstream's text. */
#ifndef UI_STDIO_REPORT_H
#define UI_STDIO_REPORT_H

#include "ui/stdio/table-line.h"
#include "util/view/report/rows.h"

struct report_style {
	struct table_style table;
	struct call_graph_options call_graph;
	unsigned int column_widths[REPORT_MAX_COLUMNS]; /* -w; 0 leaves a column as it is */
	/* A filter of one name is said once in the header, in place of its column. */
	const struct profile_filters *filters;
	bool is_weighed;	/* by latency */
	const char *sort_order; /* shown if so, unless NULL */
	bool shows_recording_header;
	unsigned int max_rows; /* of each table, counting only its first level; 0: all */
};

/* Print the header, each table with its call graphs, and the closing tip. */
void report_view__print(const struct report_view *view, const struct report_style *style,
			FILE *out);

/* For `perf top`: only the tables. With `clears`, they replace what the terminal shows. */
void report_view__print_live(const struct report_view *view, const struct report_style *style,
			     bool clears, FILE *out);

#endif
