// SPDX-License-Identifier: GPL-2.0-only
#include "ui/stdio/table-line.h"

#include <string.h>

/* One long C++ name must not push every other row's next column off the screen. */
#define MAX_ALIGNED_WIDTH 60
#define NANOSECONDS_WIDTH 16 /* of the key time */

void table_line__deinit(struct table_line *line)
{
	textbuf__deinit(&line->text);
}

void table_line__begin_comment(struct table_line *line)
{
	textbuf__add(&line->text, "# ");
}

void table_line__next_cell(struct table_line *line)
{
	const char *separator = line->style->separator;
	bool is_comment = *textbuf__text(&line->text) == '#';

	if (line->has_cells || (!separator && !is_comment))
		textbuf__add(&line->text, separator ? separator : COLUMN_GAP);
	line->has_cells = true;
}

void table_line__repeat(struct table_line *line, char filler, size_t count)
{
	char run[64];

	memset(run, filler, sizeof(run));
	for (size_t size; count; count -= size) {
		size = MIN(count, sizeof(run));
		textbuf__add_bytes(&line->text, run, size);
	}
}

void table_line__underline(struct table_line *line, size_t width)
{
	table_line__next_cell(line);
	table_line__repeat(line, '.', width);
}

void table_line__add_name(struct table_line *line, const char *name, size_t width)
{
	const char *separator = line->style->separator;
	size_t start = line->text.len, length = strlen(name);

	/* A row must not pass for a comment. */
	if (separator && !start && *name == '#')
		textbuf__add(&line->text, "'");
	textbuf__add_bytes(&line->text, name, length);
	for (size_t i = start; separator && i < line->text.len; i++) {
		if (!strncmp(&line->text.items[i], separator, strlen(separator)))
			memset(&line->text.items[i], '.', strlen(separator));
	}
	table_line__repeat(line, ' ', width - MIN(width, length));
}

void table_line__print(struct table_line *line)
{
	textbuf__add(&line->text, "\n");
	fwrite(line->text.items, 1, line->text.len, line->out);
	textbuf__truncate(&line->text, 0);
	line->has_cells = false;
}

static size_t cell_width(const struct table_style *style, const struct sort_key *key,
			 const struct report_row *row, const char *cell)
{
	size_t reserved = key->reserved_width ? key->reserved_width(&row->source) : 0;

	if (key->flags & KEY_FITS_TEXT)
		return MAX(strlen(cell), reserved);
	return style->aligns_all && !row->is_below_limit ? MIN(strlen(cell), MAX_ALIGNED_WIDTH) : 0;
}

static void widen_for_rows(const struct table_style *style, const struct report_format *format,
			   const struct report_row *parent, size_t *widths)
{
	for (u32 i = 0; i < parent->nr_rows; i++) {
		const struct report_row *row = parent->rows[i];
		u32 first = format->level_starts[row->level];

		for (u32 key = first; key < format->level_starts[row->level + 1]; key++) {
			size_t width =
				cell_width(style, format->keys[key], row, row->cells[key - first]);

			widths[key] = MAX(widths[key], width);
		}
		widen_for_rows(style, format, row, widths);
	}
}

void table_style__key_widths(const struct table_style *style, const struct report_view *view,
			     const struct report_table *table, size_t widths[REPORT_MAX_COLUMNS])
{
	const struct report_format *format = view->format;

	for (u32 i = 0; i < format->nr_keys; i++) {
		widths[i] = MAX(strlen(format->keys[i]->header), format->keys[i]->min_width);
		if (view->options.nanoseconds && format->keys[i]->details & PROFILE_TIME_SLICE)
			widths[i] = NANOSECONDS_WIDTH;
	}
	widen_for_rows(style, format, &table->root, widths);
}
