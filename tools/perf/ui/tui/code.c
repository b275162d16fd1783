// SPDX-License-Identifier: GPL-2.0-only
/* What the keys do on a function's code. */
#include <ctype.h>
#include <string.h>

#include "ui/export.h"
#include "ui/stdio/code.h"
#include "ui/tui/code-page.h"

#define MAX_FILE_STEM 200

static double heat(const struct code_page *page, const struct code_insn *insn)
{
	return code_view__heat(page->view, insn->counts, page->tui->options.percent_type);
}

/* A total order, in which the earlier of two equal instructions is the hotter. */
static bool is_hotter(const struct code_page *page, const struct code_insn *a,
		      const struct code_insn *b)
{
	return (COMPARE(heat(page, a), heat(page, b)) ?: COMPARE(b, a)) > 0;
}

/* The sampled instruction that ranks just after `from` (or before); from NULL, the first (last). */
static const struct code_insn *next_by_heat(const struct code_page *page,
					    const struct code_insn *from, bool backwards)
{
	const struct code_insn *best = NULL;

	vec__for_each(insn, &page->view->insns) {
		if (!insn->counts || insn == from ||
		    (from && is_hotter(page, insn, from) != backwards))
			continue;
		if (!best || is_hotter(page, insn, best) != backwards)
			best = insn;
	}
	return best;
}

static void go_by_heat(struct code_page *page, const struct code_insn *from, bool backwards)
{
	const struct code_insn *next =
		next_by_heat(page, from, backwards) ?: next_by_heat(page, NULL, backwards);

	if (next)
		code_page__show(page, next->address);
	else
		browser__notice(&page->browser, "This function has no samples");
}

static void go_to_next_mark(struct code_page *page)
{
	size_t count = page->view->insns.len,
	       at = code_page__selected(page) - page->view->insns.items;

	for (size_t step = 1; step <= count; step++) {
		const struct code_insn *insn = &page->view->insns.items[(at + step) % count];

		if (code_page__is_marked(page, insn)) {
			code_page__show(page, insn->address);
			return;
		}
	}
	browser__notice(&page->browser, "No access is marked; come here from a field");
}

/* For "memcpy@plt", the sampled function of that name in another object is what the user means. */
static const struct profile_place *find_imported(const struct code_page *page, const char *name)
{
	const char *at = name ? strrchr(name, '@') : NULL;

	for (size_t i = 0; at && i < page->tui->code.functions.len; i++) {
		const struct profile_place *place = page->tui->code.functions.items[i].place;

		if (!strncmp(place->symbol_name, name, at - name) &&
		    !place->symbol_name[at - name] &&
		    object__traits(place->object)->kind == object__traits(page->view->object)->kind)
			return place;
	}
	return NULL;
}

static void follow_out(struct code_page *page, const struct code_insn *insn)
{
	const struct profile_place *imported = find_imported(page, insn->target_name);
	struct code_destination to = { page->view->object, NULL, insn->target, page->focus };

	if (imported) {
		to.object = imported->object;
		to.symbol = imported->symbol;
		to.address = imported->symbol->address;
	} else if (insn->has_target) {
		to.symbol = object__find_function(to.object, insn->target);
	} else {
		browser__notice(&page->browser,
				"The target is unknown: it is found only at run time");
		return;
	}
	browse_code(page->tui, &page->browser, to);
}

static void show_field(struct code_page *page, const struct typed_access *access)
{
	struct field_focus field = tui__find_field(page->tui, access);

	if (!access || access->type->is_pseudo)
		browser__notice(&page->browser,
				"Only a jump, a call or an access to a known type can be followed");
	else if (!page->tui->types)
		browser__notice(&page->browser,
				"To see the fields of %s, use perf annotate --data-type",
				access->type->name);
	else if (!field.viewed)
		browser__notice(&page->browser, "%s has no samples", access->type->name);
	else
		page->tui->open_fields(page->tui, field, false);
}

static void follow(struct code_page *page)
{
	const struct code_insn *insn = code_page__selected(page);
	const struct code_insn *target = code_page__jump_target(page, insn);

	if (target) {
		vec__push(&page->jumps_taken, insn->address);
		code_page__show(page, target->address);
	} else if (insn->arrow == ARROW_RETURN) {
		browser__notice(&page->browser, "The function returns here");
	} else if (insn->arrow != ARROW_NONE) {
		follow_out(page, insn);
	} else {
		show_field(page, insn->access);
	}
}

static void go_back(struct code_page *page)
{
	if (page->jumps_taken.len)
		code_page__show(page, vec__pop(&page->jumps_taken));
	else
		browser__notice(&page->browser, "No jump has been followed");
}

static void print_to_file(struct code_page *page)
{
	char *path __autofree = xasprintf("%.*s.annotation", MAX_FILE_STEM, page->view->name);
	struct textbuf text __cleanup(textbuf__deinit) = { 0 };
	struct code_options options = page->tui->options;
	FILE *out = open_memstream(&text.items, &text.len);

	if (!out)
		return;
	for (char *next = path; *next; next++)
		*next = isalnum((unsigned char)*next) || *next == '.' ? *next : '_';
	options.stdio2 = true;
	code_view__print(page->view, &options, palette__get(false), out);
	fclose(out);
	if (!export__write(path, &text, page->tui->profile, &page->tui->reader.files,
			   &page->browser.notice))
		browser__notice(&page->browser, "Printed to %s", path);
}

static void note_source_problem(struct code_page *page)
{
	const struct source_line *location = &code_page__selected(page)->location;
	const struct source_file *file =
		location->number ? source_files__open(&page->tui->reader.files, page->view->object,
						      location->path) :
				   NULL;

	if (file && file->problem && page->tui->options.show_source)
		browser__notice(&page->browser, "No source (see --prefix): %s: %s", file->path,
				file->problem);
	else if (file && file->is_newer && page->tui->options.show_source)
		browser__notice(&page->browser, "%s " SOURCE_FILE_NEWER, basename(file->path));
}

static bool *find_switch(struct code_page *page, int key)
{
	struct code_options *options = &page->tui->options;
	const struct {
		char key;
		bool *value;
	} switches[] = {
		{ 'T', &options->show_types },
		{ 's', &options->show_source },
		{ 'k', &options->show_line_numbers },
		{ 'l', &options->show_lines },
		{ 'o', &page->is_plain },
		{ 'f', &options->use_offset },
		{ 'j', &options->jump_arrows },
		{ 'J', &options->show_nr_jumps },
		{ 'p', &options->percent_type.is_global },
		{ 'b', &options->percent_type.by_hits },
	};

	for (size_t i = 0; i < ARRAY_SIZE(switches); i++) {
		if (switches[i].key == key)
			return switches[i].value;
	}
	return NULL;
}

static void change_option(struct code_page *page, int key)
{
	struct code_options *options = &page->tui->options;
	bool *value = find_switch(page, key);

	if (value)
		*value = !*value;
	else if (key == 'O')
		options->offset_level = options->offset_level % OFFSETS_OF_ALL + 1;
	else if (key == 't')
		tui__cycle_counts(page->tui);
	if (key == 's')
		note_source_problem(page);
}

static void handle_key(struct code_page *page, int key)
{
	const struct code_insn *insn = code_page__selected(page);
	const struct type_query query = { .code = { page->view->object, insn->address } };

	if (key == PRESS_ENTER)
		follow(page);
	else if (key == PRESS_BACKSPACE)
		go_back(page);
	else if (key == 'H')
		go_by_heat(page, NULL, false);
	else if (key == PRESS_TAB || key == PRESS_BACK_TAB)
		go_by_heat(page, insn, key == PRESS_BACK_TAB);
	else if (key == 'm')
		go_to_next_mark(page);
	else if (key == 'x')
		tui__explain(page->tui, &query);
	else if (key == 'P')
		print_to_file(page);
	else
		change_option(page, key);
	/* This screen or one that it opened may have changed the options. */
	code_page__show(page, code_page__selected(page)->address);
}

static int code_page__init(struct code_page *page, struct tui *tui, struct code_destination to,
			   struct error *error)
{
	const struct code_insn *hottest;

	*page = (struct code_page){
		.tui = tui,
		.browser = { .kind = &code_page_kind, .owner = page, .nr_titles = 2 },
		.focus = to.focus,
	};
	if (!to.symbol)
		return error__set(error, "no function is known at this address");
	page->view = code_view__create(&tui->code, &tui->reader, to.object, to.symbol,
				       CODE_VIEW_SOURCE | CODE_VIEW_TYPES, error);
	if (!page->view)
		return -1;
	hottest = next_by_heat(page, NULL, false);
	page->start = to.address ?: hottest ? hottest->address : 0;
	return 0;
}

static void code_page__deinit(struct code_page *page)
{
	code_view__destroy(page->view);
	vec__deinit(&page->rows);
	vec__deinit(&page->jumps_taken);
	free(page->row_of_insn);
}

static void code_page__open(struct code_page *page)
{
	page->browser.screen = page->tui->screen;
	code_page__show(page, page->start);
	note_source_problem(page);
}

void browse_code(struct tui *tui, struct browser *opener, struct code_destination destination)
{
	struct code_page page __cleanup(code_page__deinit);
	struct error error;
	int key;

	if (code_page__init(&page, tui, destination, &error)) {
		browser__notice(opener, "Cannot annotate: %s", error.message);
		return;
	}
	code_page__open(&page);
	while ((key = browser__read_key(&page.browser)) != BROWSER_CLOSED)
		handle_key(&page, key);
}

int browse_function(struct tui *tui, size_t index, bool has_others)
{
	const struct profile_place *place = tui->code.functions.items[index].place;
	struct code_destination destination = { .object = place->object, .symbol = place->symbol };
	struct code_page page __cleanup(code_page__deinit);
	struct error error;
	int key;

	if (code_page__init(&page, tui, destination, &error))
		return BROWSER_CLOSED;
	page.browser.is_outermost = true;
	code_page__open(&page);
	if (!*page.browser.notice.message && has_others)
		browser__notice(&page.browser,
				"Function %zu of %zu; < and > show the others, h helps", index + 1,
				tui->code.functions.len);
	while ((key = browser__read_key(&page.browser)) != BROWSER_CLOSED && key != '<' &&
	       key != '>')
		handle_key(&page, key);
	return key;
}
