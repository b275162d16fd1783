/* SPDX-License-Identifier: GPL-2.0-only */
/* The screen of `perf report`. report-page.c draws and folds it, and report.c acts on its keys. */
#ifndef UI_TUI_REPORT_PAGE_H
#define UI_TUI_REPORT_PAGE_H

#include "ui/stdio/report-fields.h"
#include "ui/tui/session.h"

/* A row of the report, or a frame of the call graph under one. */
struct report_line {
	const struct report_row *row;
	const struct call_node *frame; /* NULL: it is the row itself */
	u32 depth;		       /* of a frame */
	bool folds;
};

/* Show only the samples of one object, of the kernel, or of one thread; or only some rows. */
struct report_zoom {
	const char *dso_name;
	const struct entry_details *thread; /* of any of its entries */
	bool kernel;
	char text[BROWSER_MAX_INPUT]; /* which a row must have, or one above or under it */
};

struct report_page {
	struct tui *tui;
	struct browser browser;
	const struct report_format *format;
	struct report_view_options
		options; /* their `keeps` is the command's, and the zoom adds to it */
	struct call_graph_options call_graph;
	struct report_zoom zoom;
	size_t table_index;

	/* Made from the above by report_page__build(). */
	struct report_view view;
	struct field_column fields[REPORT_MAX_COLUMNS]; /* by column */
	size_t key_widths[REPORT_MAX_COLUMNS];
	struct u64map unfolded; /* of rows and frames: FOLDED or UNFOLDED */
	struct u64map graph_by_row;
	VEC(struct call_graph *) graphs;
	VEC(struct report_line) lines;
};

extern const struct browser_kind report_page_kind;

/* Call it first, and after any change to the options, the zoom or the table. */
void report_page__build(struct report_page *page);
/* Frees what report_page__build() made. */
void report_page__deinit(struct report_page *page);

/* The table on show. */
static inline const struct report_table *report_page__table(const struct report_page *page)
{
	return &page->view.tables.items[page->table_index];
}

/* The line that has the cursor. The page must have lines. */
static inline struct report_line report_page__selected(const struct report_page *page)
{
	return page->lines.items[page->browser.cursor];
}

/* Fold or unfold the selected line; if asked, unfold all under it too. */
void report_page__toggle(struct report_page *page, bool with_descendants);
/* Change the zoom, and build the page again. */
void report_page__set_zoom(struct report_page *page, struct report_zoom zoom);
/* Fold every row and frame, or unfold them. */
void report_page__fold_all(struct report_page *page, bool unfolds);

/* These are in report.c. */

/* Build the page for one of the view's tables, and make its events those of the other screens. */
void report_page__show_table(struct report_page *page, size_t index);
/* Likewise for the table that matters most. */
void report_page__open(struct report_page *page);
/* Do what a key says. One that opens another screen returns when that is closed. */
void report_page__handle_key(struct report_page *page, int key);

#endif
