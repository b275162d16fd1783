// SPDX-License-Identifier: GPL-2.0-only
#include "ui/stdio/sides.h"

#include <math.h>

#include "ui/stdio/diff.h"
#include "ui/stdio/text-filter.h"

#define NSEC_PER_MSEC 1e6
#define FIGURE_WIDTH 12
#define SHARE_WIDTH 8
#define NOISE_TITLE "Noise"

struct sides_printer {
	const struct sides_view *sides;
	const struct report_table *table;
	struct table_line line;
	struct textbuf scratch;
	size_t key_widths[REPORT_MAX_COLUMNS];
	bool is_time;
	struct side_change total;
};

static void add_figure(struct sides_printer *printer, double period, bool with_sign)
{
	table_line__next_cell(&printer->line);
	textbuf__printf(&printer->line.text, with_sign ? "%+*.*f" : "%*.*f", FIGURE_WIDTH,
			printer->is_time ? 2 : 0,
			printer->is_time ? period / NSEC_PER_MSEC : period);
}

static double share_of_total(const struct sides_printer *printer, double period)
{
	return printer->total.old > 0 ? 100 * period / printer->total.old : 0;
}

/* With no row, the total. */
static void print_row(struct sides_printer *printer, const struct report_row *row)
{
	const struct diff_view *diff = &printer->sides->diff;
	struct side_change change = sides_view__change(printer->sides, printer->table, row);
	struct table_line *line = &printer->line;
	u32 nr_keys = diff->view.format->nr_keys;

	add_figure(printer, change.old, false);
	add_figure(printer, change.new, false);
	add_figure(printer, change.new - change.old, true);
	add_figure(printer, change.margin, false);
	table_line__next_cell(line);
	textbuf__printf(&line->text, "%+*.2f%%", SHARE_WIDTH - 1,
			share_of_total(printer, change.new - change.old));
	table_line__next_cell(line);
	table_line__add_name(line, change.is_noise ? "noise" : "", sizeof(NOISE_TITLE) - 1);
	for (u32 key = 0; key < nr_keys; key++) {
		table_line__next_cell(line);
		table_line__add_name(line,
				     row ? diff_row__key_text(diff, row, key, &printer->scratch) :
				     key ? "" :
					   "(total)",
				     key + 1 < nr_keys ? printer->key_widths[key] : 0);
	}
	table_line__print(line);
}

static void print_header(struct sides_printer *printer, const char *event)
{
	static const char *const titles[] = { "Old", "New", "Change", "95% margin" };
	const struct report_format *format = printer->sides->diff.view.format;
	u32 nr_old = printer->sides->nr_old, nr_new = printer->table->nr_events - nr_old;
	struct table_line *line = &printer->line;

	fprintf(line->out, "# Event '%s', in %s: the mean of %u old and %u new recordings\n", event,
		printer->is_time ? "milliseconds" : "events", nr_old, nr_new);
	if (nr_old == 1 && nr_new == 1)
		fputs("# With one of each, the margin covers sampling, but not how runs differ\n",
		      line->out);
	fputs("#\n", line->out);
	table_line__begin_comment(line);
	for (size_t i = 0; i < ARRAY_SIZE(titles); i++) {
		table_line__next_cell(line);
		textbuf__printf(&line->text, "%*s", FIGURE_WIDTH, titles[i]);
	}
	table_line__next_cell(line);
	textbuf__printf(&line->text, "%*s", SHARE_WIDTH, "Of total");
	table_line__next_cell(line);
	textbuf__add(&line->text, NOISE_TITLE);
	for (u32 key = 0; key < format->nr_keys; key++) {
		table_line__next_cell(line);
		table_line__add_name(line, format->keys[key]->header,
				     key + 1 < format->nr_keys ? printer->key_widths[key] : 0);
	}
	table_line__print(line);
}

void sides_view__print(const struct sides_view *sides, const struct table_style *style,
		       u32 max_rows, FILE *out)
{
	struct text_filter filter __cleanup(text_filter__end) = { .separator = style->separator };
	struct sides_printer printer = { .sides = sides, .line.style = style };
	const struct report_view *view = &sides->diff.view;

	out = printer.line.out = text_filter__begin(&filter, out);
	vec__for_each(table, &view->tables) {
		const struct profile_event *event = &view->profile->events.items[table->events[0]];
		u32 nr_rows = MIN(table->root.nr_rows, max_rows ?: UINT32_MAX);

		printer.table = table;
		printer.is_time = event->is_clock;
		printer.total = sides_view__change(sides, table, NULL);
		table_style__key_widths(style, view, table, printer.key_widths);
		if (!style->quiet)
			print_header(&printer, event->name);
		print_row(&printer, NULL);
		for (u32 i = 0; i < nr_rows; i++)
			print_row(&printer, table->root.rows[i]);
		if (!style->quiet && nr_rows < table->root.nr_rows)
			fprintf(out, "# and %u more rows, which -E 0 lists\n",
				table->root.nr_rows - nr_rows);
		fputs(style->quiet ? "" : "\n", out);
	}
	textbuf__deinit(&printer.scratch);
	table_line__deinit(&printer.line);
}

static void print_side(const char *name, const struct timed_command *side, FILE *out)
{
	double scale = side->wall.mean < 1 ? 1000 : 1;
	const char *unit = side->wall.mean < 1 ? "ms" : "s";

	fprintf(out,
		"%s: %s\n     %.3f %s, standard deviation %.3f %s; user %.3f %s, system %.3f %s\n",
		name, side->text, side->wall.mean * scale, unit,
		sqrt(moments__variance(&side->wall)) * scale, unit, side->user.mean * scale, unit,
		side->system.mean * scale, unit);
}

void timing__print(const struct timing *timing, const struct palette *palette, FILE *out)
{
	const struct time_ratio *ratio = &timing->ratio;
	bool is_faster = ratio->verdict == VERDICT_FASTER;

	print_side("Old", &timing->sides[SIDE_OLD], out);
	print_side("New", &timing->sides[SIDE_NEW], out);
	if (ratio->verdict == VERDICT_UNDECIDED)
		fputs("\nUndecided: the difference is within noise. More pairs (-r) narrow the interval.\n",
		      out);
	else
		fprintf(out, "\n%s%s:%s the new command takes %.1f%% %s time.\n",
			is_faster ? palette->green : palette->red, is_faster ? "Faster" : "Slower",
			palette->reset, fabs(ratio->ratio - 1) * 100, is_faster ? "less" : "more");
	fprintf(out,
		"New over old: %.3f, with a 95%% interval of %.3f to %.3f, from %zu pairs.\n\n",
		ratio->ratio, ratio->low, ratio->high, timing->sides[SIDE_OLD].seconds.len);
	fflush(out);
}
