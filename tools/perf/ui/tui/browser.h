/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A scrolling list with a cursor, which every screen of the TUI is. It does the moving, searching,
 * help and resizing, and hands the other keys to its owner:
 *
 *	while ((key = browser__read_key(&browser)) != BROWSER_CLOSED)
 *		handle(key);
 *
 * A screen opens another by calling it, so going back is returning.
 */
#ifndef UI_TUI_BROWSER_H
#define UI_TUI_BROWSER_H

#include <stdio.h>

#include "ui/tui/screen.h"

#define BROWSER_CLOSED PRESS_HANGUP
#define BROWSER_MAX_INPUT 256

struct browser;

typedef void line_writer(struct browser *browser, size_t index, struct styled_line *line);

struct browser_kind {
	line_writer *title;   /* lines 0 to nr_titles - 1 */
	line_writer *columns; /* optional; it scrolls sideways with the rows */
	line_writer *row;
	line_writer *detail; /* optional; under the list, about the row that has the cursor */
	/* Optional: before a search, unfold whatever has the text. */
	void (*reveal)(struct browser *browser, const char *text);
	/* Optional: before a search with `/`, hide what lacks the text; with "", nothing. */
	void (*filter)(struct browser *browser, const char *text);
	const char *hint;   /* the main keys, for the last line */
	const char *help;   /* the keys of this kind of screen, one a line; NULL has no help */
	bool arrows_scroll; /* Left and Right scroll; elsewhere they go back and open */
};

/* Set the members above the gap, and zero the rest. */
struct browser {
	struct screen *screen;
	const struct browser_kind *kind;
	void *owner;
	size_t nr_titles, nr_rows;
	bool is_outermost; /* only q and Escape close it */
	bool keeps_escape; /* for now, Escape is the owner's and does not close it */

	size_t cursor, top;
	int skip;    /* columns scrolled off to the left */
	bool is_cut; /* a line is wider than the screen */
	bool searches_backwards;
	char search[BROWSER_MAX_INPUT];
	struct error notice; /* shown until the next key */
};

/* The next key that is the owner's to handle, or BROWSER_CLOSED. */
int browser__read_key(struct browser *browser);

/* Likewise, but it returns PRESS_NOTHING when it would have to wait for a key. */
int browser__poll_key(struct browser *browser);

/* Put the cursor on a row, and that in the middle unless it was well in sight. */
void browser__go_to(struct browser *browser, size_t row);

/* Show a message, as printf() formats it, on the last line until the next key. */
#define browser__notice(browser, ...) error__format(&(browser)->notice, __VA_ARGS__)

/* Read a line of text. False if the user gave up. */
bool browser__prompt(struct browser *browser, const char *question, char answer[BROWSER_MAX_INPUT]);

/* Show lines of text until the user goes back. */
void browse_text(struct screen *screen, const char *title, const char *text);

/* Likewise, what `print` writes. */
void browse_printed(struct screen *screen, const char *title,
		    void (*print)(const void *context, FILE *out), const void *context);

/* The number of the line that the user chose, or -1. */
int choose_line(struct screen *screen, const char *title, const char *text);

#endif
