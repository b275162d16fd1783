// SPDX-License-Identifier: GPL-2.0-only
#include "ui/stdio/report.h"

#include <inttypes.h>
#include <string.h>

#include "ui/event-text.h"
#include "ui/guess-text.h"
#include "ui/stdio/call-graph.h"
#include "ui/stdio/recording-summary.h"
#include "ui/stdio/report-fields.h"
#include "ui/stdio/text-filter.h"

#define CLEAR_SCREEN "\033[H\033[2J"
#define LEVEL_INDENT 3
#define UTF8_TAIL_MASK 0xc0
#define UTF8_TAIL 0x80

struct text_column {
	const struct sort_key *key; /* NULL: it is `field` */
	u32 key_index;
	struct field_column field;
	size_t width;
	bool is_cut; /* the user fixed its width */
};

struct table_printer {
	const struct report_view *view;
	const struct report_table *table;
	const struct report_style *style;
	struct table_line line;
	struct text_column columns[REPORT_MAX_COLUMNS];
	u32 nr_columns;
};

/* If a filter gives one name for this key, as --comms=lua does, that name; else NULL. */
static const char *sole_name(const struct profile_filters *filters, const char *key)
{
	const char *names = !strcmp(key, "dso")	   ? filters->dsos :
			    !strcmp(key, "comm")   ? filters->comms :
			    !strcmp(key, "symbol") ? filters->symbols :
						     NULL;

	return names__are_one(names) ? names : NULL;
}

/* A key that a filter pins to one name loses its column, unless no key would be left. */
static bool may_leave_out_keys(const struct table_printer *printer)
{
	const struct report_format *format = printer->view->format;

	for (u32 i = 0; !format->is_hierarchy && i < format->nr_keys; i++) {
		if (!sole_name(printer->style->filters, format->keys[i]->name))
			return true;
	}
	return false;
}

static void plan_columns(struct table_printer *printer)
{
	const struct report_columns *wanted = &printer->view->format->columns;
	size_t key_widths[REPORT_MAX_COLUMNS];

	table_style__key_widths(&printer->style->table, printer->view, printer->table, key_widths);
	for (u32 i = 0; i < wanted->len; i++) {
		const struct report_column *each = &wanted->items[i];
		unsigned int fixed = printer->style->column_widths[i];
		struct text_column column = { each->key, each->index, .is_cut = fixed };

		if (!each->key) {
			field_column__init(&column.field, printer->view, printer->table,
					   each->index, (int)fixed);
			column.width = field_column__width(&column.field);
		} else if (sole_name(printer->style->filters, each->key->name) &&
			   may_leave_out_keys(printer)) {
			continue;
		} else {
			column.width = fixed ? fixed : key_widths[each->index];
		}
		printer->columns[printer->nr_columns++] = column;
	}
}

#define for_each_column(column, printer)                                                           \
	for (const struct text_column *column = (printer)->columns;                                \
	     (column) < (printer)->columns + (printer)->nr_columns; (column)++)

/* A copy of at most `width` bytes, which never ends in the middle of a UTF-8 character. */
static char *cut_name(const char *name, size_t width)
{
	size_t length = strnlen(name, width);

	while (length && ((u8)name[length] & UTF8_TAIL_MASK) == UTF8_TAIL)
		length--;
	return xstrndup(name, length);
}

static void add_key_cell(struct table_printer *printer, const struct text_column *column,
			 const struct report_row *row, bool may_run_short)
{
	u32 first_key = printer->view->format->level_starts[row->level];
	const char *cell = row->cells[column->key_index - first_key];
	size_t trimmed = printer->view->format->is_hierarchy ? strspn(cell, " ") : 0;
	char *cut __autofree = column->is_cut ? cut_name(cell + trimmed, column->width) : NULL;
	bool pads = !may_run_short || column->key->flags & KEY_ALWAYS_PADS;

	table_line__next_cell(&printer->line);
	table_line__add_name(&printer->line, cut ? cut : cell + trimmed,
			     pads ? column->width - MIN(column->width, trimmed) : 0);
}

static void add_field_cell(struct table_printer *printer, const struct text_column *column,
			   const struct report_row *row)
{
	table_line__next_cell(&printer->line);
	field_column__add_figures(&column->field, row, &printer->line);
}

static void print_upper_titles(struct table_printer *printer)
{
	struct table_line *line = &printer->line;
	bool has_breakdown = false;

	for_each_column(column, printer)
		has_breakdown |= column->field.parts != 0;
	if (!has_breakdown)
		return;
	table_line__begin_comment(line);
	for_each_column(column, printer) {
		table_line__next_cell(line);
		if (column->key)
			table_line__repeat(line, ' ', column->width);
		else
			field_column__add_upper_title(&column->field, line);
	}
	table_line__print(line);
}

static void print_flat_titles(struct table_printer *printer)
{
	struct table_line *line = &printer->line;

	print_upper_titles(printer);
	table_line__begin_comment(line);
	for_each_column(column, printer) {
		table_line__next_cell(line);
		if (column->key)
			textbuf__printf(&line->text, "%-*.*s", (int)column->width,
					(int)column->width, column->key->header);
		else
			field_column__add_title(&column->field, line);
	}
	table_line__print(line);
	if (line->style->separator)
		return;
	table_line__begin_comment(line);
	for_each_column(column, printer)
		table_line__underline(line, column->width);
	table_line__print(line);
	fputs("#\n", line->out);
}

static void print_flat_row(struct table_printer *printer, const struct report_row *row)
{
	for_each_column(column, printer) {
		if (column->key)
			add_key_cell(printer, column, row,
				     column == &printer->columns[printer->nr_columns - 1]);
		else
			add_field_cell(printer, column, row);
	}
	table_line__print(&printer->line);
}

/* A hierarchy has all its figures first, and then the keys of one level. */

static const struct text_column *column_of_key(const struct table_printer *printer, u32 key)
{
	const struct text_column *column = printer->columns;

	while (!column->key || column->key_index != key)
		column++;
	return column;
}

static size_t level_padding(const struct table_printer *printer)
{
	return printer->style->table.separator ?
		       0 :
		       (printer->view->format->nr_levels - 1) * LEVEL_INDENT;
}

/* Add "Data Type / Symbol+Command", and give the width of the widest level. */
static size_t add_level_titles(struct table_printer *printer)
{
	const struct report_format *format = printer->view->format;
	struct textbuf *text = &printer->line.text;
	size_t start = text->len, widest = 0;

	for (u32 level = 0; level < format->nr_levels; level++) {
		size_t width = (size_t)level * LEVEL_INDENT;

		for (u32 key = format->level_starts[level]; key < format->level_starts[level + 1];
		     key++) {
			const char *header = format->keys[key]->header;
			bool is_first = key == format->level_starts[level];

			textbuf__add(text, !is_first ? "+" : level ? " / " : "");
			textbuf__add(text, header + strspn(header, " "));
			width += column_of_key(printer, key)->width + !is_first;
		}
		widest = MAX(widest, width);
	}
	return MAX(widest, text->len - start);
}

static void print_hierarchy_titles(struct table_printer *printer)
{
	struct table_line *line = &printer->line;
	size_t figures_width, keys_width;

	table_line__begin_comment(line);
	table_line__repeat(line, ' ', level_padding(printer));
	for_each_column(column, printer) {
		if (!column->key) {
			table_line__next_cell(line);
			field_column__add_title(&column->field, line);
		}
	}
	figures_width = line->text.len - strlen("# ");
	table_line__next_cell(line);
	keys_width = add_level_titles(printer);
	table_line__print(line);

	table_line__begin_comment(line);
	table_line__underline(line, figures_width);
	table_line__underline(line, keys_width);
	table_line__print(line);
	fputs("#\n", line->out);
}

static void print_hierarchy_row(struct table_printer *printer, const struct report_row *row)
{
	const u32 *starts = &printer->view->format->level_starts[row->level];

	table_line__repeat(&printer->line, ' ', (size_t)row->level * LEVEL_INDENT);
	for_each_column(column, printer) {
		if (!column->key)
			add_field_cell(printer, column, row);
	}
	table_line__repeat(&printer->line, ' ', level_padding(printer));
	for (u32 key = starts[0]; key < starts[1]; key++)
		add_key_cell(printer, column_of_key(printer, key), row,
			     key + 1 == starts[1] || !printer->style->table.aligns_all);
	table_line__print(&printer->line);
}

static void print_no_entry(struct table_printer *printer, const struct report_row *row)
{
	size_t indent = (size_t)(row->level + 1) * LEVEL_INDENT + level_padding(printer);

	for_each_column(column, printer)
		indent += column->key ? 0 : strlen(COLUMN_GAP) + column->width;
	fprintf(printer->line.out, "%*s" COLUMN_GAP "no entry >= %.2f%%\n", (int)indent, "",
		printer->view->options.percent_limit);
}

/* Gives whether it printed any. */
static bool print_rows(struct table_printer *printer, const struct report_row *parent)
{
	u32 most =
		parent->parent || !printer->style->max_rows ? UINT32_MAX : printer->style->max_rows;
	bool printed = false;

	for (u32 i = 0; i < MIN(parent->nr_rows, most); i++) {
		const struct report_row *row = parent->rows[i];

		if (row->is_below_limit)
			continue;
		printed = true;
		if (printer->view->format->is_hierarchy)
			print_hierarchy_row(printer, row);
		else
			print_flat_row(printer, row);
		if (!row->nr_rows)
			call_graph__print(printer->view, printer->table, row,
					  &printer->style->call_graph, &printer->line);
		else if (!print_rows(printer, row))
			print_no_entry(printer, row);
	}
	return printed;
}

static void print_totals(const struct table_printer *printer)
{
	const struct report_table *table = printer->table;
	const struct report_style *style = printer->style;
	struct textbuf title __cleanup(textbuf__deinit) = { 0 };
	VEC(const struct profile_event *) events = { 0 };
	struct sample_counts total = { 0 };
	FILE *out = printer->line.out;

	for (u32 slot = 0; slot < table->nr_events; slot++) {
		vec__push(&events, &printer->view->profile->events.items[table->events[slot]]);
		sample_counts__add(&total, report_view__total(printer->view, table, slot));
	}
	events__add_title(events.items, events.len, total.samples, &title);
	vec__deinit(&events);
	if (style->filters->time)
		textbuf__printf(&title, " (time slices: %s)", style->filters->time);
	fprintf(out, "# %s\n", textbuf__text(&title));
	fprintf(out, "# %s: %" PRIu64 "\n",
		style->is_weighed ? "Total weight " : "Event count (approx.)", total.period);
	if (style->is_weighed && style->sort_order)
		fprintf(out, "# Sort order   : %s\n", style->sort_order);
	events__print_notes(printer->view->profile, table->events[0],
			    table->events[table->nr_events - 1] - table->events[0] + 1, out);
	fputs("#\n", out);
}

static void print_table(const struct report_view *view, const struct report_table *table,
			const struct report_style *style, FILE *out)
{
	struct table_printer printer = { view, table, style,
					 .line = { .style = &style->table, .out = out } };

	plan_columns(&printer);
	if (!style->table.quiet) {
		print_totals(&printer);
		if (view->format->is_hierarchy)
			print_hierarchy_titles(&printer);
		else
			print_flat_titles(&printer);
	}
	if (!print_rows(&printer, &table->root) && table->root.nr_rows && !style->table.quiet)
		fprintf(out, "# no entry >= %.2f%%\n", view->options.percent_limit);
	fputs("\n\n", out);
	table_line__deinit(&printer.line);
}

static void print_preamble(const struct report_view *view, const struct report_style *style,
			   FILE *out)
{
	static const char *const filtered_keys[] = { "comm", "dso", "symbol" };
	u64 nr_lost = 0;

	if (style->shows_recording_header) {
		vec__for_each(recording, &view->profile->recordings)
			recording__print_header(*recording, out);
	} else {
		fputs("# To display the perf.data header info, please use --header/--header-only options.\n#\n",
		      out);
	}
	for (size_t i = 0; i < ARRAY_SIZE(filtered_keys); i++) {
		const char *name = sole_name(style->filters, filtered_keys[i]);

		if (name && report_format__find_key(view->format, filtered_keys[i]) >= 0)
			fprintf(out, "# %s: %s\n", filtered_keys[i], name);
	}
	vec__for_each(event, &view->profile->events)
		nr_lost += event->nr_lost;
	fprintf(out, "#\n# Total Lost Samples: %" PRIu64 "\n#\n", nr_lost);
}

void report_view__print(const struct report_view *view, const struct report_style *style, FILE *out)
{
	struct text_filter filter __cleanup(text_filter__end) = {
		.separator = style->table.separator, .short_names = view->options.short_names
	};

	out = text_filter__begin(&filter, out);
	if (!style->table.quiet)
		print_preamble(view, style, out);
	vec__for_each(table, &view->tables)
		print_table(view, table, style, out);
	if (!style->table.quiet)
		profile__print_guesses(view->profile, out);
	if (!style->table.quiet)
		fprintf(out, "#\n# (Tip: %s)\n#\n",
			view->format->details & PROFILE_TYPES ?
				"To see the members of each type, try: perf annotate --data-type" :
				"To see which fields were touched, try: perf report -s type,typeoff");
}

void report_view__print_live(const struct report_view *view, const struct report_style *style,
			     bool clears, FILE *out)
{
	fputs(clears ? CLEAR_SCREEN : "", out);
	vec__for_each(table, &view->tables)
		print_table(view, table, style, out);
	if (!style->table.quiet)
		profile__print_guesses(view->profile, out);
	fflush(out);
}
