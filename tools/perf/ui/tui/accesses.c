// SPDX-License-Identifier: GPL-2.0-only
/* The sampled instructions that touch one field: the step from a field to its code. */
#include <inttypes.h>
#include <string.h>

#include "ui/guess-text.h"
#include "ui/tui/session.h"
#include "util/short-names.h"
#include "util/type-names.h"

#define MAX_FUNCTION_WIDTH 48
#define MAX_FIELD_WIDTH 32

struct access_list {
	struct tui *tui;
	struct browser browser;
	struct field_focus focus;
	const char *path; /* to the member */
	VEC(const struct access_site *) sites;
	int function_width, field_width;
};

static void write_title(struct browser *browser, size_t index __maybe_unused,
			struct styled_line *line)
{
	const struct access_list *list = browser->owner;

	textbuf__printf(styled_line__in(line, STYLE_TITLE), "Accesses to '%s'%s%s",
			list->focus.viewed->type->name, *list->path ? " " : "", list->path);
}

static void write_columns(struct browser *browser, size_t index __maybe_unused,
			  struct styled_line *line)
{
	const struct access_list *list = browser->owner;

	tui__add_tally_title(list->tui, line);
	textbuf__printf(&line->text, "  %-8s %-*s  %-*s  %s", "Kind", list->function_width,
			"Instruction", list->field_width,
			list->focus.viewed->type->is_pseudo ? "Reason" : "Field", "Source");
}

static const char *access_kind(const struct typed_access *access)
{
	if (access->mem_flags & MEM_PREFETCH)
		return "prefetch";
	if (access->mem_flags & MEM_ATOMIC)
		return "atomic";
	if (access->mem_flags & MEM_WRITE)
		return "store";
	return access->mem_flags & MEM_READ ? "load" : "";
}

static const char *field_or_reason(const struct typed_access *access)
{
	return access->failure ? failure__text(access->failure)->name : access->field ?: "";
}

/* The name is shortened here, and not when it is drawn, since the column must fit it. */
static char *name_site(const struct tui *tui, const struct access_site *site)
{
	struct textbuf name __cleanup(textbuf__deinit) = { 0 };
	const struct profile_place *place = site->place;

	if (!place->symbol)
		return xasprintf("%s[%" PRIx64 "]", place->dso_name, site->code.address);
	textbuf__add(&name, place->symbol_name);
	if (tui->options.short_names)
		short_names__apply(&name, 0);
	return xasprintf("%.*s+0x%" PRIx64, MAX_FUNCTION_WIDTH, textbuf__text(&name),
			 site->code.address - place->symbol->address);
}

static void write_row(struct browser *browser, size_t index, struct styled_line *line)
{
	const struct access_list *list = browser->owner;
	const struct access_site *site = list->sites.items[index];
	const struct typed_access *access = site->access;
	const char *location = profile__source_line(list->tui->profile, site->code);
	char *name __autofree = name_site(list->tui, site);

	for (size_t event = 0; event < list->tui->types->events.len; event++)
		tui__add_tally(list->tui, &site->tally, event,
			       viewed_type__percent(list->focus.viewed, &site->tally, event), line);
	textbuf__printf(&line->text, "  %-8s %-*s  ", access_kind(access), list->function_width,
			name);
	textbuf__printf(styled_line__in(line, STYLE_TYPE), "%-*s  ", list->field_width,
			field_or_reason(access));
	textbuf__add(styled_line__in(line, STYLE_SOURCE), location ?: "");
	textbuf__add(styled_line__in(line, STYLE_TYPE), access->guess ? GUESS_MARK : "");
}

static void write_detail(struct browser *browser, size_t index, struct styled_line *line)
{
	const struct access_list *list = browser->owner;
	const struct access_site *site = list->sites.items[index];
	const struct typed_access *access = site->access;

	if (access->failure)
		textbuf__add(&line->text, access->detail ?: failure__text(access->failure)->cause);
	else if (access->guess)
		textbuf__printf(&line->text, "In %s. A guess: %s", site->place->dso_name,
				access->guess->habit);
	else
		textbuf__printf(&line->text, "In %s. Evidence: %s", site->place->dso_name,
				evidence__text(access->evidence)->description);
}

static const struct browser_kind access_list_kind = {
	.title = write_title,
	.columns = write_columns,
	.row = write_row,
	.detail = write_detail,
	.hint = "Enter code  x explain  / search",
	.help = "Enter Right a  Show the instruction in its function\n"
		"x              Explain how its type was found, or why it was not\n"
		"t              Cycle percent (of the type), period and samples\n"
		"Left           Go back\n",
};

void browse_site(struct tui *tui, struct browser *opener, const struct access_site *site,
		 struct field_focus focus)
{
	browse_code(tui, opener,
		    (struct code_destination){ site->code.object, site->place->symbol,
					       site->code.address, focus });
}

static void handle_key(struct access_list *list, int key)
{
	const struct access_site *site = list->sites.items[list->browser.cursor];
	struct type_query query = profile_entry__query(site->entries.items[0]);

	if (key == PRESS_ENTER || key == 'a')
		browse_site(list->tui, &list->browser, site, list->focus);
	else if (key == 'x')
		tui__explain(list->tui, &query);
	else if (key == 't')
		tui__cycle_counts(list->tui);
}

static void find_sites(struct access_list *list)
{
	list->function_width = strlen("Instruction");
	list->field_width = strlen("Reason");
	vec__for_each(site, &list->focus.viewed->sites) {
		char *name __autofree = NULL;

		if (!access_site__touches(site, list->focus.member))
			continue;
		name = name_site(list->tui, site);
		vec__push(&list->sites, site);
		list->function_width = MAX(list->function_width, (int)strlen(name));
		list->field_width =
			MAX(list->field_width,
			    (int)strnlen(field_or_reason(site->access), MAX_FIELD_WIDTH));
	}
	list->browser.nr_rows = list->sites.len;
}

void browse_accesses(struct tui *tui, struct browser *opener, struct field_focus focus)
{
	struct arena arena __cleanup(arena__deinit) = { 0 };
	struct access_list list = {
		.tui = tui,
		.browser = { .screen = tui->screen,
			     .kind = &access_list_kind,
			     .owner = &list,
			     .nr_titles = 1 },
		.focus = focus,
		.path = data_type__path(focus.viewed->type, focus.member, &arena),
	};
	int key;

	find_sites(&list);
	if (!list.sites.len) {
		browser__notice(opener, "No sampled code touches this field");
	} else if (list.sites.len == 1 && !focus.viewed->type->is_pseudo) {
		browse_site(tui, opener, list.sites.items[0], focus);
	} else {
		while ((key = browser__read_key(&list.browser)) != BROWSER_CLOSED)
			handle_key(&list, key);
	}
	vec__deinit(&list.sites);
}
