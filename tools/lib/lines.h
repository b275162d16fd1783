/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The one reader of text files that users supply: lists, JIT maps, kallsyms and the config. However
 * an editor saved the file, the lines are the same. They may end in LF, CRLF or CR; byte order
 * marks and the blanks around a line are dropped, and empty lines are skipped.
 *
 *	struct line_reader lines = { .file = fopen(path, "re") };
 *
 *	while ((line = line_reader__next(&lines)))
 *		use(line);
 *	if (line_reader__close(&lines, &cause))
 *		complain(path, cause.message);
 */
#ifndef LIB_LINES_H
#define LIB_LINES_H

#include <stdio.h>

#include "lib/error.h"
#include "lib/vec.h"

/* The rest of a longer line is dropped, so that a file with no line ends takes little memory. */
#define MAX_LINE_SIZE (1 << 20)

struct line_reader {
	FILE *file;	     /* to be set by the caller, with all else zero; not NULL */
	unsigned int number; /* of the last line given, from 1 */
	VEC(char) line;
	int read_errno;
	bool has_text, is_binary;
};

/* The next line, which the caller may change and which lasts until the next call; or NULL. */
char *line_reader__next(struct line_reader *reader);

/*
 * Close the file. -1 if the lines ended early, because reading failed or the file is not text;
 * the error then has the cause and the remedy, but not the file's name.
 */
int line_reader__close(struct line_reader *reader, struct error *error);

#endif
