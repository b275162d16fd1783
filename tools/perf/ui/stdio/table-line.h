/* SPDX-License-Identifier: GPL-2.0-only */
/* One line of a table in upstream's layout, and the widths of key columns. For report and diff. */
#ifndef UI_STDIO_TABLE_LINE_H
#define UI_STDIO_TABLE_LINE_H

#include <stdio.h>

#include "lib/cli/palette.h"
#include "util/view/report/rows.h"

#define COLUMN_GAP "  "

struct table_style {
	const char *separator; /* -t; NULL for spaces */
	/* Upstream does not widen the data type columns for their text. This does. */
	bool aligns_all;
	bool quiet; /* no header */
	const struct palette *palette;
};

/* Set `style` and `out`, and zero the rest. */
struct table_line {
	const struct table_style *style;
	FILE *out;
	struct textbuf text;
	bool has_cells;
};

/* Frees the text. */
void table_line__deinit(struct table_line *line);

/* Begin a line of the header, in which the "# " stands for the gap before the first cell. */
void table_line__begin_comment(struct table_line *line);
/* Add what goes before a cell. */
void table_line__next_cell(struct table_line *line);
/* Append `filler` so many times. */
void table_line__repeat(struct table_line *line, char filler, size_t count);
/* A cell of dots. */
void table_line__underline(struct table_line *line, size_t width);
/* Text from the recording, padded to `width`. A separator in it becomes ".". */
void table_line__add_name(struct table_line *line, const char *name, size_t width);
/* Write the line with a newline, and start an empty one. */
void table_line__print(struct table_line *line);

/* The width of each of the format's keys in this table. */
void table_style__key_widths(const struct table_style *style, const struct report_view *view,
			     const struct report_table *table, size_t widths[REPORT_MAX_COLUMNS]);

#endif
