// SPDX-License-Identifier: GPL-2.0-only
/* What the keys do on the rows of `perf report`. */
#include <string.h>

#include "ui/stdio/recording-summary.h"
#include "ui/tui/report-page.h"
#include "util/view/events.h"

#define MAX_MENU_ITEMS 8

static const struct row_item *hottest_item(const struct report_row *row)
{
	const struct row_item *hottest = row->items;

	for (const struct row_item *item = row->items; item; item = item->next) {
		if (item->entry->counts.period > hottest->entry->counts.period)
			hottest = item;
	}
	return hottest;
}

static const struct profile_place *place_of(struct report_line line)
{
	const struct row_item *item = hottest_item(line.row);

	if (line.frame)
		return line.frame->place;
	return item->frame ? item->frame->place : item->entry->code;
}

/* Whether a row, by its own level or one above, is of one value of the key. */
static bool is_split_by(const struct report_page *page, const struct report_row *row,
			const char *key)
{
	int index = report_format__find_key(page->format, key);

	return index >= 0 && (u32)index < page->format->level_starts[row->level + 1];
}

/* The type, or the field, that a line is about. `viewed` is NULL if there is none. */
static struct field_focus field_of(const struct report_page *page, struct report_line line)
{
	bool has_field =
		is_split_by(page, line.row, "typeoff") || is_split_by(page, line.row, "typecln");
	struct field_focus focus = { 0 };

	if (!line.frame && (has_field || is_split_by(page, line.row, "type")))
		focus = tui__find_field(page->tui, hottest_item(line.row)->entry->access);
	if (!has_field)
		focus.member = 0;
	return focus;
}

static void annotate(struct report_page *page, struct report_line line)
{
	const struct profile_place *place = place_of(line);
	const struct profile_entry *entry = hottest_item(line.row)->entry;
	struct code_destination to = { place->object, place->symbol,
				       .focus = field_of(page, line) };

	if (to.focus.viewed)
		to.address = entry->access->address;
	else if (place != entry->code)
		to.address = place->address - 1; /* in the call, which the return address follows */
	else if (is_split_by(page, line.row, "symoff") || is_split_by(page, line.row, "srcline"))
		to.address = place->address;
	browse_code(page->tui, &page->browser, to);
}

static void show_fields(struct report_page *page, struct report_line line)
{
	struct field_focus focus = field_of(page, line);

	if (!focus.viewed)
		browser__notice(&page->browser,
				"This row is not of one type; try perf report -s type,typeoff");
	else if (focus.viewed->type->is_pseudo)
		browse_accesses(page->tui, &page->browser, focus);
	else
		browse_fields(page->tui, focus, false);
}

static void toggle_zoom(struct report_page *page, int key)
{
	struct report_zoom zoom = page->zoom;

	if (key == 'k') {
		zoom.kernel = !zoom.kernel;
		zoom.dso_name = NULL;
	} else if (key == 'd') {
		zoom.dso_name =
			zoom.dso_name ? NULL : place_of(report_page__selected(page))->dso_name;
	} else {
		zoom.thread = zoom.thread ?
				      NULL :
				      hottest_item(report_page__selected(page).row)->entry->details;
	}
	report_page__set_zoom(page, zoom);
}

/* Gives the key that does what the user chose, or 0. */
static int show_menu(struct report_page *page, struct report_line line)
{
	struct textbuf text __cleanup(textbuf__deinit) = { 0 };
	const struct profile_entry *entry = hottest_item(line.row)->entry;
	const struct profile_place *place = place_of(line);
	struct field_focus focus = field_of(page, line);
	char keys[MAX_MENU_ITEMS], *key = keys;
	int choice;

	if (place->symbol) {
		*key++ = 'a';
		textbuf__printf(&text, "Annotate %s\n", place->symbol_name);
	}
	if (focus.viewed) {
		*key++ = 'f';
		textbuf__printf(&text, "Annotate type %s\n", focus.viewed->type->name);
	}
	*key++ = 't';
	textbuf__printf(&text, "Zoom %s %s(%d) thread\n", page->zoom.thread ? "out of" : "into",
			entry->details->comm, entry->details->tid);
	*key++ = 'd';
	textbuf__printf(&text, "Zoom %s %s DSO\n", page->zoom.dso_name ? "out of" : "into",
			place->dso_name);
	choice = choose_line(page->tui->screen, "Menu", textbuf__text(&text));
	return choice < 0 ? 0 : keys[choice];
}

static void print_headers(const void *context, FILE *out)
{
	const struct profile *profile = context;

	vec__for_each(recording, &profile->recordings)
		recording__print_header(*recording, out);
}

void report_page__show_table(struct report_page *page, size_t index)
{
	const struct report_table *table;

	page->table_index = index;
	report_page__build(page);
	table = report_page__table(page);
	tui__show_events(page->tui, table->events[0],
			 table->events[table->nr_events - 1] - table->events[0] + 1);
	page->browser.nr_titles = 1 + tui__nr_notes(page->tui);
}

/* The table to open on: the first, or on a hybrid CPU that of its event's main twin. */
static size_t main_table(const struct report_page *page)
{
	u32 event = profile__main_twin(page->tui->profile, page->view.tables.items[0].events[0]);

	vec__for_each(table, &page->view.tables) {
		if (event >= table->events[0] && event <= table->events[table->nr_events - 1])
			return table - page->view.tables.items;
	}
	return 0;
}

void report_page__open(struct report_page *page)
{
	report_page__show_table(page, 0);
	if (main_table(page))
		report_page__show_table(page, main_table(page));
}

static void switch_table(struct report_page *page, bool backwards)
{
	size_t count = page->view.tables.len;

	if (count > 1)
		report_page__show_table(page,
					(page->table_index + (backwards ? count - 1 : 1)) % count);
	else
		browser__notice(&page->browser, "There is no other event");
}

static void ask_percent_limit(struct report_page *page)
{
	char answer[BROWSER_MAX_INPUT];

	if (browser__prompt(&page->browser, "Percent limit: ", answer) &&
	    !option__set_percent(&page->options.percent_limit, answer, &page->browser.notice))
		report_page__build(page);
}

static void sort_by_event(struct report_page *page, u32 slot)
{
	if (slot >= report_page__table(page)->nr_events) {
		browser__notice(&page->browser, "The events here are numbered 0 to %u",
				report_page__table(page)->nr_events - 1);
		return;
	}
	page->options.sort_slot = slot;
	report_page__build(page);
}

static void toggle_option(struct report_page *page, bool *option)
{
	*option = !*option;
	report_page__build(page);
}

static void handle_line_key(struct report_page *page, int key)
{
	struct report_line line = report_page__selected(page);

	if (key == PRESS_ENTER)
		key = line.folds ? '+' : field_of(page, line).viewed ? 'f' : 'm';
	if (key == 'm')
		key = show_menu(page, line);

	if (key == 'a')
		annotate(page, line);
	else if (key == 'f')
		show_fields(page, line);
	else if (key == '+' || key == 'e')
		report_page__toggle(page, key == 'e');
	else if (key == 'd' || key == 't')
		toggle_zoom(page, key);
}

void report_page__handle_key(struct report_page *page, int key)
{
	if (key == PRESS_TAB || key == PRESS_BACK_TAB)
		switch_table(page, key == PRESS_BACK_TAB);
	else if (key == PRESS_ESCAPE)
		report_page__set_zoom(page, (struct report_zoom){ 0 });
	else if (key == 'k')
		toggle_zoom(page, key);
	else if (key == 'E' || key == 'C')
		report_page__fold_all(page, key == 'E');
	else if (key == 'L')
		ask_percent_limit(page);
	else if (key == 'F' || key == 'V')
		toggle_option(page, key == 'F' ? &page->options.relative : &page->options.verbose);
	else if (key >= '0' && key <= '9')
		sort_by_event(page, key - '0');
	else if (key == 'i')
		browse_printed(page->tui->screen, "Header information", print_headers,
			       page->tui->profile);
	else if (page->lines.len)
		handle_line_key(page, key);
}

int tui__report(const struct tui_request *request, const struct report_format *format,
		const struct report_view_options *options,
		const struct call_graph_options *call_graph)
{
	struct tui tui __cleanup(tui__deinit);
	struct report_page page __cleanup(report_page__deinit) = {
		.tui = &tui,
		.browser = { .kind = &report_page_kind, .owner = &page, .is_outermost = true },
		.format = format,
		.options = *options,
		.call_graph = *call_graph,
	};
	int key;

	tui__init(&tui, request, NULL, browse_fields);
	if (tui__start(&tui, request))
		return EXIT_FAILURE;
	page.browser.screen = tui.screen;
	report_page__open(&page);
	while ((key = browser__read_key(&page.browser)) != BROWSER_CLOSED)
		report_page__handle_key(&page, key);
	return EXIT_SUCCESS;
}
