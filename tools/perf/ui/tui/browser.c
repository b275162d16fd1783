// SPDX-License-Identifier: GPL-2.0-only
#include "ui/tui/browser.h"

#include <limits.h>
#include <string.h>
#include <wchar.h>

#define CONTEXT_ROWS 5
#define SIDEWAYS_STEP 16
#define UTF8_TAIL_MASK 0xc0
#define UTF8_TAIL 0x80

static const char common_help[] = "Up Down        Move; also PgUp, PgDn, Space, Home and End\n"
				  "[ ]            Scroll sideways\n"
				  "/ ?            Search forwards, backwards\n"
				  "n N            Find the next, the previous match\n"
				  "h F1           Show this help\n"
				  "q Esc          Go back, or leave the first screen\n"
				  "Ctrl-C         Leave at once\n";

static size_t nr_header_lines(const struct browser *browser)
{
	return browser->nr_titles + !!browser->kind->columns;
}

static size_t page_size(const struct browser *browser)
{
	int footer = 1 + !!browser->kind->detail;

	return MAX(screen__height(browser->screen) - (int)nr_header_lines(browser) - footer, 1);
}

void browser__go_to(struct browser *browser, size_t row)
{
	size_t page = page_size(browser), margin = MIN(CONTEXT_ROWS, page / 2);

	if (row == browser->cursor)
		return;
	browser->cursor = row;
	if (row < browser->top + margin || row + margin >= browser->top + page)
		browser->top = row - MIN(row, page / 2);
}

/* After any change of cursor, rows or size: keep the cursor on a row, and the page full. */
static void settle(struct browser *browser)
{
	size_t page = page_size(browser);

	browser->cursor = MIN(browser->cursor, browser->nr_rows - !!browser->nr_rows);
	browser->top = MIN(browser->top, browser->nr_rows - MIN(browser->nr_rows, page));
	browser->top = MIN(browser->top, browser->cursor);
	if (browser->cursor >= browser->top + page)
		browser->top = browser->cursor - page + 1;
}

/* A NULL writer draws an empty line. */
static bool draw_line(struct browser *browser, size_t at, line_writer *write, size_t index,
		      int skip)
{
	struct styled_line line __cleanup(styled_line__deinit) = { 0 };

	if (write)
		write(browser, index, &line);
	screen__shorten_names(browser->screen, &line);
	return screen__draw(browser->screen, (int)at, &line, skip,
			    write == browser->kind->row && index == browser->cursor);
}

static void write_last_line(struct browser *browser, size_t index __maybe_unused,
			    struct styled_line *line)
{
	if (*browser->notice.message)
		textbuf__add(styled_line__in(line, STYLE_TITLE), browser->notice.message);
	else
		textbuf__printf(styled_line__in(line, STYLE_DIM), "%s%sq %s  (%zu/%zu)",
				browser->kind->hint, browser->kind->help ? "  h help  " : "  ",
				browser->is_outermost ? "quit" : "back",
				browser->cursor + !!browser->nr_rows, browser->nr_rows);
}

static void draw(struct browser *browser)
{
	const struct browser_kind *kind = browser->kind;
	size_t at;

	settle(browser);
	for (at = 0; at < browser->nr_titles; at++)
		draw_line(browser, at, kind->title, at, 0);
	browser->is_cut =
		kind->columns && draw_line(browser, at++, kind->columns, 0, browser->skip);
	for (size_t row = browser->top; row < browser->top + page_size(browser); row++)
		browser->is_cut |=
			draw_line(browser, at++, row < browser->nr_rows ? kind->row : NULL, row,
				  browser->skip);
	if (kind->detail)
		draw_line(browser, at++, browser->nr_rows ? kind->detail : NULL, browser->cursor,
			  0);
	draw_line(browser, at, write_last_line, 0, 0);
}

static void erase_character(char *text)
{
	size_t length = strlen(text);

	while (length && (text[--length] & UTF8_TAIL_MASK) == UTF8_TAIL)
		;
	text[length] = '\0';
}

static void append_character(char text[BROWSER_MAX_INPUT], wchar_t character)
{
	size_t length = strlen(text);

	if (length + MB_LEN_MAX < BROWSER_MAX_INPUT)
		snprintf(text + length, BROWSER_MAX_INPUT - length, "%lc", (wint_t)character);
}

bool browser__prompt(struct browser *browser, const char *question, char answer[BROWSER_MAX_INPUT])
{
	int key;

	*answer = '\0';
	do {
		browser__notice(browser, "%s%s_", question, answer);
		draw(browser);
		key = screen__read_key(browser->screen);
		if (key == PRESS_BACKSPACE)
			erase_character(answer);
		else if (key > 0)
			append_character(answer, key);
	} while (key != PRESS_ENTER && key != PRESS_ESCAPE && key != PRESS_HANGUP);
	*browser->notice.message = '\0';
	return key == PRESS_ENTER;
}

static bool row_matches(struct browser *browser, size_t row)
{
	struct styled_line line __cleanup(styled_line__deinit) = { 0 };

	browser->kind->row(browser, row, &line);
	screen__shorten_names(browser->screen, &line);
	return strstr(textbuf__text(&line.text), browser->search);
}

/* The search wraps round, so the row that has the cursor is tried last. */
static void find_next(struct browser *browser, bool backwards)
{
	if (!*browser->search) {
		browser__notice(browser, "Nothing to find again; search with / first");
		return;
	}
	if (browser->kind->reveal)
		browser->kind->reveal(browser, browser->search);
	for (size_t step = 1; step <= browser->nr_rows; step++) {
		size_t row = (browser->cursor + (backwards ? browser->nr_rows - step : step)) %
			     browser->nr_rows;

		if (row_matches(browser, row)) {
			browser__go_to(browser, row);
			return;
		}
	}
	browser__notice(browser, "Not found: %s", browser->search);
}

static void start_search(struct browser *browser, bool backwards)
{
	bool filters = !backwards && browser->kind->filter;
	char answer[BROWSER_MAX_INPUT];

	if (!browser__prompt(browser,
			     filters   ? "Filter: " :
			     backwards ? "Search backwards: " :
					 "Search: ",
			     answer))
		return;
	if (filters) {
		browser->kind->filter(browser, answer);
		if (!*answer)
			return;
		browser->cursor =
			browser->nr_rows ? browser->nr_rows - 1 : 0; /* to find the first */
	}
	if (*answer)
		memcpy(browser->search, answer, sizeof(answer));
	browser->searches_backwards = backwards;
	find_next(browser, backwards);
}

static void show_help(struct browser *browser)
{
	char *text __autofree = xasprintf("%s\n%s", browser->kind->help, common_help);

	browse_text(browser->screen, "Help", text);
}

static bool handle_motion(struct browser *browser, int key)
{
	size_t page = page_size(browser);

	switch (key) {
	case PRESS_UP:
		browser->cursor -= !!browser->cursor;
		return true;
	case PRESS_DOWN:
		browser->cursor++;
		return true;
	case PRESS_PAGE_UP:
		browser->cursor -= MIN(browser->cursor, page);
		browser->top -= MIN(browser->top, page);
		return true;
	case PRESS_PAGE_DOWN:
	case ' ':
		browser->cursor += page;
		browser->top += page;
		return true;
	case PRESS_HOME:
		browser->cursor = 0;
		return true;
	case PRESS_END:
		browser->cursor = browser->nr_rows;
		return true;
	case '[':
		browser->skip -= MIN(browser->skip, SIDEWAYS_STEP);
		return true;
	case ']':
		browser->skip += browser->is_cut ? SIDEWAYS_STEP : 0;
		return true;
	default:
		return key == PRESS_NOTHING;
	}
}

static bool handle_command(struct browser *browser, int key)
{
	if (key == '/' || key == '?')
		start_search(browser, key == '?');
	else if (key == 'n' || key == 'N')
		find_next(browser, browser->searches_backwards != (key == 'N'));
	else if ((key == 'h' || key == PRESS_F1) && browser->kind->help)
		show_help(browser);
	else
		return false;
	return true;
}

/* Turn the keys that are other names of a key into that one. */
static int canonical_key(const struct browser *browser, int key)
{
	bool arrows_scroll = browser->kind->arrows_scroll;

	if (key == PRESS_RIGHT)
		return arrows_scroll ? ']' : PRESS_ENTER;
	if (key == PRESS_LEFT)
		return arrows_scroll || browser->skip || browser->is_outermost ? '[' :
										 BROWSER_CLOSED;
	if (key == 'q' || (key == PRESS_ESCAPE && !browser->keeps_escape))
		return BROWSER_CLOSED;
	return key;
}

static int next_key(struct browser *browser, bool waits)
{
	int key;

	do {
		draw(browser);
		if (!waits && !screen__has_key(browser->screen))
			return PRESS_NOTHING;
		key = canonical_key(browser, screen__read_key(browser->screen));
		if (key != PRESS_NOTHING)
			*browser->notice.message = '\0';
	} while (handle_motion(browser, key) || handle_command(browser, key));
	return key;
}

int browser__read_key(struct browser *browser)
{
	return next_key(browser, true);
}

int browser__poll_key(struct browser *browser)
{
	return next_key(browser, false);
}

struct text_page {
	const char *title;
	VEC(const char *) lines; /* each ends at a newline or a NUL */
};

static void write_page_title(struct browser *browser, size_t index __maybe_unused,
			     struct styled_line *line)
{
	const struct text_page *page = browser->owner;

	textbuf__add(styled_line__in(line, STYLE_TITLE), page->title);
}

static void write_page_row(struct browser *browser, size_t index, struct styled_line *line)
{
	const struct text_page *page = browser->owner;
	const char *text = page->lines.items[index];

	textbuf__add(&line->text, "  ");
	textbuf__add_bytes(&line->text, text, strcspn(text, "\n"));
}

static int show_page(struct screen *screen, const char *title, const char *text, const char *hint)
{
	const struct browser_kind kind = { .title = write_page_title,
					   .row = write_page_row,
					   .hint = hint };
	struct text_page page = { .title = title };
	struct browser browser = {
		.screen = screen, .kind = &kind, .owner = &page, .nr_titles = 1
	};
	int key;

	while (*text) {
		vec__push(&page.lines, text);
		text = strchrnul(text, '\n');
		text += !!*text;
	}
	browser.nr_rows = page.lines.len;
	do
		key = browser__read_key(&browser);
	while (key != BROWSER_CLOSED && key != PRESS_ENTER);
	vec__deinit(&page.lines);
	return key == PRESS_ENTER && browser.nr_rows ? (int)browser.cursor : -1;
}

void browse_text(struct screen *screen, const char *title, const char *text)
{
	show_page(screen, title, text, "Up Down scroll");
}

void browse_printed(struct screen *screen, const char *title,
		    void (*print)(const void *context, FILE *out), const void *context)
{
	char *text __autofree = NULL;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	if (!out)
		return;
	print(context, out);
	fclose(out);
	browse_text(screen, title, text);
}

int choose_line(struct screen *screen, const char *title, const char *text)
{
	return show_page(screen, title, text, "Enter choose");
}
