// SPDX-License-Identifier: GPL-2.0-only
#include "ui/stdio/text-filter.h"

#include <string.h>

#include "util/short-names.h"

#define FORMULA_STARTS "=+-@"
/* A spreadsheet may split at these too, whichever separator the user chose. */
#define USUAL_SEPARATORS ",;"

FILE *text_filter__begin(struct text_filter *filter, FILE *out)
{
	if (!filter->separator && !filter->short_names)
		return out;
	filter->out = out;
	filter->stream = open_memstream(&filter->text.items, &filter->text.len);
	if (!filter->stream)
		abort(); /* no memory */
	return filter->stream;
}

static bool is_at(const char *text, const char *separator)
{
	return !strncmp(text, separator, strlen(separator));
}

/* A signed figure such as diff's "+1.50%", which is all that its cell holds, stays a number. */
static bool starts_formula(const char *cell, const char *separator)
{
	size_t digits;

	if (!strchr(FORMULA_STARTS, *cell))
		return false;
	digits = *cell == '+' || *cell == '-' ? strspn(cell + 1, "0123456789.%") : 0;
	for (cell += 1 + digits; *cell == ' ' && !is_at(cell, separator);)
		cell++;
	return !digits || (*cell != '\n' && !is_at(cell, separator));
}

static void print_separated(const char *text, const char *separator, FILE *out)
{
	bool is_in_margin = true; /* only spaces have come since the cell began */

	for (const char *at = text; *at;) {
		if (is_at(at, separator)) {
			fputs(separator, out);
			at += strlen(separator);
			is_in_margin = true;
			continue;
		}
		if ((is_in_margin || strchr(USUAL_SEPARATORS, at[-1])) &&
		    starts_formula(at, separator))
			fputc('\'', out);
		if (*at == '"')
			fputs("\\x22", out);
		else
			fputc(*at, out);
		is_in_margin = *at == '\n' || (is_in_margin && *at == ' ');
		at++;
	}
}

void text_filter__end(struct text_filter *filter)
{
	if (!filter->stream)
		return;
	fclose(filter->stream);
	filter->text.capacity = filter->text.len + 1;
	if (filter->short_names)
		short_names__apply(&filter->text, 0);
	if (filter->separator)
		print_separated(textbuf__text(&filter->text), filter->separator, filter->out);
	else
		fputs(textbuf__text(&filter->text), filter->out);
	textbuf__deinit(&filter->text);
}
