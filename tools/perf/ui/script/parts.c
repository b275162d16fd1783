// SPDX-License-Identifier: GPL-2.0-only
/* The pieces that several fields are made of: addresses, symbols, files and padding. */
#include <inttypes.h>
#include <string.h>

#include "ui/script/line.h"

#define ADDRESS_WIDTH 16

const char *script_style__symbol_name(const struct script_style *style,
				      const struct location *location)
{
	return style->keeps_mangled && location->symbol ? location->symbol->name :
							  location__symbol_name(location);
}

void script_line__pad(struct script_line *line, size_t start, size_t width)
{
	static const char spaces[] = "                                ";

	while (line->text.len - start < width)
		textbuf__add_bytes(&line->text, spaces,
				   MIN(width - (line->text.len - start), sizeof(spaces) - 1));
}

/* As "%16x". Traces print millions of these, and printf() would take most of the time. */
void script_line__add_hex(struct script_line *line, u64 value)
{
	char digits[ADDRESS_WIDTH];
	size_t at = sizeof(digits);

	memset(digits, ' ', sizeof(digits));
	do
		digits[--at] = "0123456789abcdef"[value % 16];
	while (value /= 16);
	textbuf__add_bytes(&line->text, digits, sizeof(digits));
}

void script_line__add_symbol_name(struct script_line *line, const struct location *location,
				  bool with_offset)
{
	textbuf__add(&line->text, script_style__symbol_name(line->style, location) ?: "[unknown]");
	if (with_offset && location->symbol)
		textbuf__printf(&line->text, "+0x%" PRIx64,
				location->address - location->symbol->address);
}

void script_line__add_symbol(struct script_line *line, const struct location *location)
{
	if (line->fields & FIELD(SYM)) {
		textbuf__add(&line->text, " ");
		script_line__add_symbol_name(line, location, line->fields & FIELD(SYMOFF));
	}
}

void script_line__add_dso_name(struct script_line *line, const struct dso *dso)
{
	size_t start = line->text.len;

	textbuf__add(&line->text, dso ? dso->long_name : "[unknown]");
	script_line__pad(line, start, line->style->dso_width);
}

void script_line__add_dso(struct script_line *line, struct place place)
{
	if (!(line->fields & (FIELD(DSO) | FIELD(DSOFF))))
		return;
	textbuf__add(&line->text, " (");
	script_line__add_dso_name(line, place.dso);
	if (line->fields & FIELD(DSOFF) && place.dso)
		textbuf__printf(&line->text, "+0x%" PRIx64, place.offset);
	textbuf__add(&line->text, ")");
}
