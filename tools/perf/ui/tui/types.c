// SPDX-License-Identifier: GPL-2.0-only
/* The list of sampled types: the first screen of `annotate --data-type`. */
#include <inttypes.h>
#include <string.h>

#include "ui/event-text.h"
#include "ui/tui/session.h"
#include "util/advice/advice.h"

struct type_list {
	struct tui *tui;
	struct browser browser;
	VEC(const struct viewed_type *) rows;
};

/* Pseudo types have no fields, but their accesses say where the rest of the profile went. */
static bool is_listed(const struct type_view *view, const struct viewed_type *viewed)
{
	return viewed->is_shown || (viewed->type->is_pseudo && !view->options.pattern &&
				    type_view__share(view, viewed) >= view->options.percent_limit);
}

static void list_types(struct type_list *list)
{
	const struct type_view *view = list->tui->types;

	list->rows.len = 0;
	vec__for_each(viewed, &view->types) {
		if (is_listed(view, viewed))
			vec__push(&list->rows, viewed);
	}
	list->browser.nr_rows = list->rows.len;
	list->browser.nr_titles = 1 + tui__nr_notes(list->tui);
	list->browser.cursor = 0;
	for (size_t i = list->rows.len; i--;) {
		if (list->rows.items[i]->is_shown)
			list->browser.cursor = i;
	}
}

static void write_title(struct browser *browser, size_t index, struct styled_line *line)
{
	tui__add_list_title(((struct type_list *)browser->owner)->tui, index, line);
}

static void write_columns(struct browser *browser, size_t index __maybe_unused,
			  struct styled_line *line)
{
	tui__add_tally_title(((struct type_list *)browser->owner)->tui, line);
	textbuf__printf(&line->text, " %10s  Data Type", "Size");
}

static void write_row(struct browser *browser, size_t index, struct styled_line *line)
{
	const struct type_list *list = browser->owner;
	const struct type_view *view = list->tui->types;
	const struct viewed_type *viewed = list->rows.items[index];
	const struct tally *tally = &viewed->members[0].tally;

	for (size_t event = 0; event < view->events.len; event++)
		tui__add_tally(list->tui, tally, event,
			       type_view__percent_of_profile(view, tally, event), line);
	if (viewed->type->is_pseudo)
		textbuf__printf(styled_line__in(line, STYLE_DIM), " %10s", "");
	else
		textbuf__printf(&line->text, " %#10" PRIx64, viewed->type->size);
	textbuf__printf(&line->text, "  %s", viewed->type->name);
	tui__add_guesses(list->tui, tally, line);
}

static void write_detail(struct browser *browser, size_t index, struct styled_line *line)
{
	const struct type_list *list = browser->owner;
	const struct viewed_type *viewed = list->rows.items[index];
	u64 samples = type_view__sum(list->tui->types, &viewed->members[0].tally).all.samples;

	textbuf__printf(&line->text, "%" PRIu64 " sample%s", samples, samples == 1 ? "" : "s");
	vec__for_each(path, &viewed->objects)
		textbuf__printf(&line->text, "%s%s", path == viewed->objects.items ? " in " : ", ",
				basename(*path));
}

static const struct browser_kind type_list_kind = {
	.title = write_title,
	.columns = write_columns,
	.row = write_row,
	.detail = write_detail,
	.hint = "Enter fields  a code  o owners  r remedies  / search",
	.help = "Enter Right    Show the type's fields\n"
		"a              List the instructions that touch the type\n"
		"o              Switch to the list of owners\n"
		"r              Show the remedies\n"
		"t              Cycle percent, period and samples\n"
		"Tab Shift-Tab  Switch events\n",
};

/* The nearest real type before or after the cursor, or the cursor if there is none. */
static size_t neighbour(const struct type_list *list, bool backwards)
{
	size_t at = list->browser.cursor;

	do
		at = backwards ? at - 1 : at + 1;
	while (at < list->rows.len && !list->rows.items[at]->is_shown);
	return at < list->rows.len ? at : list->browser.cursor;
}

static struct field_focus selected_type(const struct type_list *list)
{
	return (struct field_focus){ list->rows.items[list->browser.cursor], 0 };
}

static void open_fields(struct type_list *list)
{
	int key;

	while ((key = browse_fields(list->tui, selected_type(list), true)) != BROWSER_CLOSED)
		browser__go_to(&list->browser, neighbour(list, key == '<'));
}

static void handle_key(struct type_list *list, int key)
{
	if (key == 't') {
		tui__cycle_counts(list->tui);
	} else if (key == 'r') {
		tui__show_remedies(list->tui);
	} else if (key == PRESS_TAB || key == PRESS_BACK_TAB) {
		if (tui__switch_events(list->tui, key == PRESS_BACK_TAB))
			list_types(list);
		else
			browser__notice(&list->browser, "There is no other event");
	} else if (list->rows.len && (key == PRESS_ENTER || key == 'a')) {
		if (key == 'a' || selected_type(list).viewed->type->is_pseudo)
			browse_accesses(list->tui, &list->browser, selected_type(list));
		else
			open_fields(list);
	}
}

int tui__annotate_types(const struct tui_request *request, const char *pattern)
{
	struct tui tui __cleanup(tui__deinit);
	struct type_list list = { .tui = &tui };
	int key;

	tui__init(&tui, request, pattern, browse_fields);
	if (tui__start(&tui, request))
		return EXIT_FAILURE;
	list.browser = (struct browser){
		.screen = tui.screen, .kind = &type_list_kind, .owner = &list, .is_outermost = true
	};
	list_types(&list);
	if (!pattern && tui.profile->address_log.nr_kept && tui__advice(&tui)->remedies.ranked.len)
		tui__show_remedies(&tui);
	/* --data-type=NAME matched one type, so a list of one is a needless step. */
	if (pattern && list.rows.len == 1)
		open_fields(&list);
	key = !pattern && owner_view__is_telling(&tui.owners) ? 'o' :
								browser__read_key(&list.browser);
	for (; key != BROWSER_CLOSED; key = browser__read_key(&list.browser)) {
		if (key != 'o') {
			handle_key(&list, key);
			continue;
		}
		if (browse_owners(&tui) == BROWSER_CLOSED)
			break;
		list_types(&list);
	}
	vec__deinit(&list.rows);
	return EXIT_SUCCESS;
}
