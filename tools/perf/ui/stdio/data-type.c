// SPDX-License-Identifier: GPL-2.0-only
#include "ui/stdio/data-type.h"

#include <inttypes.h>
#include <string.h>

#include "ui/event-text.h"
#include "util/view/type-layout.h"

/* Each with the space before it. */
#define COUNT_WIDTH 8
#define PERIOD_WIDTH 12
#define OFFSET_AND_SIZE_WIDTH 24
#define NR_OPERATION_COLUMNS 3
#define NR_LEVEL_COLUMNS 3

static int events_width(const struct type_printer *printer)
{
	return (printer->show_period ? PERIOD_WIDTH : COUNT_WIDTH) * (int)printer->view->events.len;
}

static bool shows_levels(const struct type_printer *printer)
{
	return printer->show_memory && type_view__has_memory_events(printer->view);
}

void type_printer__skip_to_field(const struct type_printer *printer, u32 depth)
{
	int nr_columns = (printer->show_memory ? NR_OPERATION_COLUMNS : 0) +
			 (shows_levels(printer) ? NR_LEVEL_COLUMNS : 0);

	fprintf(printer->out, "%*s",
		events_width(printer) + nr_columns * COUNT_WIDTH + OFFSET_AND_SIZE_WIDTH +
			(int)depth * TYPE_TEXT_INDENT,
		"");
}

void type_printer__print_title(const struct type_printer *printer, const char *what,
			       const struct viewed_type *viewed, bool with_share)
{
	const struct type_view *view = printer->view;
	FILE *out = printer->out;

	fprintf(out, "%s '%s'%s", what, viewed->type->name, viewed->objects.len ? " in " : "");
	vec__for_each(object, &viewed->objects)
		fprintf(out, "%s%s", object == viewed->objects.items ? "" : ", ", *object);
	fprintf(out, " (%" PRIu64 " samples",
		type_view__sum(view, &viewed->members[0].tally).all.samples);
	if (with_share)
		fprintf(out, ", %.2f%% of the profile", type_view__share(view, viewed));
	fputs("):\n", out);
	for (size_t event = 0; view->events.len > 1 && event < view->events.len; event++)
		fprintf(out, " event[%zu] = %s\n", event, view->events.items[event]->name);
	fputs(TYPE_TEXT_RULE "\n", out);
}

void type_printer__print_heading(const struct type_printer *printer)
{
	const char *name = printer->show_samples ? "Samples" : "Percent";

	fprintf(printer->out, "%*s", events_width(printer), printer->show_period ? "Period" : name);
	if (printer->show_memory)
		fputs("   Loads  Stores Atomics", printer->out);
	if (shows_levels(printer))
		fputs(" Latency     >L2    HITM", printer->out);
	fputs("     offset       size  field\n", printer->out);
}

static void print_levels(const struct sample_counts *counts, FILE *out)
{
	struct textbuf beyond_l2 __cleanup(textbuf__deinit) = { 0 };

	if (counts->with_latency)
		fprintf(out, " %7.0f", sample_counts__mean_latency(counts));
	else
		fputs("       -", out);
	sample_counts__describe_beyond_l2(counts, &beyond_l2);
	fprintf(out, " %7s %7" PRIu64, beyond_l2.len ? beyond_l2.items : "-", counts->hitm);
}

void type_printer__print_counts(const struct type_printer *printer,
				const struct viewed_type *viewed, const struct tally *tally)
{
	struct access_counts sum = type_view__sum(printer->view, tally);
	FILE *out = printer->out;

	for (size_t event = 0; event < printer->view->events.len; event++) {
		double percent = viewed_type__percent(viewed, tally, event);
		const char *color = palette__for_percent(printer->palette, percent);

		fputs(color, out);
		if (printer->show_period)
			fprintf(out, " %11" PRIu64, tally->counts[event].all.period);
		else if (printer->show_samples)
			fprintf(out, " %7" PRIu64, tally->counts[event].all.samples);
		else
			fprintf(out, " %7.2f", percent);
		fputs(*color ? printer->palette->reset : "", out);
	}
	if (printer->show_memory)
		fprintf(out, " %7" PRIu64 " %7" PRIu64 " %7" PRIu64, sum.loads, sum.stores,
			sum.atomics);
	if (shows_levels(printer))
		print_levels(&sum.all, out);
}

/* Upstream leaves a gap where a type has no name. */
static void print_type_name(const char *name, FILE *out)
{
	static const char no_name[] = "<anonymous>";
	const char *gap = strstr(name, no_name);

	if (gap)
		fprintf(out, "%.*s%s", (int)(gap - name), name, gap + strlen(no_name));
	else
		fputs(name, out);
}

static void print_member(const struct type_printer *printer, const struct viewed_type *viewed,
			 u32 index)
{
	const struct data_member *member = &viewed->type->members[index];
	const struct viewed_member *counted = &viewed->members[index];
	bool opens = viewed_type__opens(viewed, index);
	FILE *out = printer->out;

	if (!type_view__shows_member(printer->view, viewed, index))
		return;
	type_printer__print_counts(printer, viewed, &counted->tally);
	/* Upstream gives a bit field's first byte, and its width rounded up to bytes. */
	fprintf(out, " %#10" PRIx64 " %#10" PRIx64 "  %*s", data_member__bytes(member).start,
		ROUND_UP(data_member__nr_bits(member), CHAR_BIT) / CHAR_BIT,
		member->depth * TYPE_TEXT_INDENT, "");
	print_type_name(index ? member->type_name : viewed->type->name, out);
	fprintf(out, "\t%s", member->name);
	if (member->bit_size)
		fprintf(out, ":%u", member->bit_size);
	fputs(opens ? " {" : ";", out);
	if (counted->also.weight > 0)
		fprintf(out, " /* also touched by %.2f%% */",
			viewed_type__share(viewed, &counted->also));
	fputc('\n', out);
	if (!opens)
		return;

	for_each_inner_member(child, viewed->type, index)
		print_member(printer, viewed, child);
	if (!index && viewed->type->is_truncated) {
		type_printer__skip_to_field(printer, 1);
		fputs("/* too many members to list them all */\n", out);
	}
	type_printer__skip_to_field(printer, member->depth);
	fputs("};\n", out);
}

void type_printer__print_trees(const struct type_printer *printer, bool names_events)
{
	struct textbuf name __cleanup(textbuf__deinit) = { 0 };

	if (names_events) {
		events__add_name(printer->view->events.items, printer->view->events.len, &name);
		fprintf(printer->out, "# Event '%s'\n", textbuf__text(&name));
	}
	vec__for_each(viewed, &printer->view->types) {
		if (!viewed->is_shown)
			continue;
		type_printer__print_title(printer, "Annotate type:", viewed, false);
		type_printer__print_heading(printer);
		print_member(printer, viewed, 0);
		fputc('\n', printer->out);
	}
}
