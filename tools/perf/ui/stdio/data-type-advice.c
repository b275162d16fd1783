// SPDX-License-Identifier: GPL-2.0-only
/* --advise. The words are the model's; this only lays them out. */
#include <inttypes.h>
#include <string.h>

#include "ui/stdio/data-type.h"
#include "util/type-names.h"

#define TEXT_WIDTH 96
#define MAX_FIELDS_LISTED 8

/* A template's arguments stay on one line, where --short-names and a search can find them. */
static size_t word_length(const char *text)
{
	size_t length = 0;

	for (int depth = 0; text[length] && (depth > 0 || text[length] != ' '); length++)
		depth += (text[length] == '<') - (text[length] == '>');
	return length;
}

/* Later lines are indented as far as the prefix goes. */
static void print_wrapped(const char *prefix, const char *text, FILE *out)
{
	size_t margin = strlen(prefix), column = margin;

	fputs(prefix, out);
	while (*text) {
		size_t length = word_length(text);

		if (column > margin && column + 1 + length > TEXT_WIDTH) {
			fprintf(out, "\n%*s", (int)margin, "");
			column = margin;
		}
		column += fprintf(out, "%s%.*s", column > margin ? " " : "", (int)length, text);
		text += length + strspn(text + length, " ");
	}
	fputc('\n', out);
}

static void print_remedy(const struct remedy *remedy, size_t number, bool is_time, FILE *out)
{
	struct textbuf text __cleanup(textbuf__deinit) = { 0 };

	fprintf(out, "%zu. %s\n", number, remedy->summary);
	remedy__describe_gain(remedy, is_time, &text);
	print_wrapped("   Gain:  ", textbuf__text(&text), out);
	print_wrapped("   Seen:  ", remedy->seen, out);
	vec__for_each(line, &remedy->lines)
		fprintf(out, "%s%s%s", line == remedy->lines.items ? "   Waits: " : ", ", *line,
			line == vec__last(&remedy->lines) ? "\n" : "");
	print_wrapped("   Edit:  ", remedy->edit, out);
	for (const char *line = remedy->code; line && *line; line = strchr(line, '\n') + 1)
		fprintf(out, "%s%s%.*s\n", line == remedy->code ? "\n" : "",
			*line == '\n' ? "" : "\t", (int)strcspn(line, "\n"), line);
	fputs(remedy->code ? "\n" : "", out);
	print_wrapped("   Risk:  ", remedy->risk, out);
	fputc('\n', out);
}

void remedies__print(const struct remedies *remedies, FILE *out)
{
	fputs(remedies->ranked.len ?
		      "Remedies, the best first. Prove each with `perf compare OLD NEW`.\n" :
		      "No remedy was found.\n",
	      out);
	fputs(TYPE_TEXT_RULE "\n", out);
	for (size_t index = 0; index < remedies->ranked.len; index++)
		print_remedy(&remedies->ranked.items[index], index + 1, remedies->is_time, out);
	vec__for_each(declined, &remedies->declined) {
		struct textbuf text __cleanup(textbuf__deinit) = { 0 };

		no_remedy__describe(declined, &text);
		print_wrapped("- ", textbuf__text(&text), out);
	}
	fputs(remedies->declined.len ? "\n" : "", out);
}

static void print_groups(const struct type_advice *advice, FILE *out)
{
	if (!advice->groups.len)
		return;
	fputs("\n Percent   Lines   After  Used together\n", out);
	vec__for_each(group, &advice->groups) {
		fprintf(out, " %7.2f %7.2f %7.2f  %s:", group->share, group->lines_before,
			group->lines_after, group->function);
		for (size_t index = 0; index < MIN(group->fields.len, MAX_FIELDS_LISTED); index++)
			fprintf(out, "%s %s", index ? "," : "", group->fields.items[index]);
		if (group->fields.len > MAX_FIELDS_LISTED)
			fprintf(out, " and %zu more", group->fields.len - MAX_FIELDS_LISTED);
		fputc('\n', out);
	}
}

/* For what cannot be declared in C. */
static void print_order(const struct data_type *type, const struct type_advice *advice, FILE *out)
{
	fputs("  offset  field\n", out);
	vec__for_each(advised, &advice->members)
		fprintf(out, "%8" PRIu64 "  %s%s\n", advised->offset,
			data_member__name(&type->members[advised->member]),
			advised->is_cold_half ? " (in the cold struct)" : "");
}

static void print_proposal(const struct data_type *type, const struct type_advice *advice,
			   FILE *out)
{
	fprintf(out, "%s\n", advice->effect);
	print_groups(advice, out);
	fputc('\n', out);
	if (advice->declared_in)
		fprintf(out, "/* for %s:%u */\n", advice->declared_in, advice->declared_line);
	if (advice->declaration)
		fputs(advice->declaration, out);
	else
		print_order(type, advice, out);
	fputc('\n', out);
}

void type_printer__print_advice(const struct type_printer *printer,
				const struct viewed_type *viewed, const struct type_advice *advice)
{
	type_printer__print_title(printer, "Advice for", viewed, true);
	for (size_t index = 0; index < MIN(advice->sharings.len, ADVICE_SHARINGS_SHOWN); index++) {
		print_wrapped("", advice->sharings.items[index]->summary, printer->out);
		print_wrapped("", advice->sharings.items[index]->remedy, printer->out);
		fputc('\n', printer->out);
	}
	if (advice->sharings.len > ADVICE_SHARINGS_SHOWN)
		fprintf(printer->out, "--json lists %zu more.\n\n",
			advice->sharings.len - ADVICE_SHARINGS_SHOWN);
	print_wrapped("", advice->summary, printer->out);
	if (advice->kind)
		print_proposal(viewed->type, advice, printer->out);
	vec__for_each(caution, &advice->cautions)
		print_wrapped("Note: ", *caution, printer->out);
	fputc('\n', printer->out);
}

void type_printer__print_findings(const struct type_printer *printer, bool with_layouts,
				  const struct advice *advice)
{
	size_t nr_passed_over = 0;

	if (advice)
		remedies__print(&advice->remedies, printer->out);
	if (with_layouts)
		type_printer__print_owners(printer);
	vec__for_each(viewed, &printer->view->types) {
		if (viewed->is_shown && with_layouts)
			type_printer__print_layout(printer, viewed);
		if (!viewed->is_shown || !advice)
			continue;
		if (advice__for_type(advice, viewed))
			type_printer__print_advice(printer, viewed,
						   advice__for_type(advice, viewed));
		else
			nr_passed_over++;
	}
	for (size_t i = 0; with_layouts && printer->owners && i < printer->owners->untouched.len;
	     i++)
		type_printer__print_layout(printer, &printer->owners->untouched.items[i]);
	if (nr_passed_over)
		fprintf(printer->out,
			"Not weighed: %zu type%s with under %g%% of the profile. Name one with --data-type=TYPE.\n",
			nr_passed_over, nr_passed_over == 1 ? "" : "s", ADVICE_SMALLEST_SHARE);
}
