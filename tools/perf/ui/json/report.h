/* SPDX-License-Identifier: GPL-2.0-only */
/* `perf report --json` and `perf diff --json`. See Documentation/reference/exports.md. */
#ifndef UI_JSON_REPORT_H
#define UI_JSON_REPORT_H

#include <stdio.h>

#include "util/view/report/rows.h"
#include "util/view/report/sides.h"
#include "util/view/timing.h"

/* The view must have GROUPING_ALL. Call paths are listed unless their style is none. */
void report_view__print_json(const struct report_view *view,
			     const struct call_graph_options *call_graph, FILE *out);

/* `sides` is NULL; or for --vs, the view that holds `diff`. */
void diff_view__print_json(const struct diff_view *diff, const struct sides_view *sides, FILE *out);

/* `perf compare --json`, with a view for each list of keys. There may be none. */
void timing__print_json(const struct timing *timing, const struct sides_view *views,
			size_t nr_views, FILE *out);

#endif
