/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Changes to all the text that a command prints: names stand in headers, call graphs and sentences
 * as well as in cells.
 *
 * One is --short-names. The other is for -t, whose output goes to spreadsheets and CSV readers. Any
 * process can choose its name; a quote in it would swallow other cells, and "=cmd|calc" would run.
 */
#ifndef UI_STDIO_TEXT_FILTER_H
#define UI_STDIO_TEXT_FILTER_H

#include <stdio.h>

#include "lib/textbuf.h"

/* Set the first two members, and zero the rest. */
struct text_filter {
	const char *separator; /* NULL without -t */
	bool short_names;

	FILE *out, *stream;
	struct textbuf text;
};

/* Returns the stream to print to, which is `out` itself if there is nothing to change. */
FILE *text_filter__begin(struct text_filter *filter, FILE *out);

/*
 * Pass what was printed on to `out`. With a separator, each double quote becomes \x22, and an
 * apostrophe goes before each cell that starts as a formula does and is no number.
 */
void text_filter__end(struct text_filter *filter);

#endif
