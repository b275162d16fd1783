// SPDX-License-Identifier: GPL-2.0-only
#include "lib/printable.h"

#include <stdio.h>
#include <string.h>

/* The length of the printable character at `text`, or 0. mbrtowc() would depend on the locale. */
static size_t character_length(const u8 *text)
{
	static const u32 lowest_printable[] = { [2] = 0xa0, [3] = 0x800, [4] = 0x10000 };
	size_t length;
	u32 code;

	if (text[0] < 0x80)
		return text[0] >= ' ' && text[0] != 0x7f;
	if (text[0] < 0xc0 || text[0] >= 0xf8)
		return 0;
	length = 2 + (text[0] >= 0xe0) + (text[0] >= 0xf0);
	code = text[0] & (0x7f >> length);
	for (size_t i = 1; i < length; i++) {
		if ((text[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (text[i] & 0x3f);
	}
	if (code < lowest_printable[length] || code > 0x10ffff || (code >= 0xd800 && code < 0xe000))
		return 0;
	return length;
}

const char *printable(struct arena *arena, const char *text)
{
	const u8 *next = (const u8 *)text;
	char *copy, *end;
	size_t length;

	/* Nearly all names are ASCII, and a kernel has 100,000, so skip that part quickly. */
	while (*next >= ' ' && *next <= '~')
		next++;
	while ((length = character_length(next)))
		next += length;
	if (!*next)
		return text;

	copy = end = arena__alloc(arena, strlen(text) * strlen("\\xNN") + 1);
	for (next = (const u8 *)text; *next; next += MAX(length, 1)) {
		length = character_length(next);
		end = length ? mempcpy(end, next, length) : end + sprintf(end, "\\x%02x", *next);
	}
	return copy;
}
