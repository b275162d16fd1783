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

/* A row's cell for a key. A field that has moved says from where; that text is in `scratch`. */
const char *diff_row__key_text(const struct diff_view *diff, const struct report_row *row, u32 key,
			       struct textbuf *scratch);

#endif
