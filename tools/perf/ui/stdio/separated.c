// SPDX-License-Identifier: GPL-2.0-only
#include "ui/stdio/separated.h"

#include <string.h>

#include "lib/alloc.h"

#define FORMULA_STARTS "=+-@"
/* A spreadsheet may split at these too, whichever separator the user chose. */
#define USUAL_SEPARATORS ",;"

FILE *separated_output__begin(struct separated_output *output, const char *separator, FILE *out)
{
	*output = (struct separated_output){ .separator = separator, .out = out };
	output->stream = separator ? open_memstream(&output->text, &output->size) : out;
	if (!output->stream)
		abort(); /* no memory */
	return output->stream;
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

void separated_output__end(struct separated_output *output)
{
	const char *separator = output->separator;
	bool is_in_margin = true; /* only spaces have come since the cell began */

	if (!separator)
		return;
	fclose(output->stream);
	for (const char *at = output->text; *at;) {
		if (is_at(at, separator)) {
			fputs(separator, output->out);
			at += strlen(separator);
			is_in_margin = true;
			continue;
		}
		if ((is_in_margin || strchr(USUAL_SEPARATORS, at[-1])) &&
		    starts_formula(at, separator))
			fputc('\'', output->out);
		if (*at == '"')
			fputs("\\x22", output->out);
		else
			fputc(*at, output->out);
		is_in_margin = *at == '\n' || (is_in_margin && *at == ' ');
		at++;
	}
	free(output->text);
}
