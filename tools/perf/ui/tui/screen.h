/* SPDX-License-Identifier: GPL-2.0-only */
/* The terminal under the TUI: styled lines out, keys in. Only screen.c talks to ncurses. */
#ifndef UI_TUI_SCREEN_H
#define UI_TUI_SCREEN_H

#include "lib/error.h"
#include "lib/textbuf.h"

enum line_style {
	STYLE_PLAIN,
	STYLE_TITLE,
	STYLE_DIM,
	STYLE_WARM,
	STYLE_HOT,
	STYLE_ADDRESS,
	STYLE_SOURCE,
	STYLE_TYPE,
	STYLE_MARKED,
	NR_STYLES,
};

/* As on standard output: hot from 5%, warm above 0.5%. */
enum line_style style_for_percent(double percent);

struct screen;

/* A zeroed line is empty. */
struct styled_line {
	struct textbuf text;
	VEC(struct style_change {
		size_t at;
		enum line_style style;
	}) changes;
};

/* Frees the text and its styles. */
void styled_line__deinit(struct styled_line *line);
/* Gives the text to append to; what is appended has this style. */
struct textbuf *styled_line__in(struct styled_line *line, enum line_style style);

/* Shorten the names in all that is not STYLE_SOURCE, if the screen was made with `short_names`. */
void screen__shorten_names(const struct screen *screen, struct styled_line *line);

/* A key is a character or one of these. They are negative so that no character is mistaken. */
enum special_key {
	PRESS_UP = -32,
	PRESS_DOWN,
	PRESS_LEFT,
	PRESS_RIGHT,
	PRESS_PAGE_UP,
	PRESS_PAGE_DOWN,
	PRESS_HOME,
	PRESS_END,
	PRESS_ENTER,
	PRESS_ESCAPE,
	PRESS_BACKSPACE,
	PRESS_TAB,
	PRESS_BACK_TAB,
	PRESS_F1,
	PRESS_NOTHING, /* a resize, or a key with no use: draw again */
	PRESS_HANGUP,  /* the terminal is gone; every later read says so too */
};

/* Whether $TERM names a terminal that can move its cursor. */
bool screen__is_capable(void);

/* Take over the terminal. NULL if there is none to use. */
struct screen *screen__create(bool in_color, bool short_names, struct error *error);
/* Give the terminal back as it was. */
void screen__destroy(struct screen *screen);

/* In lines, as of the last resize. */
int screen__height(const struct screen *screen);

/* Replace a row with a line, less its first `skip` columns. True if its end did not fit. */
bool screen__draw(struct screen *screen, int row, const struct styled_line *line, int skip,
		  bool is_selected);

/* Show what has been drawn, and say whether screen__read_key() would return at once. */
bool screen__has_key(struct screen *screen);
/*
 * Wait until `fd` (unless -1) has an event, a key or a resize comes, or the time is up (unless -1).
 * Returns poll()'s events for `fd`, and sets `*has_input` for a key, a resize or a hang-up.
 */
int screen__wait(struct screen *screen, int fd, int timeout_ms, bool *has_input);

/* Show what has been drawn, and wait for a key. */
int screen__read_key(struct screen *screen);

#endif
