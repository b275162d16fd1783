/* SPDX-License-Identifier: GPL-2.0-only */
/* The columns of figures in a report: their titles, widths and text. */
#ifndef UI_STDIO_REPORT_FIELDS_H
#define UI_STDIO_REPORT_FIELDS_H

#include "ui/stdio/table-line.h"

/* One column of one table. It holds a figure for each event, or for each part of a breakdown. */
struct field_column {
	const struct report_view *view;
	const struct report_table *table;
	enum report_field field;
	int figure_width;
	u32 parts; /* a bit for each column of a breakdown that some sample is in */
};

/* `figure_width` is 0 for the usual one. The column owns nothing. */
void field_column__init(struct field_column *column, const struct report_view *view,
			const struct report_table *table, enum report_field field,
			int figure_width);

/* In characters, of all its figures together. */
size_t field_column__width(const struct field_column *column);
/* Append the title, as wide as the column. */
void field_column__add_title(const struct field_column *column, struct table_line *line);
/* The line above the titles, which names a breakdown. */
void field_column__add_upper_title(const struct field_column *column, struct table_line *line);
/* Append a row's figures, padded to the column's width. */
void field_column__add_figures(const struct field_column *column, const struct report_row *row,
			       struct table_line *line);

#endif
