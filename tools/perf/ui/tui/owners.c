// SPDX-License-Identifier: GPL-2.0-only
/* The list of owners, each of which opens to the types that its samples touched. */
#include <inttypes.h>

#include "ui/event-text.h"
#include "ui/tui/session.h"

struct owner_row {
	const struct viewed_owner *owner;
	const struct owned_type *part; /* NULL for the owner's own row */
};

struct owner_list {
	struct tui *tui;
	struct browser browser;
	VEC(struct owner_row) rows;
	const struct viewed_owner *open;
};

static void list_owners(struct owner_list *list)
{
	const struct owner_view *view = &list->tui->owners;

	list->rows.len = 0;
	vec__for_each(owner, &view->owners) {
		if (!owner_view__shows(view, owner))
			continue;
		vec__push(&list->rows, (struct owner_row){ owner, NULL });
		for (size_t i = 0; owner == list->open && i < owner->types.len; i++)
			vec__push(&list->rows, (struct owner_row){ owner, &owner->types.items[i] });
	}
	list->browser.nr_rows = list->rows.len;
	list->browser.nr_titles = 1 + tui__nr_notes(list->tui);
}

static void write_title(struct browser *browser, size_t index, struct styled_line *line)
{
	tui__add_list_title(((struct owner_list *)browser->owner)->tui, index, line);
}

static void write_columns(struct browser *browser, size_t index __maybe_unused,
			  struct styled_line *line)
{
	textbuf__add(&line->text, " ");
	tui__add_tally_title(((struct owner_list *)browser->owner)->tui, line);
	textbuf__add(&line->text, "  Owner");
}

static void write_row(struct browser *browser, size_t index, struct styled_line *line)
{
	const struct owner_list *list = browser->owner;
	const struct type_view *view = list->tui->types;
	const struct owner_row *row = &list->rows.items[index];
	const struct tally *tally = row->part ? &row->part->tally : &row->owner->tally;

	textbuf__add(&line->text, row->part ? " " : row->owner == list->open ? "-" : "+");
	for (size_t event = 0; event < view->events.len; event++)
		tui__add_tally(list->tui, tally, event,
			       type_view__percent_of_profile(view, tally, event), line);
	styled_line__in(line, STYLE_PLAIN);
	if (row->part)
		textbuf__printf(&line->text, "      %s %s",
				row->part->is_behind ? "behind it:" : "in it:",
				row->part->viewed->type->name);
	else
		textbuf__printf(&line->text, "  %s%s", row->owner->label,
				row->owner->owner->is_library ? " [library]" : "");
}

static void write_detail(struct browser *browser, size_t index, struct styled_line *line)
{
	const struct owner_list *list = browser->owner;
	const struct viewed_owner *owner = list->rows.items[index].owner;
	const struct type_view *view = list->tui->types;

	textbuf__printf(&line->text, "%" PRIu64 " samples, %" PRIu64 " behind it",
			type_view__sum(view, &owner->tally).all.samples,
			type_view__sum(view, &owner->behind).all.samples);
	if (owner->guessed)
		textbuf__printf(&line->text, "; the owner is a guess for %" PRIu64, owner->guessed);
}

static const struct browser_kind owner_list_kind = {
	.title = write_title,
	.columns = write_columns,
	.row = write_row,
	.detail = write_detail,
	.hint = "Enter open  o types  r remedies  x evidence  / search",
	.help = "Enter Right    Open an owner, or show a type's fields\n"
		"o              Switch to the list of types\n"
		"x              Show the way from a sample to the owner\n"
		"r              Show the remedies\n"
		"t              Cycle percent, period and samples\n"
		"Tab Shift-Tab  Switch events\n",
};

static void open_row(struct owner_list *list)
{
	struct owner_row row = list->rows.items[list->browser.cursor];
	size_t at = 0;

	if (row.part && row.part->viewed->type->is_pseudo) {
		browse_accesses(list->tui, &list->browser,
				(struct field_focus){ row.part->viewed, 0 });
	} else if (row.part) {
		browse_fields(list->tui, (struct field_focus){ row.part->viewed, row.part->member },
			      false);
	} else {
		list->open = list->open == row.owner ? NULL : row.owner;
		list_owners(list);
		while (list->rows.items[at].owner != row.owner)
			at++;
		browser__go_to(&list->browser, at + (list->open != NULL));
	}
}

static void explain_row(struct owner_list *list)
{
	const struct viewed_owner *owner = list->rows.items[list->browser.cursor].owner;
	const struct profile_entry *busiest = owner->entries.items[0];
	struct type_query query;

	vec__for_each(entry, &owner->entries) {
		if ((*entry)->counts.samples > busiest->counts.samples)
			busiest = *entry;
	}
	query = profile_entry__query(busiest);
	tui__explain(list->tui, &query);
}

int browse_owners(struct tui *tui)
{
	struct owner_list list = { .tui = tui };
	int key;

	list.browser = (struct browser){ .screen = tui->screen,
					 .kind = &owner_list_kind,
					 .owner = &list,
					 .is_outermost = true };
	list_owners(&list);
	while ((key = browser__read_key(&list.browser)) != BROWSER_CLOSED && key != 'o') {
		if (key == 't') {
			tui__cycle_counts(tui);
		} else if (key == 'r') {
			tui__show_remedies(tui);
		} else if (key == PRESS_TAB || key == PRESS_BACK_TAB) {
			if (!tui__switch_events(tui, key == PRESS_BACK_TAB))
				browser__notice(&list.browser, "There is no other event");
			list.open = NULL;
			list.browser.cursor = 0;
			list_owners(&list);
		} else if (list.rows.len && key == PRESS_ENTER) {
			open_row(&list);
		} else if (list.rows.len && key == 'x') {
			explain_row(&list);
		}
	}
	vec__deinit(&list.rows);
	return key;
}
