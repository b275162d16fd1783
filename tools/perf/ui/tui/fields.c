// SPDX-License-Identifier: GPL-2.0-only
/* One type's members, as a tree that folds. */
#include <inttypes.h>
#include <limits.h>
#include <string.h>

#include "ui/stdio/data-type.h"
#include "ui/tui/session.h"
#include "util/short-names.h"
#include "util/view/type-layout.h"

#define INDENT 4
#define NUMBERS_WIDTH 25 /* offset, size and cache line */

struct field_row {
	u32 member;
	bool is_closing_brace;
};

struct field_tree {
	struct tui *tui;
	struct browser browser;
	const struct viewed_type *viewed;
	const struct data_member *members;
	bool *is_unfolded; /* by member */
	VEC(struct field_row) rows;
};

static bool has_children(const struct field_tree *tree, u32 member)
{
	return tree->members[member].end > member + 1;
}

static bool is_open(const struct field_tree *tree, u32 member)
{
	return has_children(tree, member) && tree->is_unfolded[member];
}

static void add_rows(struct field_tree *tree, u32 member)
{
	if (!type_view__shows_member(tree->tui->types, tree->viewed, member))
		return;
	vec__push(&tree->rows, (struct field_row){ member, false });
	if (!is_open(tree, member))
		return;
	for_each_inner_member(child, tree->viewed->type, member)
		add_rows(tree, child);
	vec__push(&tree->rows, (struct field_row){ member, true });
}

static u32 selected_member(const struct field_tree *tree)
{
	return tree->rows.items[tree->browser.cursor].member;
}

static void unfold_ancestors(struct field_tree *tree, u32 member)
{
	while (member) {
		member = tree->members[member].parent;
		tree->is_unfolded[member] = true;
	}
}

/* Lay the rows out again, with the cursor on a member. */
static void select_member(struct field_tree *tree, u32 member)
{
	unfold_ancestors(tree, member);
	tree->rows.len = 0;
	add_rows(tree, 0);
	tree->browser.nr_rows = tree->rows.len;
	for (size_t i = 0; i < tree->rows.len; i++) {
		if (tree->rows.items[i].member == member && !tree->rows.items[i].is_closing_brace)
			browser__go_to(&tree->browser, i);
	}
}

/* The hottest member of the hottest member, and so on down. */
static u32 hottest_member(const struct field_tree *tree, u32 parent)
{
	const struct viewed_member *counted = tree->viewed->members;
	u32 hottest = parent;
	double weight = 0;

	for_each_inner_member(child, tree->viewed->type, parent) {
		if (counted[child].tally.weight > weight) {
			weight = counted[child].tally.weight;
			hottest = child;
		}
	}
	return hottest == parent ? parent : hottest_member(tree, hottest);
}

static void write_title(struct browser *browser, size_t index __maybe_unused,
			struct styled_line *line)
{
	const struct field_tree *tree = browser->owner;
	const struct type_view *view = tree->tui->types;

	textbuf__printf(styled_line__in(line, STYLE_TITLE),
			"Annotate type: '%s' (%" PRIu64 " samples, %.2f%% of the profile)",
			tree->viewed->type->name,
			type_view__sum(view, &tree->viewed->members[0].tally).all.samples,
			type_view__share(view, tree->viewed));
}

static void write_columns(struct browser *browser, size_t index __maybe_unused,
			  struct styled_line *line)
{
	textbuf__add(&line->text, " ");
	tui__add_tally_title(((struct field_tree *)browser->owner)->tui, line);
	textbuf__printf(&line->text, " %9s %9s %4s  Field", "Offset", "Size", "Line");
}

static void add_declaration(const struct field_tree *tree, u32 index, struct textbuf *text)
{
	const struct data_member *member = &tree->members[index];

	textbuf__add(text, index ? member->type_name : tree->viewed->type->name);
	if (index && *member->name)
		textbuf__printf(text, " %s", member->name);
	if (member->bit_size)
		textbuf__printf(text, ":%u", member->bit_size);
}

static void write_closing_brace(const struct field_tree *tree, u32 member, struct styled_line *line)
{
	tui__add_tally_title(tree->tui, line);
	memset(line->text.items, ' ', line->text.len);
	textbuf__printf(styled_line__in(line, STYLE_PLAIN), " %*s  %*s};", NUMBERS_WIDTH, "",
			tree->members[member].depth * INDENT, "");
	if (!member && tree->viewed->type->is_truncated)
		textbuf__add(&line->text, " /* too many members to list them all */");
}

static void write_row(struct browser *browser, size_t index, struct styled_line *line)
{
	const struct field_tree *tree = browser->owner;
	u32 at = tree->rows.items[index].member;
	const struct data_member *member = &tree->members[at];
	const struct viewed_member *counted = &tree->viewed->members[at];
	const struct viewed_owner *owner =
		owner_view__behind(&tree->tui->owners, tree->viewed->type, at);
	u64 offset = data_member__bytes(member).start;
	struct textbuf *text = &line->text;

	if (tree->rows.items[index].is_closing_brace) {
		write_closing_brace(tree, at, line);
		return;
	}
	textbuf__add(text, !has_children(tree, at) ? " " : is_open(tree, at) ? "-" : "+");
	for (size_t event = 0; event < tree->tui->types->events.len; event++)
		tui__add_tally(tree->tui, &counted->tally, event,
			       viewed_type__percent(tree->viewed, &counted->tally, event), line);
	styled_line__in(line, viewed_member__is_cold(counted) ? STYLE_DIM : STYLE_PLAIN);
	textbuf__printf(text, " %#9" PRIx64 " %#9" PRIx64 " %4" PRIu64 "  %*s", offset,
			ROUND_UP(data_member__nr_bits(member), CHAR_BIT) / CHAR_BIT,
			offset / tree->tui->profile->line_size, member->depth * INDENT, "");
	add_declaration(tree, at, text);
	textbuf__add(text, !has_children(tree, at) ? ";" : is_open(tree, at) ? " {" : " {...};");
	tui__add_guesses(tree->tui, &counted->tally, line);
	if (counted->also.weight > 0)
		textbuf__printf(styled_line__in(line, STYLE_DIM), " /* also touched by %.2f%% */",
				viewed_type__share(tree->viewed, &counted->also));
	if (owner)
		textbuf__printf(styled_line__in(line, STYLE_PLAIN),
				" /* %.2f%% of the profile behind it */",
				owner_view__share(&tree->tui->owners, &owner->behind));
}

static const struct access_site *hottest_site(const struct field_tree *tree, u32 member)
{
	vec__for_each(site, &tree->viewed->sites) {
		if (access_site__touches(site, member))
			return site;
	}
	return NULL;
}

static void write_detail(struct browser *browser, size_t index, struct styled_line *line)
{
	const struct field_tree *tree = browser->owner;
	u32 member = tree->rows.items[index].member;
	struct access_counts sum =
		type_view__sum(tree->tui->types, &tree->viewed->members[member].tally);
	const struct access_site *site = hottest_site(tree, member);
	const char *location;

	if (!site) {
		textbuf__add(&line->text, "No samples");
		return;
	}
	textbuf__printf(&line->text, "Loads %" PRIu64 ", stores %" PRIu64 ", atomics %" PRIu64,
			sum.loads, sum.stores, sum.atomics);
	if (sum.all.with_latency)
		textbuf__printf(&line->text, ", latency %.0f",
				sample_counts__mean_latency(&sum.all));
	if (sum.all.hitm)
		textbuf__printf(&line->text, ", HITM %" PRIu64, sum.all.hitm);
	if (site->place->symbol_name)
		textbuf__printf(&line->text, "; hottest in %s", site->place->symbol_name);
	location = profile__source_line(tree->tui->profile, site->code);
	if (location)
		textbuf__printf(&line->text, " at %s", location);
}

static void reveal(struct browser *browser, const char *wanted)
{
	struct textbuf text __cleanup(textbuf__deinit) = { 0 };
	struct field_tree *tree = browser->owner;

	for (u32 member = 0; member < tree->viewed->type->nr_members; member++) {
		textbuf__truncate(&text, 0);
		add_declaration(tree, member, &text);
		if (tree->tui->options.short_names)
			short_names__apply(&text, 0);
		if (strstr(textbuf__text(&text), wanted))
			unfold_ancestors(tree, member);
	}
	select_member(tree, selected_member(tree));
}

static const struct browser_kind field_tree_kind = {
	.title = write_title,
	.columns = write_columns,
	.row = write_row,
	.detail = write_detail,
	.reveal = reveal,
	.hint = "Enter code  e fold  L layout  A advice  / search",
	.help = "Enter Right    Show the code that touches the field\n"
		"a              Go straight to the hottest of that code\n"
		"e +            Fold or unfold the field\n"
		"E              Fold or unfold it and all within it\n"
		"H              Go to the hottest field\n"
		"L              Show the layout: cache lines, holes, and each hot field's code\n"
		"A              Show advice: a better order, and false sharing\n"
		"t              Cycle percent, period and samples\n"
		"< >            Show the previous, the next type\n"
		"Left           Go back\n",
};

/* On a plain field, it is the struct around it that folds. */
static void toggle_fold(struct field_tree *tree, bool with_descendants)
{
	u32 member = selected_member(tree);
	bool unfolds;

	if (!has_children(tree, member))
		member = tree->members[member].parent;
	unfolds = !tree->is_unfolded[member];
	for (u32 i = member; with_descendants && i < tree->members[member].end; i++)
		unfolds |= has_children(tree, i) && !tree->is_unfolded[i];
	for (u32 i = member; i < (with_descendants ? tree->members[member].end : member + 1); i++)
		tree->is_unfolded[i] = unfolds;
	select_member(tree, member);
}

static struct type_printer printer_for(const struct field_tree *tree, FILE *out)
{
	return (struct type_printer){
		.out = out,
		.palette = palette__get(false),
		.view = tree->tui->types,
		.owners = &tree->tui->owners,
		.show_samples = tree->tui->options.show_samples,
		.show_period = tree->tui->options.show_period,
	};
}

static void print_layout(const void *context, FILE *out)
{
	const struct field_tree *tree = context;
	const struct type_printer printer = printer_for(tree, out);

	type_printer__print_layout(&printer, tree->viewed);
}

static void print_advice(const void *context, FILE *out)
{
	const struct field_tree *tree = context;
	const struct type_printer printer = printer_for(tree, out);

	type_printer__print_advice(&printer, tree->viewed,
				   advice__for_type(tree->tui->advice, tree->viewed));
}

static void show_advice(struct field_tree *tree)
{
	struct tui *tui = tree->tui;

	if (advice__for_type(tui__advice(tui), tree->viewed))
		browse_printed(tui->screen, "Advice", print_advice, tree);
	else
		browser__notice(&tree->browser,
				"For advice, run perf annotate --advise --data-type='%s'",
				tree->viewed->type->name);
}

static void handle_key(struct field_tree *tree, int key)
{
	struct field_focus focus = { tree->viewed, selected_member(tree) };
	const struct access_site *site = hottest_site(tree, focus.member);

	if (key == 'a' && site)
		browse_site(tree->tui, &tree->browser, site, focus);
	else if (key == 'a' || key == PRESS_ENTER)
		browse_accesses(tree->tui, &tree->browser, focus);
	else if (key == 'e' || key == '+' || key == 'E')
		toggle_fold(tree, key == 'E');
	else if (key == 'H')
		select_member(tree, hottest_member(tree, 0));
	else if (key == 'L')
		browse_printed(tree->tui->screen, "Layout", print_layout, tree);
	else if (key == 'A')
		show_advice(tree);
	else if (key == 't')
		tui__cycle_counts(tree->tui);
}

int browse_fields(struct tui *tui, struct field_focus focus, bool has_neighbours)
{
	bool *is_unfolded __autofree = xcalloc(focus.viewed->type->nr_members, sizeof(bool));
	struct field_tree tree = {
		.tui = tui,
		.browser = { .screen = tui->screen,
			     .kind = &field_tree_kind,
			     .owner = &tree,
			     .nr_titles = 1 },
		.viewed = focus.viewed,
		.members = focus.viewed->type->members,
		.is_unfolded = is_unfolded,
	};
	int key;

	is_unfolded[0] = true;
	select_member(&tree, focus.member ?: hottest_member(&tree, 0));
	while ((key = browser__read_key(&tree.browser)) != BROWSER_CLOSED) {
		if (has_neighbours && (key == '<' || key == '>'))
			break;
		handle_key(&tree, key);
	}
	vec__deinit(&tree.rows);
	return key;
}
