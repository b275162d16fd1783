/* SPDX-License-Identifier: GPL-2.0-only */
/* `perf report --json` and `perf diff --json`. See Documentation/reference/exports.md. */
#ifndef UI_JSON_REPORT_H
#define UI_JSON_REPORT_H

#include <stdio.h>

#include "util/view/report/rows.h"
#include "util/view/report/diff.h"

/* The view must have GROUPING_ALL. Call paths are listed unless their style is none. */
void report_view__print_json(const struct report_view *view,
			     const struct call_graph_options *call_graph, FILE *out);

void diff_view__print_json(const struct diff_view *diff, FILE *out);

#endif
