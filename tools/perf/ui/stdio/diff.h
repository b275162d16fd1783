/* SPDX-License-Identifier: GPL-2.0-only */
/* `perf diff`, in upstream's text. */
#ifndef UI_STDIO_DIFF_H
#define UI_STDIO_DIFF_H

#include "ui/stdio/table-line.h"
#include "util/view/report/diff.h"

struct diff_style {
	struct table_style table;
	bool show_periods, show_formula;
};

/* Print a table for each event that the recordings share. */
void diff_view__print(const struct diff_view *diff, const struct diff_style *style, FILE *out);

#endif
