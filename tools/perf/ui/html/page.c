// SPDX-License-Identifier: GPL-2.0-only
#include "ui/html/page.h"

#include <inttypes.h>

#include "ui/event-text.h"
#include "lib/cli/output-file.h"
#include "ui/guess-text.h"
#include "ui/html/escape.h"
#include "ui/html/line-map.h"
#include "util/view/footprint.h"
#include "util/view/type-layout.h"
#include "util/type-names.h"

/* Types after these are only in the table at the top. */
#define MAX_TYPES_DRAWN 100
#define MAX_OWNERS_LISTED 20
#define MAX_TYPES_BEHIND 3

static const char style[] = {
#include "ui/html/page.css.inc"
};

struct page {
	struct html *html;
	struct type_view *view;
	const struct advice *advice;
	struct source_files *sources;
	struct arena arena;
	struct owner_view owners;
	struct u64map numbers; /* of the types that are drawn */
};

static void add_list(struct html *html, const char *const *texts, size_t count)
{
	for (size_t index = 0; index < count; index++)
		html__wrap(html, index ? ", <code>" : "<code>", texts[index], "</code>");
}

static void add_head(struct page *page)
{
	const struct profile *profile = page->view->profile;
	char *btf_note __autofree = profile__btf_note(profile);
	struct html *html = page->html;

	textbuf__add(
		&html->text,
		"<!DOCTYPE html>\n<!-- " OUTPUT_SEAL
		" -->\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
		"<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
		"<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n");
	html__wrap(html, "<title>Data types in ", profile->inputs.items[0], "</title>\n");
	textbuf__printf(&html->text, "<style>\n%s</style>\n<header>\n<h1>Data types in ", style);
	add_list(html, profile->inputs.items, profile->inputs.len);
	textbuf__add(&html->text, "</h1>\n");
	vec__for_each(each, &page->view->events) {
		const struct profile_event *event = *each;

		textbuf__printf(&html->text, "<p>%" PRIu64 " samples of ", event->total.samples);
		html__wrap(html, "<code>", event->name, "</code>.");
		if (event->nr_skid_corrected)
			textbuf__add(&html->text,
				     " Types are those of the instruction before each sample.");
		if (event->total.guessed)
			textbuf__printf(
				&html->text,
				" For %" PRIu64
				" of them the type is a guess: it rests on a habit of programmers, not on the debug info.",
				event->total.guessed);
		if (event->nr_touching)
			textbuf__printf(
				&html->text, " " COMPUTED_ADDRESSES_NOTE ".",
				percent_of(event->nr_computed_addresses, event->nr_touching));
		if (event->is_clock)
			textbuf__add(&html->text, " These figures are time, not cache misses.");
		textbuf__add(&html->text, "</p>\n");
	}
	if (btf_note)
		html__wrap(html, "<p>", btf_note, ".</p>\n");
	textbuf__add(&html->text, "</header>\n");
}

static void add_share(struct html *html, double percent)
{
	textbuf__printf(&html->text,
			"<td class=\"share\"><span style=\"--share:%.0f%%\">%.2f%%</span>", percent,
			percent);
}

static void add_guesses(struct page *page, const struct tally *tally)
{
	const struct access_counts sum = type_view__sum(page->view, tally);

	guesses__add_share(&sum.all, " <span class=\"guessed\">", "</span>", &page->html->text);
}

static void add_number(struct html *html, u64 number)
{
	textbuf__printf(&html->text, "<td class=\"number\">%" PRIu64, number);
}

static void add_verdict(struct html *html, const struct type_advice *advice)
{
	if (advice && (advice->kind || advice->sharings.len))
		html__wrap(html, "<b>", advice->kind ?: "sharing", "</b>");
	else if (advice)
		textbuf__add(&html->text, "no change");
}

/* `text` leads to the type's section, if it has one. */
static void add_link(struct page *page, const struct data_type *type, const char *text)
{
	u64 number = u64map__get(&page->numbers, (uintptr_t)type);

	if (number)
		textbuf__printf(&page->html->text, "<a href=\"#type%" PRIu64 "\">", number);
	html__wrap(page->html, "<code>", text, number ? "</code></a>" : "</code>");
}

static void add_remedy(struct page *page, const struct remedy *remedy)
{
	struct textbuf gain __cleanup(textbuf__deinit) = { 0 };
	struct html *html = page->html;

	remedy__describe_gain(remedy, page->advice->remedies.is_time, &gain);
	html__wrap(html, "<div class=\"advice found\">\n<h3>", remedy->summary, "</h3>\n");
	html__wrap(html, "<p><b>Gain:</b> ", textbuf__text(&gain), "</p>\n");
	html__wrap(html, "<p><b>Seen:</b> ", remedy->seen, " See ");
	add_link(page, remedy->type, remedy->type->name);
	textbuf__add(&html->text, remedy->lines.len ? " at " : "");
	add_list(html, remedy->lines.items, remedy->lines.len);
	html__wrap(html, ".</p>\n<p><b>Edit:</b> ", remedy->edit, "</p>\n");
	if (remedy->code)
		html__quote(html, "<pre>", remedy->code, "</pre>\n");
	html__wrap(html, "<p class=\"note\">", remedy->risk, "</p>\n</div>\n");
}

static void add_remedies(struct page *page)
{
	const struct remedies *remedies = &page->advice->remedies;

	textbuf__printf(&page->html->text, "<div id=\"remedies\">\n<h2>%s</h2>\n",
			remedies->ranked.len ? "Remedies" : "No remedy was found");
	vec__for_each(remedy, &remedies->ranked)
		add_remedy(page, remedy);
	vec__for_each(declined, &remedies->declined) {
		struct textbuf text __cleanup(textbuf__deinit) = { 0 };

		no_remedy__describe(declined, &text);
		html__wrap(page->html, "<p class=\"note\">", textbuf__text(&text), "</p>\n");
	}
	textbuf__add(&page->html->text, "</div>\n");
}

static void add_owner(struct page *page, const struct viewed_owner *owner)
{
	struct html *html = page->html;
	size_t count = 0;

	textbuf__add(&html->text, "<tr><td>");
	add_link(page, owner->owner->type, owner->label);
	if (owner->owner->is_library)
		textbuf__add(&html->text, " <small>library</small>");
	guesses__add_share(
		&(struct sample_counts){
			.samples = type_view__sum(page->view, &owner->tally).all.samples,
			.guessed = owner->guessed },
		" <span class=\"guessed\">", "</span>", &html->text);
	add_share(html, owner_view__share(&page->owners, &owner->tally));
	textbuf__add(&html->text, "<td>");
	vec__for_each(part, &owner->types) {
		if (!part->is_behind || count++ >= MAX_TYPES_BEHIND)
			continue;
		textbuf__printf(&html->text, "<div><small>%.2f%%</small> ",
				owner_view__share(&page->owners, &part->tally));
		add_link(page, part->viewed->type, part->viewed->type->name);
		textbuf__add(&html->text, "</div>");
	}
	textbuf__add(&html->text, "\n");
}

static void add_owners(struct page *page)
{
	size_t count = 0;

	if (!owner_view__is_telling(&page->owners))
		return;
	textbuf__add(
		&page->html->text,
		"<nav id=\"owners\"><table>\n<tr><th>Owner<th class=\"share\">Of profile<th>Behind it\n");
	vec__for_each(owner, &page->owners.owners) {
		if (owner_view__shows(&page->owners, owner) && count++ < MAX_OWNERS_LISTED)
			add_owner(page, owner);
	}
	textbuf__add(&page->html->text, "</table></nav>\n");
}

static void add_contents(struct page *page)
{
	const struct type_view *view = page->view;
	struct html *html = page->html;

	textbuf__add(
		&html->text,
		"<nav><table>\n<tr><th>Type<th class=\"share\">Of profile<th class=\"number\">Samples<th class=\"number\">Bytes<th>Advice\n");
	vec__for_each(viewed, &view->types) {
		if (!viewed->is_shown && (!viewed->type->is_pseudo || view->options.pattern))
			continue;
		textbuf__add(&html->text, "<tr><td>");
		add_link(page, viewed->type, viewed->type->name);
		add_guesses(page, &viewed->members[0].tally);
		add_share(html, type_view__share(view, viewed));
		add_number(html, type_view__sum(view, &viewed->members[0].tally).all.samples);
		if (viewed->is_shown)
			add_number(html, viewed->type->size);
		else
			textbuf__add(&html->text, "<td>");
		textbuf__add(&html->text, "<td>");
		add_verdict(html, advice__for_type(page->advice, viewed));
		textbuf__add(&html->text, "\n");
	}
	textbuf__add(&html->text, "</table></nav>\n");
	html__add_legend(html);
}

static const char *source_text(struct page *page, const struct access_site *site)
{
	struct source_line line;

	if (!source_lines__find(&page->view->profile->lines, site->code.object, site->code.address,
				&line))
		return NULL;
	return source_file__line(source_files__open(page->sources, site->code.object, line.path),
				 line.number, &page->arena);
}

static void add_code(struct page *page, const struct viewed_type *viewed, u32 member)
{
	struct hot_spots spots = type_view__hot_spots(page->view, viewed, member, HOT_LINES);
	bool has_lines = spots.len;

	if (!has_lines)
		spots = type_view__hot_spots(page->view, viewed, member, HOT_FUNCTIONS);
	for (size_t index = 0; index < hot_spots__count_notable(spots, viewed); index++) {
		const struct hot_spot *spot = &spots.items[index];
		const char *text = has_lines ? source_text(page, spot->site) : NULL;

		textbuf__printf(&page->html->text, "<div><small>%.1f%% ",
				viewed_type__share(viewed, &spot->tally));
		html__wrap(page->html, "", spot->name, "");
		if (has_lines && spot->site->place->symbol_name)
			html__wrap(page->html, " in ", spot->site->place->symbol_name, "");
		textbuf__add(&page->html->text, "</small>");
		if (text)
			html__quote(page->html, " <code>", text, "</code>");
		textbuf__add(&page->html->text, "</div>");
	}
}

static void add_levels(struct html *html, const struct sample_counts *counts)
{
	textbuf__add(&html->text, "<td class=\"number\">");
	if (counts->with_latency)
		textbuf__printf(&html->text, "%.0f", sample_counts__mean_latency(counts));
	textbuf__add(&html->text, "<td class=\"number\">");
	sample_counts__describe_beyond_l2(counts, &html->text);
	add_number(html, counts->hitm);
}

static void add_field(struct page *page, const struct viewed_type *viewed, u32 member)
{
	const struct data_type *type = viewed->type;
	const struct tally *tally = &viewed->members[member].tally;
	struct access_counts counts = type_view__sum(page->view, tally);
	struct html *html = page->html;

	html__wrap(html, "<tr><td><code>",
		   member ? data_type__path(type, member, &page->arena) : type->name, "</code>");
	add_guesses(page, tally);
	add_number(html, data_member__bytes(&type->members[member]).start);
	add_share(html, viewed_type__share(viewed, tally));
	add_number(html, counts.loads);
	add_number(html, counts.stores);
	add_number(html, counts.atomics);
	if (type_view__has_memory_events(page->view))
		add_levels(html, &counts.all);
	textbuf__add(&html->text, "<td class=\"code\">");
	add_code(page, viewed, member);
	textbuf__add(&html->text, "\n");
}

static int compare_members(const void *left, const void *right)
{
	const struct viewed_member *const *a = left, *const *b = right;

	return COMPARE((*b)->tally.weight, (*a)->tally.weight) ?: COMPARE(*a, *b);
}

static void add_fields(struct page *page, const struct viewed_type *viewed)
{
	VEC(const struct viewed_member *) hot = { 0 };

	textbuf__add(
		&page->html->text,
		"<div class=\"wide\"><table class=\"fields\">\n"
		"<tr><th>Hot field<th class=\"number\">Offset<th class=\"share\">Of type"
		"<th class=\"number\">Loads<th class=\"number\">Stores<th class=\"number\">Atomics");
	if (type_view__has_memory_events(page->view))
		textbuf__add(
			&page->html->text,
			"<th class=\"number\">Latency<th class=\"number\">Beyond L2<th class=\"number\">HITM");
	textbuf__add(&page->html->text, "<th>Code\n");
	for (u32 member = 0; member < viewed->type->nr_members; member++) {
		if (viewed_type__is_hot_field(viewed, member) &&
		    type_view__shows_member(page->view, viewed, member))
			vec__push(&hot, &viewed->members[member]);
	}
	vec__sort(&hot, compare_members);
	vec__for_each(member, &hot)
		add_field(page, viewed, *member - viewed->members);
	vec__deinit(&hot);
	textbuf__add(&page->html->text, "</table></div>\n");
}

static void add_proposal(struct page *page, const struct viewed_type *viewed,
			 const struct type_advice *advice)
{
	struct html *html = page->html;

	html__wrap(html, "<p>", advice->effect, "</p>\n<ul>\n");
	vec__for_each(group, &advice->groups) {
		html__wrap(html, "<li><code>", group->function, "</code> uses ");
		add_list(html, group->fields.items, group->fields.len);
		textbuf__printf(&html->text, ": %.2f lines, then %.2f\n", group->lines_before,
				group->lines_after);
	}
	textbuf__add(&html->text, "</ul>\n");
	html__add_line_map(html, page->view, viewed, advice);
	if (advice->declaration)
		html__wrap(html, "<pre>", advice->declaration, "</pre>\n");
}

static void add_advice(struct page *page, const struct viewed_type *viewed)
{
	const struct type_advice *advice = advice__for_type(page->advice, viewed);
	struct html *html = page->html;

	if (!advice)
		return;
	textbuf__printf(&html->text, "<div class=\"advice%s\">\n",
			advice->kind || advice->sharings.len ? " found" : "");
	for (size_t index = 0; index < MIN(advice->sharings.len, ADVICE_SHARINGS_SHOWN); index++) {
		html__wrap(html, "<p class=\"sharing\">", advice->sharings.items[index]->summary,
			   " ");
		html__wrap(html, "", advice->sharings.items[index]->remedy, "</p>\n");
	}
	if (advice->sharings.len > ADVICE_SHARINGS_SHOWN)
		textbuf__printf(&html->text,
				"<p><code>--json --advise</code> lists %zu more.</p>\n",
				advice->sharings.len - ADVICE_SHARINGS_SHOWN);
	html__wrap(html, "<h3>", advice->summary, "</h3>\n");
	if (advice->kind)
		add_proposal(page, viewed, advice);
	vec__for_each(caution, &advice->cautions)
		html__wrap(html, "<p class=\"note\">", *caution, "</p>\n");
	textbuf__add(&html->text, "</div>\n");
}

static void add_type(struct page *page, const struct viewed_type *viewed, size_t number)
{
	struct textbuf summary __cleanup(textbuf__deinit) = { 0 };
	struct type_layout layout __cleanup(type_layout__deinit);
	struct html *html = page->html;
	struct footprint footprint;

	type_layout__init(&layout, page->view, viewed);
	type_layout__describe(&layout, &summary);
	if (footprint__estimate(&footprint, page->view, viewed)) {
		textbuf__add(&summary, ". Footprint: ");
		footprint__describe(&footprint, page->view->profile, &summary);
	}
	textbuf__printf(&html->text, "<section id=\"type%zu\">\n", number);
	html__wrap(html, "<h2><code>", viewed->type->name, "</code>");
	add_guesses(page, &viewed->members[0].tally);
	textbuf__printf(&html->text,
			" <small>%.2f%% of the profile</small></h2>\n<p class=\"note\">%s. In ",
			type_view__share(page->view, viewed), textbuf__text(&summary));
	add_list(html, viewed->objects.items, viewed->objects.len);
	textbuf__add(&html->text, ".</p>\n");
	html__add_line_map(html, page->view, viewed, NULL);
	add_advice(page, viewed);
	add_fields(page, viewed);
	textbuf__add(&html->text, "</section>\n");
}

void html_page__write(struct type_view *view, const struct advice *advice,
		      struct source_files *sources, struct html *html)
{
	struct page page = { html, view, advice, .sources = sources };

	owner_view__init(&page.owners, view);
	vec__for_each(viewed, &view->types) {
		if (viewed->is_shown && page.numbers.len < MAX_TYPES_DRAWN)
			u64map__set(&page.numbers, (uintptr_t)viewed->type, page.numbers.len + 1);
	}
	add_head(&page);
	add_remedies(&page);
	add_owners(&page);
	add_contents(&page);
	vec__for_each(viewed, &view->types) {
		u64 number = u64map__get(&page.numbers, (uintptr_t)viewed->type);

		if (number)
			add_type(&page, viewed, number);
	}
	textbuf__add(&html->text, "</html>\n");
	owner_view__deinit(&page.owners);
	u64map__deinit(&page.numbers);
	arena__deinit(&page.arena);
}
