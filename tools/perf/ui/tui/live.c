// SPDX-License-Identifier: GPL-2.0-only
#include "ui/tui/live.h"

#include "ui/tui/report-page.h"

#define LIVE_HINT "p pause  z zero  Enter open  a annotate  f fields"
#define LIVE_HELP                                                                                  \
	"p              Pause or resume; unfolding a row pauses too\n"                             \
	"z              Show only the samples since the last refresh, or let older ones fade\n"

struct tui_live {
	struct tui tui;
	struct report_page page;
	struct browser_kind kind;
	char *help;
	bool is_drawn;			    /* since the last profile came */
	struct entry_details zoomed_thread; /* a copy, since its profile is replaced */
};

struct tui_live *tui_live__create(const struct tui_request *request,
				  const struct report_format *format,
				  const struct report_view_options *options,
				  const struct call_graph_options *call_graph)
{
	struct tui_live *live = xcalloc(1, sizeof(*live));

	live->kind = report_page_kind;
	live->kind.hint = LIVE_HINT;
	live->kind.help = live->help = xasprintf(LIVE_HELP "%s", report_page_kind.help);
	tui__init(&live->tui, request, NULL, browse_fields);
	if (tui__start(&live->tui, request)) {
		tui_live__destroy(live);
		return NULL;
	}
	live->page = (struct report_page){
		.tui = &live->tui,
		.browser = { .screen = live->tui.screen,
			     .kind = &live->kind,
			     .owner = &live->page,
			     .is_outermost = true },
		.format = format,
		.options = *options,
		.call_graph = *call_graph,
	};
	report_page__open(&live->page);
	return live;
}

void tui_live__destroy(struct tui_live *live)
{
	if (!live)
		return;
	report_page__deinit(&live->page);
	tui__deinit(&live->tui);
	free(live->help);
	free(live);
}

void tui_live__drop_profile(struct tui_live *live)
{
	report_page__deinit(&live->page);
	tui__drop_views(&live->tui);
	/* These point into the profile. */
	live->page.zoom.dso_name = NULL;
	live->page.zoom.thread = NULL;
	live->page.browser.keeps_escape = live->page.zoom.kernel || *live->page.zoom.text;
}

/* Rows of two profiles have nothing in common but their text. */
static u64 hash_of_row(const struct report_page *page, const struct report_row *row)
{
	const u32 *starts = &page->format->level_starts[row->level];
	u64 hash = row->level ? hash_of_row(page, row->parent) : 0;

	for (u32 i = 0; i < starts[1] - starts[0]; i++)
		hash = hash__add_string(hash, row->cells[i]);
	return hash;
}

void tui_live__show(struct tui_live *live, struct profile *profile,
		    const struct report_view_options *options)
{
	struct report_page *page = &live->page;
	/* A cursor that was never moved stays at the top, whichever row comes there. */
	bool follows_row = page->lines.len && page->browser.cursor;
	u64 selected = follows_row ? hash_of_row(page, report_page__selected(page).row) : 0;
	u32 event = page->lines.len ? report_page__table(page)->events[0] : UINT32_MAX;
	size_t top = page->browser.top;

	if (page->zoom.thread) {
		live->zoomed_thread = *page->zoom.thread;
		live->zoomed_thread.comm =
			strpool__intern(&profile->names, page->zoom.thread->comm);
		page->zoom.thread = &live->zoomed_thread;
	}
	live->tui.profile = profile;
	live->is_drawn = false;
	page->options.keep_empty_events = options->keep_empty_events;
	report_page__open(page);
	for (size_t i = 0; i < page->view.tables.len; i++) {
		if (page->view.tables.items[i].events[0] == event && i != page->table_index)
			report_page__show_table(page, i);
	}
	for (size_t i = 0; follows_row && i < page->lines.len; i++) {
		if (!page->lines.items[i].frame &&
		    hash_of_row(page, page->lines.items[i].row) == selected)
			page->browser.cursor = i;
	}
	page->browser.top = top;
}

static void handle_key(struct report_page *page, int key, struct live_controls *controls)
{
	bool may_unfold = key == '+' || key == 'e' || key == 'E' || key == PRESS_ENTER;
	size_t nr_lines = page->lines.len;

	if (key == 'p') {
		controls->is_paused = !controls->is_paused;
	} else if (key == 'z') {
		controls->forgets = !controls->forgets;
		browser__notice(&page->browser, controls->forgets ?
							"Each refresh starts from zero" :
							"Older samples fade");
	} else {
		report_page__handle_key(page, key);
	}
	/* The next profile would come folded. */
	controls->is_paused |= may_unfold && page->lines.len > nr_lines;
}

static void draw_and_handle_keys(struct tui_live *live, struct live_controls *controls)
{
	struct browser *browser = &live->page.browser;

	for (int key = 0; key != PRESS_NOTHING && !controls->has_quit;) {
		live->kind.hint = controls->has_ended ? "The recording has ended" :
				  controls->is_paused ? "Paused; p resumes" :
							LIVE_HINT;
		key = browser__poll_key(browser);
		controls->has_quit = key == BROWSER_CLOSED;
		if (key != PRESS_NOTHING && !controls->has_quit)
			handle_key(&live->page, key, controls);
	}
	live->is_drawn = true;
}

int tui_live__wait(struct tui_live *live, int fd, int timeout_ms, struct live_controls *controls)
{
	bool has_input = true;
	int events =
		live->is_drawn ? screen__wait(live->tui.screen, fd, timeout_ms, &has_input) : 0;

	if (has_input)
		draw_and_handle_keys(live, controls);
	return events;
}
