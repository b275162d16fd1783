// SPDX-License-Identifier: GPL-2.0-only
#include "ui/stdio/diff.h"

#include <inttypes.h>
#include <string.h>

#include "ui/event-text.h"
#include "ui/guess-text.h"
#include "ui/stdio/text-filter.h"

enum figure {
	FIGURE_BASELINE,
	FIGURE_BASE_PERIOD,
	FIGURE_DELTA,
	FIGURE_DELTA_ABS,
	FIGURE_RATIO,
	FIGURE_WEIGHTED,
	FIGURE_PERIOD_CHANGE,
	FIGURE_FORMULA,
	FIGURE_PERIOD,
};

static const struct {
	const char *title;
	size_t width;
} figures[] = {
	[FIGURE_BASELINE] = { "Baseline", 8 },
	[FIGURE_BASE_PERIOD] = { "Base period", 14 },
	[FIGURE_DELTA] = { "Delta", 7 },
	[FIGURE_DELTA_ABS] = { "Delta Abs", 9 },
	[FIGURE_RATIO] = { "Ratio", 14 },
	[FIGURE_WEIGHTED] = { "Weighted diff", 14 },
	[FIGURE_PERIOD_CHANGE] = { "Period diff", 14 },
	[FIGURE_FORMULA] = { "Formula", 70 },
	[FIGURE_PERIOD] = { "Period", 14 },
};

struct figure_column {
	enum figure figure;
	u32 slot;
	char title[32];
	size_t width;
};

struct diff_printer {
	const struct diff_view *diff;
	const struct diff_style *style;
	const struct report_table *table;
	struct table_line line;
	struct textbuf cell; /* scratch */
	VEC(struct figure_column) columns;
	size_t key_widths[REPORT_MAX_COLUMNS];
};

static void add_column(struct diff_printer *printer, enum figure figure, u32 slot)
{
	struct figure_column column = { .figure = figure, .slot = slot };

	if (printer->diff->view.profile->inputs.len > 2)
		snprintf(column.title, sizeof(column.title), "%s/%u", figures[figure].title, slot);
	else
		snprintf(column.title, sizeof(column.title), "%s", figures[figure].title);
	column.width = MAX(figures[figure].width, strlen(column.title));
	vec__push(&printer->columns, column);
}

static void plan_columns(struct diff_printer *printer)
{
	static const enum figure of_method[] = {
		[DIFF_DELTA_ABS] = FIGURE_DELTA_ABS,  [DIFF_DELTA] = FIGURE_DELTA,
		[DIFF_RATIO] = FIGURE_RATIO,	      [DIFF_WEIGHTED] = FIGURE_WEIGHTED,
		[DIFF_PERIOD] = FIGURE_PERIOD_CHANGE,
	};
	enum diff_method method = printer->diff->options.method;

	add_column(printer, FIGURE_BASELINE, 0);
	if (printer->style->show_periods)
		add_column(printer, FIGURE_BASE_PERIOD, 0);
	for (u32 slot = 1; slot < printer->diff->view.profile->inputs.len; slot++) {
		if (method == DIFF_PERIOD)
			add_column(printer, FIGURE_DELTA, slot);
		add_column(printer, of_method[method], slot);
		if (printer->style->show_formula)
			add_column(printer, FIGURE_FORMULA, slot);
		if (printer->style->show_periods)
			add_column(printer, FIGURE_PERIOD, slot);
	}
}

static u64 total_of(const struct diff_printer *printer, u32 slot)
{
	return report_view__total(&printer->diff->view, printer->table, slot)->period;
}

static void add_formula(struct diff_printer *printer, u64 before, u64 after, u32 slot)
{
	const struct diff_options *options = &printer->diff->options;
	struct textbuf *cell = &printer->cell;

	if (options->method == DIFF_RATIO)
		textbuf__printf(cell, "%" PRIu64 " / %" PRIu64, after, before);
	else if (options->method == DIFF_PERIOD)
		textbuf__printf(cell, "%" PRIu64 " - %" PRIu64, after, before);
	else if (options->method == DIFF_WEIGHTED)
		textbuf__printf(cell, "(%" PRIu64 " * %" PRId64 ") - (%" PRIu64 " * %" PRId64 ")",
				after, options->weight, before, options->baseline_weight);
	else
		textbuf__printf(cell,
				"(%" PRIu64 " * 100 / %" PRIu64 ") - (%" PRIu64 " * 100 / %" PRIu64
				")",
				after, total_of(printer, slot), before, total_of(printer, 0));
}

/* Gives the percentage that colours it. */
static double format_figure(struct diff_printer *printer, const struct figure_column *column,
			    const struct report_row *row)
{
	u64 before = row->counts[0].self.period, after = row->counts[column->slot].self.period;
	double share = percent_of(before, total_of(printer, 0)), change;
	double delta = percent_of(after, total_of(printer, column->slot)) - share;
	bool has_change =
		diff_view__change(printer->diff, printer->table, row, column->slot, &change);
	bool is_present = row->counts[column->slot].self.samples;
	struct textbuf *cell = &printer->cell;

	switch (column->figure) {
	case FIGURE_BASELINE:
		if (is_present)
			textbuf__printf(cell, printer->style->table.separator ? "%.2f" : "%.2f%%",
					share);
		return share;
	case FIGURE_DELTA:
	case FIGURE_DELTA_ABS:
		if (has_change)
			textbuf__printf(cell, "%+.2f%%", delta);
		return delta;
	case FIGURE_RATIO:
	case FIGURE_WEIGHTED:
		if (has_change)
			textbuf__printf(cell, "%.*f", column->figure == FIGURE_RATIO ? 6 : 0,
					change);
		else if (is_present)
			textbuf__add(cell, "N/A");
		return 0;
	case FIGURE_PERIOD_CHANGE:
		textbuf__printf(cell, "%+.0f", change);
		return 0;
	case FIGURE_FORMULA:
		if (has_change)
			add_formula(printer, before, after, column->slot);
		return 0;
	default:
		if (has_change || is_present || column->figure == FIGURE_BASE_PERIOD)
			textbuf__printf(cell, "%" PRIu64, after);
		return 0;
	}
}

static void add_figure(struct diff_printer *printer, const struct figure_column *column,
		       const struct report_row *row)
{
	const struct table_style *style = &printer->style->table;
	const char *color;

	textbuf__truncate(&printer->cell, 0);
	color = palette__for_percent(style->palette, format_figure(printer, column, row));
	table_line__next_cell(&printer->line);
	textbuf__printf(&printer->line.text, style->separator ? "%s%-*s%s" : "%s%*s%s", color,
			(int)column->width, textbuf__text(&printer->cell),
			*color ? style->palette->reset : "");
}

const char *diff_row__key_text(const struct diff_view *diff, const struct report_row *row, u32 key,
			       struct textbuf *scratch)
{
	const struct profile_entry *before;

	if (strcmp(diff->view.format->keys[key]->name, "typeoff") != 0)
		return row->cells[key];
	before = diff_row__first_entry(row, 0);
	if (!before || !before->access->field ||
	    before->access->offset == row->source.entry->access->offset)
		return row->cells[key];
	textbuf__truncate(scratch, 0);
	textbuf__printf(scratch, "%s [was +%#" PRIx64 "]", row->cells[key], before->access->offset);
	return textbuf__text(scratch);
}

static void print_row(struct diff_printer *printer, const struct report_row *row)
{
	const struct report_format *format = printer->diff->view.format;

	vec__for_each(column, &printer->columns)
		add_figure(printer, column, row);
	for (u32 key = 0; key < format->nr_keys; key++) {
		bool pads = key + 1 < format->nr_keys || format->keys[key]->flags & KEY_ALWAYS_PADS;

		table_line__next_cell(&printer->line);
		table_line__add_name(&printer->line,
				     diff_row__key_text(printer->diff, row, key, &printer->cell),
				     pads ? printer->key_widths[key] : 0);
	}
	table_line__print(&printer->line);
}

static void print_titles(struct diff_printer *printer)
{
	const struct report_format *format = printer->diff->view.format;
	struct table_line *line = &printer->line;

	table_line__begin_comment(line);
	vec__for_each(column, &printer->columns) {
		table_line__next_cell(line);
		textbuf__printf(&line->text, "%*s", (int)column->width, column->title);
	}
	for (u32 key = 0; key < format->nr_keys; key++) {
		table_line__next_cell(line);
		textbuf__printf(&line->text, "%-*s", (int)printer->key_widths[key],
				format->keys[key]->header);
	}
	table_line__print(line);
	if (line->style->separator)
		return;
	table_line__begin_comment(line);
	vec__for_each(column, &printer->columns)
		table_line__underline(line, column->width);
	for (u32 key = 0; key < format->nr_keys; key++)
		table_line__underline(line, printer->key_widths[key]);
	table_line__print(line);
	fputs("#\n", line->out);
}

static void print_header(struct diff_printer *printer)
{
	const struct profile *profile = printer->diff->view.profile;
	const struct report_table *table = printer->table;
	FILE *out = printer->line.out;

	fprintf(out, "# Event '%s'\n", profile->events.items[table->events[0]].name);
	if (profile->details & PROFILE_TYPES) {
		/* Shares hide a speed-up: the slow field can keep its 90% of a run half as long. */
		fprintf(out, "# Event count (approx.): %" PRIu64, total_of(printer, 0));
		for (u32 slot = 1; slot < table->nr_events; slot++)
			fprintf(out, " -> %" PRIu64 " (%+.2f%%)", total_of(printer, slot),
				percent_of(total_of(printer, slot), total_of(printer, 0)) - 100);
		fputc('\n', out);
		events__print_notes(profile, table->events[0], 1, out);
	}
	fputs("#\n", out);
	if (profile->inputs.len > 2 || printer->diff->options.verbose) {
		fputs("# Data files:\n", out);
		for (size_t i = 0; i < profile->inputs.len; i++)
			fprintf(out, "#  [%zu] %s %s\n", i, profile->inputs.items[i],
				i ? "" : "(Baseline)");
		fputs("#\n", out);
	}
	print_titles(printer);
}

void diff_view__print(const struct diff_view *diff, const struct diff_style *style, FILE *out)
{
	struct text_filter filter __cleanup(text_filter__end) = { .separator =
									  style->table.separator };
	struct diff_printer printer = { diff, style, .line.style = &style->table };

	out = printer.line.out = text_filter__begin(&filter, out);
	plan_columns(&printer);
	vec__for_each(table, &diff->view.tables) {
		printer.table = table;
		table_style__key_widths(&style->table, &diff->view, table, printer.key_widths);
		if (table != diff->view.tables.items && !style->table.quiet)
			fputc('\n', out);
		if (!style->table.quiet)
			print_header(&printer);
		for (u32 i = 0; i < table->root.nr_rows; i++)
			print_row(&printer, table->root.rows[i]);
	}
	if (!style->table.quiet)
		profile__print_guesses(diff->view.profile, out);
	vec__deinit(&printer.columns);
	textbuf__deinit(&printer.cell);
	table_line__deinit(&printer.line);
}
