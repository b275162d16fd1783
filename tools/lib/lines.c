// SPDX-License-Identifier: GPL-2.0-only
#include "lib/lines.h"

#include <errno.h>
#include <string.h>

#define BLANKS " \t\f\v"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* Read up to a line end, into `line`. False if there is no more. */
static bool read_line(struct line_reader *reader)
{
	int byte;

	reader->line.len = 0;
	while ((byte = getc_unlocked(reader->file)) != EOF && byte != '\n' && byte != '\r') {
		/*
		 * UTF-16 and binary files have a NUL at once. Further on, one only ends its line: a
		 * JIT may copy it from a regular expression into a name.
		 */
		reader->is_binary = !byte && !reader->has_text;
		if (reader->is_binary)
			return false;
		if (reader->line.len < MAX_LINE_SIZE)
			vec__push(&reader->line, (char)byte);
	}
	if (byte == '\r') {
		byte = getc_unlocked(reader->file);
		if (byte != '\n')
			ungetc(byte, reader->file);
	}
	if (byte == EOF && ferror(reader->file))
		reader->read_errno = errno;
	vec__push(&reader->line, '\0');
	reader->number++;
	return !reader->read_errno && (byte != EOF || reader->line.len > 1);
}

char *line_reader__next(struct line_reader *reader)
{
	while (read_line(reader)) {
		char *line = reader->line.items, *end;

		/* On any line, since files get joined with cat. */
		if (!strncmp(line, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)))
			line += strlen(BYTE_ORDER_MARK);
		line += strspn(line, BLANKS);
		for (end = line + strlen(line); end > line && strchr(BLANKS, end[-1]);)
			*--end = '\0';
		reader->has_text |= *line;
		if (*line)
			return line;
	}
	return NULL;
}

int line_reader__close(struct line_reader *reader, struct error *error)
{
	fclose(reader->file);
	vec__deinit(&reader->line);
	if (reader->read_errno)
		return error__set(error, "%s", strerror(reader->read_errno));
	if (reader->is_binary)
		return error__set(error, "it is UTF-16, or not text; save it as UTF-8");
	return 0;
}
