// SPDX-License-Identifier: GPL-2.0-only
#include "ui/stdio/report-fields.h"

#include <inttypes.h>
#include <string.h>

#define PERCENT_WIDTH 8
#define COUNT_WIDTH 12
#define PART_WIDTH 7

static const char *const titles[FIELD_BREAKDOWN] = {
	[FIELD_OVERHEAD] = "Overhead", [FIELD_OVERHEAD_SYS] = "sys",
	[FIELD_OVERHEAD_US] = "usr",   [FIELD_OVERHEAD_CHILDREN] = "Children",
	[FIELD_SAMPLES] = "Samples",   [FIELD_PERIOD] = "Period",
	[FIELD_WEIGHT1] = "Weight1",   [FIELD_WEIGHT2] = "Weight2",
	[FIELD_WEIGHT3] = "Weight3",
};

static bool is_count(enum report_field field)
{
	return field == FIELD_SAMPLES || field == FIELD_PERIOD;
}

static bool is_breakdown(const struct field_column *column)
{
	return column->field >= FIELD_BREAKDOWN;
}

static enum breakdown breakdown_of(const struct field_column *column)
{
	return (enum breakdown)(column->field - FIELD_BREAKDOWN);
}

static u32 find_parts(const struct field_column *column)
{
	const struct report_row *root = &column->table->root;
	u64 periods[BREAKDOWN_MAX_COLUMNS] = { 0 };
	u32 parts = 0;

	for (u32 i = 0; i < root->nr_rows; i++)
		report_row__add_breakdown(root->rows[i], breakdown_of(column), periods);
	for (u32 part = 0; part < BREAKDOWN_MAX_COLUMNS; part++)
		parts |= periods[part] ? BIT(part) : 0;
	return parts;
}

void field_column__init(struct field_column *column, const struct report_view *view,
			const struct report_table *table, enum report_field field, int figure_width)
{
	*column = (struct field_column){ view, table, field, figure_width, 0 };
	if (is_breakdown(column)) {
		column->figure_width = PART_WIDTH;
		column->parts = find_parts(column);
	} else if (!figure_width) {
		column->figure_width = is_count(field) ? COUNT_WIDTH : PERCENT_WIDTH;
	}
}

size_t field_column__width(const struct field_column *column)
{
	size_t nr_figures = is_breakdown(column) ? (size_t)__builtin_popcount(column->parts) :
						   column->table->nr_events;

	return nr_figures * column->figure_width;
}

void field_column__add_title(const struct field_column *column, struct table_line *line)
{
	bool is_self = column->field == FIELD_OVERHEAD && column->view->format->has_children;

	if (!is_breakdown(column))
		textbuf__printf(&line->text, "%*s", (int)field_column__width(column),
				is_self ? "Self" : titles[column->field]);
	for_each_bit(part, column->parts)
		textbuf__printf(&line->text, "%*s", PART_WIDTH,
				breakdown__text(breakdown_of(column))->columns[part]);
}

void field_column__add_upper_title(const struct field_column *column, struct table_line *line)
{
	const char *title =
		is_breakdown(column) ? breakdown__text(breakdown_of(column))->title : "";
	size_t width = field_column__width(column);
	size_t spare = width - MIN(width, strlen(title) + strlen("  "));

	if (!is_breakdown(column) || spare < strlen("--")) {
		textbuf__printf(&line->text, "%*s", (int)width, title);
		return;
	}
	table_line__repeat(line, '-', spare / 2);
	textbuf__printf(&line->text, " %s ", title);
	table_line__repeat(line, '-', spare - spare / 2);
}

static void add_breakdown(const struct field_column *column, const struct report_row *row,
			  struct table_line *line)
{
	u64 periods[BREAKDOWN_MAX_COLUMNS] = { 0 }, total = 0;

	report_row__add_breakdown(row, breakdown_of(column), periods);
	for (u32 slot = 0; slot < column->table->nr_events; slot++)
		total += report_view__total(column->view, column->table, slot)->period;
	for_each_bit(part, column->parts)
		textbuf__printf(&line->text, "%*.1f%%", PART_WIDTH - 1,
				percent_of(periods[part], total));
}

/* Gives the number of bytes that take no room: those of the colour. */
static size_t add_figure(const struct field_column *column, const struct report_row *row, u32 slot,
			 struct table_line *line)
{
	const struct palette *palette = line->style->palette;
	int width = line->style->separator ? 0 : column->figure_width - 1;
	u64 amount = report_row__amount(row, slot, column->field);
	const char *color;
	double percent;

	if (is_count(column->field)) {
		textbuf__printf(&line->text, " %*" PRIu64, width, amount);
		return 0;
	}
	if (column->field >= FIELD_WEIGHT1) {
		textbuf__printf(&line->text, " %*.1f", width,
				(double)amount / (double)MAX(row->counts[slot].self.samples, 1));
		return 0;
	}
	percent = percent_of(amount, report_view__total(column->view, column->table, slot)->period);
	color = palette__for_percent(palette, percent);
	textbuf__printf(&line->text, "%s %*.2f%%%s", color, MAX(width - 1, 0), percent,
			*color ? palette->reset : "");
	return *color ? strlen(color) + strlen(palette->reset) : 0;
}

void field_column__add_figures(const struct field_column *column, const struct report_row *row,
			       struct table_line *line)
{
	size_t end = line->text.len + field_column__width(column);

	if (is_breakdown(column)) {
		add_breakdown(column, row, line);
		return;
	}
	for (u32 slot = 0; slot < column->table->nr_events; slot++)
		end += add_figure(column, row, slot, line);
	table_line__repeat(line, ' ', end - MIN(end, line->text.len));
}
