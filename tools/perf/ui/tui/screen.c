// SPDX-License-Identifier: GPL-2.0-only
#include "ui/tui/screen.h"

#define NCURSES_WIDECHAR 1
#include <curses.h>
#include <errno.h>
#include <locale.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <termcap.h>
#include <unistd.h>
#include <wchar.h>

#include "lib/cli/palette.h"
#include "util/short-names.h"

/* Escape is a key too, so do not wait ncurses' whole second for the rest of a sequence. */
#define ESCAPE_DELAY_MS 50
#define DEFAULT_COLOR (-1)
#define ASCII_ESCAPE 0x1b
#define ASCII_DELETE 0x7f

struct screen {
	SCREEN *terminal;
	FILE *keyboard;
	attr_t attributes[NR_STYLES];
	sigset_t usual_signals; /* the mask from before SIGWINCH was blocked */
	bool short_names, is_gone;
};

static const struct {
	short color;
	attr_t attributes;
} looks[NR_STYLES] = {
	[STYLE_PLAIN] = { DEFAULT_COLOR, A_NORMAL },
	[STYLE_TITLE] = { DEFAULT_COLOR, A_BOLD },
	[STYLE_DIM] = { DEFAULT_COLOR, A_DIM },
	[STYLE_WARM] = { COLOR_GREEN, A_NORMAL },
	[STYLE_HOT] = { COLOR_RED, A_BOLD },
	[STYLE_ADDRESS] = { COLOR_MAGENTA, A_NORMAL },
	[STYLE_SOURCE] = { COLOR_CYAN, A_NORMAL },
	[STYLE_TYPE] = { COLOR_YELLOW, A_NORMAL },
	[STYLE_MARKED] = { COLOR_YELLOW, A_BOLD | A_UNDERLINE },
};

enum line_style style_for_percent(double percent)
{
	const struct palette *palette = palette__get(true);
	const char *color = palette__for_percent(palette, percent);

	if (color == palette->red)
		return STYLE_HOT;
	return color == palette->green ? STYLE_WARM : STYLE_PLAIN;
}

void styled_line__deinit(struct styled_line *line)
{
	textbuf__deinit(&line->text);
	vec__deinit(&line->changes);
}

struct textbuf *styled_line__in(struct styled_line *line, enum line_style style)
{
	vec__push(&line->changes, (struct style_change){ line->text.len, style });
	return &line->text;
}

void screen__shorten_names(const struct screen *screen, struct styled_line *line)
{
	struct textbuf shortened = { 0 };
	struct style_change from = { 0, STYLE_PLAIN };

	if (!screen->short_names)
		return;
	styled_line__in(line, STYLE_PLAIN); /* so that a change ends the last piece too */
	vec__for_each(change, &line->changes) {
		size_t start = shortened.len, end = MAX(from.at, MIN(change->at, line->text.len));

		textbuf__add_bytes(&shortened, textbuf__text(&line->text) + from.at, end - from.at);
		if (from.style != STYLE_SOURCE)
			short_names__apply(&shortened, start);
		from = (struct style_change){ end, change->style };
		change->at = shortened.len;
	}
	textbuf__deinit(&line->text);
	line->text = shortened;
}

bool screen__is_capable(void)
{
	return tgetent(NULL, getenv("TERM") ?: "dumb") > 0 && tgetstr("cm", NULL);
}

static void choose_attributes(struct screen *screen, bool in_color)
{
	in_color = in_color && has_colors() && start_color() == OK && use_default_colors() == OK;
	for (int style = 0; style < NR_STYLES; style++) {
		screen->attributes[style] = looks[style].attributes;
		if (in_color && looks[style].color != DEFAULT_COLOR) {
			init_pair((short)style, looks[style].color, DEFAULT_COLOR);
			screen->attributes[style] |= COLOR_PAIR(style);
		}
	}
}

struct screen *screen__create(bool in_color, bool short_names, struct error *error)
{
	struct screen *screen = xcalloc(1, sizeof(*screen));
	sigset_t resize;

	/*
	 * If the terminal is resized after a draw but before the wait for a key, ncurses notices
	 * only at the next key. So hold the signal back, and let it in only while waiting.
	 */
	sigemptyset(&resize);
	sigaddset(&resize, SIGWINCH);
	pthread_sigmask(SIG_BLOCK, &resize, &screen->usual_signals);
	screen->short_names = short_names;
	/* All of our text is UTF-8. */
	setlocale(LC_CTYPE, "C.UTF-8");
	/* With `-i -`, standard input is the recording. */
	screen->keyboard = isatty(STDIN_FILENO) ? stdin : fopen("/dev/tty", "re");
	screen->terminal = screen->keyboard ? newterm(NULL, stdout, screen->keyboard) : NULL;
	if (!screen->terminal) {
		error__format(error, "cannot use this terminal for the TUI; use --stdio");
		screen__destroy(screen);
		return NULL;
	}
	cbreak();
	noecho();
	keypad(stdscr, true);
	nodelay(stdscr, true);
	set_escdelay(ESCAPE_DELAY_MS);
	curs_set(0);
	choose_attributes(screen, in_color);
	return screen;
}

void screen__destroy(struct screen *screen)
{
	if (screen->terminal) {
		endwin();
		delscreen(screen->terminal);
	}
	if (screen->keyboard && screen->keyboard != stdin)
		fclose(screen->keyboard);
	pthread_sigmask(SIG_SETMASK, &screen->usual_signals, NULL);
	free(screen);
}

int screen__height(const struct screen *screen __maybe_unused)
{
	return LINES;
}

/* Gives the number of bytes used. What has no width becomes a space or a question mark. */
static size_t next_character(const char *text, size_t size, wchar_t *character)
{
	mbstate_t state = { 0 };
	size_t length = mbrtowc(character, text, size, &state);

	if (!length || length > size) {
		*character = L'?';
		return 1;
	}
	if (wcwidth(*character) < 0)
		*character = *character == L'\t' ? L' ' : L'?';
	return length;
}

bool screen__draw(struct screen *screen, int row, const struct styled_line *line, int skip,
		  bool is_selected)
{
	attr_t base = is_selected ? A_REVERSE : A_NORMAL;
	enum line_style style = STYLE_PLAIN;
	size_t at = 0, next_change = 0;
	int column = -skip;

	attrset(base);
	mvhline(row, 0, ' ' | base, COLS);
	while (at < line->text.len) {
		wchar_t character;
		int width;

		while (next_change < line->changes.len && line->changes.items[next_change].at <= at)
			style = line->changes.items[next_change++].style;
		at += next_character(line->text.items + at, line->text.len - at, &character);
		width = wcwidth(character);
		if (column + width > COLS) {
			attrset(base | A_BOLD);
			mvaddwstr(row, COLS - 1, L"…");
			return true;
		}
		/* Colours in reverse would turn the selection into a patchwork. */
		attrset(is_selected ? base : screen->attributes[style]);
		if (column >= 0)
			mvaddnwstr(row, column, &character, 1);
		column += width;
	}
	return false;
}

static int translate_function_key(wint_t key)
{
	static const struct {
		wint_t from;
		enum special_key to;
	} keys[] = {
		{ KEY_UP, PRESS_UP },	      { KEY_DOWN, PRESS_DOWN },
		{ KEY_LEFT, PRESS_LEFT },     { KEY_RIGHT, PRESS_RIGHT },
		{ KEY_PPAGE, PRESS_PAGE_UP }, { KEY_NPAGE, PRESS_PAGE_DOWN },
		{ KEY_HOME, PRESS_HOME },     { KEY_END, PRESS_END },
		{ KEY_ENTER, PRESS_ENTER },   { KEY_BACKSPACE, PRESS_BACKSPACE },
		{ KEY_BTAB, PRESS_BACK_TAB }, { KEY_F(1), PRESS_F1 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
		if (keys[i].from == key)
			return keys[i].to;
	}
	return PRESS_NOTHING;
}

static int translate_character(wint_t key)
{
	switch (key) {
	case '\n':
	case '\r':
		return PRESS_ENTER;
	case '\t':
		return PRESS_TAB;
	case '\b':
	case ASCII_DELETE:
		return PRESS_BACKSPACE;
	case ASCII_ESCAPE:
		return PRESS_ESCAPE;
	case '\f':
		clearok(curscr, true);
		return PRESS_NOTHING;
	default:
		return wcwidth((wchar_t)key) < 0 || !key ? PRESS_NOTHING : (int)key;
	}
}

int screen__read_key(struct screen *screen)
{
	struct pollfd keyboard = { .fd = fileno(screen->keyboard), .events = POLLIN };

	while (!screen->is_gone) {
		wint_t key;
		int kind;

		errno = 0;
		kind = get_wch(&key);
		if (kind != ERR)
			return kind == KEY_CODE_YES ? translate_function_key(key) :
						      translate_character(key);
		screen->is_gone = errno == EIO || keyboard.revents & ~POLLIN;
		if (!screen->is_gone)
			ppoll(&keyboard, 1, NULL, &screen->usual_signals);
	}
	return PRESS_HANGUP;
}

bool screen__has_key(struct screen *screen)
{
	wint_t key;
	int kind = get_wch(&key);

	if (kind == KEY_CODE_YES)
		ungetch((int)key);
	else if (kind != ERR)
		unget_wch((wchar_t)key);
	return kind != ERR || screen->is_gone;
}

int screen__wait(struct screen *screen, int fd, int timeout_ms, bool *has_input)
{
	struct pollfd fds[] = { { fd, POLLIN, 0 }, { fileno(screen->keyboard), POLLIN, 0 } };
	const struct timespec timeout = { timeout_ms / 1000, timeout_ms % 1000 * 1000000L };
	int count = ppoll(fds, ARRAY_SIZE(fds), timeout_ms < 0 ? NULL : &timeout,
			  &screen->usual_signals);

	screen->is_gone |= fds[1].revents & ~POLLIN;
	*has_input = count < 0 || fds[1].revents;
	return fds[0].revents;
}
