// SPDX-License-Identifier: GPL-2.0-only
#include "ui/stdio/code.h"

#include <inttypes.h>
#include <string.h>

#include "lib/printable.h"
#include "ui/code-format.h"
#include "ui/event-text.h"
#include "util/short-names.h"

/* Upstream's rule under the header is this much longer than the header. */
#define RULE_EXCESS 5

struct printer {
	struct code_view *view;
	const struct code_options *options;
	struct code_format format;
	const struct palette *palette;
	const char *path; /* of the object; printable */
	size_t nr_events;
	struct textbuf line;
	FILE *out;
};

/* For a line of the user's source, which stays as it is. */
static void end_source_line(struct printer *printer)
{
	fprintf(printer->out, "%s\n", textbuf__text(&printer->line));
	textbuf__truncate(&printer->line, 0);
}

static void end_line(struct printer *printer)
{
	if (printer->options->short_names)
		short_names__apply(&printer->line, 0);
	end_source_line(printer);
}

static int counts_width(const struct printer *printer)
{
	return (printer->format.count_width + 1) * (int)printer->nr_events;
}

static void end_color(struct printer *printer, const char *color)
{
	if (*color)
		textbuf__add(&printer->line, printer->palette->reset);
}

/* Each figure stands between `before` and `after`. */
static void add_counts(struct printer *printer, const struct sample_counts *counts,
		       const char *before, const char *after)
{
	for (size_t i = 0; i < printer->nr_events; i++) {
		double percent = code_view__percent(printer->view, counts, i,
						    printer->options->percent_type);
		const char *color = palette__for_percent(printer->palette, percent);

		textbuf__printf(&printer->line, "%s%s", color, before);
		code_format__add_count(&printer->format, counts, i, &printer->line);
		textbuf__add(&printer->line, after);
		end_color(printer, color);
	}
}

static bool is_warm(const struct printer *printer, const struct sample_counts *counts)
{
	return code_view__heat(printer->view, counts, printer->options->percent_type) >
	       CODE_WARM_PERCENT;
}

static void print_hot_lines(struct printer *printer)
{
	struct code_hot_lines lines = code_view__hot_lines(printer->view);
	bool any = false;

	fprintf(printer->out, "\nSorted summary for file %s\n", printer->path);
	fputs("----------------------------------------------\n\n", printer->out);
	for (const struct code_hot_line *hot = lines.items; hot < lines.items + lines.len; hot++) {
		if (!is_warm(printer, hot->counts))
			continue;
		add_counts(printer, hot->counts, " ", "");
		textbuf__add(&printer->line, " ");
		code_format__add_location(&printer->format, hot->first, &printer->line);
		end_line(printer);
		any = true;
	}
	if (!any)
		fprintf(printer->out, " Nothing higher than %.1f%%\n", CODE_WARM_PERCENT);
}

/*
 * A timer sample lands on the instruction after the slow one, and the left column shows it there.
 * Beside a type, give the corrected figure too, or the wrong field would look hot.
 */
static void add_charges(struct printer *printer, const struct code_insn *insn)
{
	struct code_format unpadded = printer->format;

	unpadded.count_width = 0;
	textbuf__add(&printer->line, " [after skid correction:");
	for (size_t i = 0; i < printer->nr_events; i++) {
		textbuf__add(&printer->line, " ");
		code_format__add_count(&unpadded, insn->charged, i, &printer->line);
	}
	textbuf__add(&printer->line, "]");
}

static void add_comments(struct printer *printer, const struct code_insn *insn)
{
	size_t end = printer->line.len;

	textbuf__add(&printer->line, "\t\t");
	if (!printer->options->show_types || !code_format__add_type(insn, &printer->line))
		textbuf__truncate(&printer->line, end);
	else if (printer->view->has_skid && (insn->charged || insn->counts))
		add_charges(printer, insn);
	if (printer->options->show_lines && is_warm(printer, insn->counts)) {
		textbuf__add(&printer->line, " // ");
		code_format__add_location(&printer->format, insn, &printer->line);
	}
}

static void print_header(struct printer *printer)
{
	const struct code_profile *code = printer->view->code;
	struct textbuf *line = &printer->line;
	size_t length;

	textbuf__printf(line, " %-*s|\tSource code & Disassembly of %s for ", counts_width(printer),
			code_options__count_title(printer->options),
			printer->options->full_paths ? printer->path : basename(printer->path));
	events__add_name(code->events.items, code->events.len, line);
	textbuf__printf(line, " (%" PRIu64 " samples, percent: ", printer->view->counts->samples);
	code_format__add_percent_type(&printer->format, line);
	textbuf__add(line, ")");
	length = line->len;
	end_line(printer);
	for (size_t i = 0; i < length + RULE_EXCESS; i++)
		textbuf__add(line, "-");
	end_line(printer);
}

static void start_source_line(struct printer *printer, unsigned int number)
{
	textbuf__printf(&printer->line, "%*s : %-*u ", counts_width(printer), "",
			printer->format.address_width, number);
}

static void print_stdio(struct printer *printer)
{
	const struct palette *palette = printer->palette;
	struct textbuf *line = &printer->line;

	print_header(printer);
	start_source_line(printer, 0);
	textbuf__printf(line, "0x%" PRIx64 " <%s>:", printer->view->symbol->address,
			printer->view->name);
	end_line(printer);

	vec__for_each(insn, &printer->view->insns) {
		for (u32 i = 0; i < insn->nr_sources; i++) {
			const char *text = insn->sources[i].text;

			start_source_line(printer, insn->sources[i].number);
			textbuf__add(line, text + strspn(text, " "));
			end_source_line(printer);
		}
		add_counts(printer, insn->counts, " ", "");
		textbuf__printf(line, " : %s  %*" PRIx64 ":%s%s       ", palette->magenta,
				printer->format.address_width, insn->address, palette->reset,
				palette->blue);
		code_format__add_plain(&printer->format, insn, line);
		textbuf__add(line, palette->reset);
		add_comments(printer, insn);
		end_line(printer);
	}
}

/* A line without samples has no figures; the first such line has their title instead. */
static void start_stdio2_line(struct printer *printer, const struct code_insn *insn,
			      const char **title)
{
	if (insn && insn->counts)
		add_counts(printer, insn->counts, "", " ");
	else
		textbuf__printf(&printer->line, "%-*s", counts_width(printer), *title);
	*title = "";
	textbuf__add(&printer->line, " ");
	code_format__add_label(&printer->format, insn, &printer->line);
}

static void print_stdio2(struct printer *printer)
{
	const char *title = code_options__count_title(printer->options);
	struct textbuf *line = &printer->line;

	code_format__add_title(&printer->format, line);
	end_line(printer);
	textbuf__printf(line, "%s() %s", printer->view->name, printer->path);
	end_line(printer);

	vec__for_each(insn, &printer->view->insns) {
		for (u32 i = 0; i < insn->nr_sources; i++) {
			start_stdio2_line(printer, NULL, &title);
			code_format__add_source(&printer->format, &insn->sources[i], line);
			end_source_line(printer);
		}
		start_stdio2_line(printer, insn, &title);
		textbuf__printf(line, "%s ", code_arrow__text(insn->arrow));
		code_format__add_compact(&printer->format, insn, line);
		add_comments(printer, insn);
		end_line(printer);
	}
}

void code_view__print(struct code_view *view, const struct code_options *options,
		      const struct palette *palette, FILE *out)
{
	struct printer printer = {
		.view = view,
		.options = options,
		.format = code_format__make(view, options),
		.palette = palette,
		.path = printable(&view->arena, object__path(view->object)),
		.nr_events = view->code->events.len,
		.out = out,
	};

	if (options->show_lines)
		print_hot_lines(&printer);
	if (options->stdio2)
		print_stdio2(&printer);
	else
		print_stdio(&printer);
	textbuf__deinit(&printer.line);
}

void code__print_explanation(const struct profile_place *code, u64 samples, const char *text,
			     FILE *out)
{
	if (code->symbol)
		fprintf(out, "%s+%#" PRIx64 " at ", code->symbol_name,
			code->address - code->symbol->address);
	fprintf(out, "%#" PRIx64 " in %s, %" PRIu64 " sample%s:\n%s\n", code->address,
		code->dso_name, samples, samples == 1 ? "" : "s", text);
}
