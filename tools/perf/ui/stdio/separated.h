/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Output under -t goes to spreadsheets and CSV readers, and any process can choose its own name.
 * A quote in a name would swallow the cells after it, and a cell such as "=cmd|calc" would be run.
 *
 * Names also stand in header lines and call graphs, so all the text is filtered, not each name.
 */
#ifndef UI_STDIO_SEPARATED_H
#define UI_STDIO_SEPARATED_H

#include <stdio.h>

#include "lib/base.h"

struct separated_output {
	const char *separator;
	FILE *out;
	FILE *stream; /* to print to */
	char *text;
	size_t size;
};

/* Returns the stream to print to, which with a NULL separator is `out` itself. */
FILE *separated_output__begin(struct separated_output *output, const char *separator, FILE *out);

/*
 * Pass what was printed on to `out`, with each double quote written as \x22, and an apostrophe
 * before each cell that starts as a formula does and is no number.
 */
void separated_output__end(struct separated_output *output);

#endif
