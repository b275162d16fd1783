// SPDX-License-Identifier: GPL-2.0-only
#include "ui/tui/report-page.h"

#include <inttypes.h>
#include <string.h>

#include "ui/event-text.h"
#include "ui/guess-text.h"

#define LEVEL_INDENT 3

enum fold_state {
	FOLD_UNSET,
	FOLDED,
	UNFOLDED,
};

static const void *node_of(const struct report_line *line)
{
	return line->frame ? (const void *)line->frame : line->row;
}

static bool is_unfolded(const struct report_page *page, const void *node)
{
	return u64map__get(&page->unfolded, (uintptr_t)node) == UNFOLDED;
}

static void set_unfolded(struct report_page *page, const void *node, bool unfolds)
{
	u64map__set(&page->unfolded, (uintptr_t)node, unfolds ? UNFOLDED : FOLDED);
}

static bool has_call_graph(const struct report_page *page, const struct report_row *row)
{
	if (row->nr_rows || page->call_graph.style == CALL_GRAPH_NONE)
		return false;
	for (const struct row_item *item = row->items; item; item = item->next) {
		if (item->entry->details->chain)
			return true;
	}
	return false;
}

static const struct call_node *call_graph_of(struct report_page *page, const struct report_row *row)
{
	struct call_graph *graph = u64map__get_pointer(&page->graph_by_row, (uintptr_t)row);

	if (!graph) {
		graph = xmalloc(sizeof(*graph));
		call_graph__init(graph, row->source.profile, row->items, 0, &page->call_graph, 0);
		vec__push(&page->graphs, graph);
		u64map__set_pointer(&page->graph_by_row, (uintptr_t)row, graph);
	}
	return graph->root;
}

static double frame_percent(const struct report_page *page, const struct call_node *frame)
{
	u64 whole = page->call_graph.style == CALL_GRAPH_FRACTAL ?
			    frame->parent->total.period :
			    report_view__total(&page->view, report_page__table(page), 0)->period;

	return percent_of(frame->total.period, whole);
}

/*
 * How many children of a frame are listed; they are sorted, heaviest first. A child that has all of
 * its parent's weight is listed even below the threshold, so that no path stops halfway.
 */
static u32 nr_shown_children(const struct report_page *page, const struct call_node *frame)
{
	u32 count = frame->nr_children &&
		    (!frame->parent || frame->children[0]->total.period == frame->total.period);

	while (count < frame->nr_children && count != page->call_graph.print_limit &&
	       frame_percent(page, frame->children[count]) >= page->call_graph.threshold)
		count++;
	return count;
}

/* A path that does not fork is listed straight down; each branch of a fork folds. */
static void add_frames(struct report_page *page, const struct report_row *row,
		       const struct call_node *frame, u32 depth)
{
	while (nr_shown_children(page, frame) == 1) {
		frame = frame->children[0];
		vec__push(&page->lines, (struct report_line){ row, frame, depth, false });
	}
	for (u32 i = 0, count = nr_shown_children(page, frame); i < count; i++) {
		const struct call_node *branch = frame->children[i];

		vec__push(&page->lines, (struct report_line){ row, branch, depth,
							      nr_shown_children(page, branch) });
		if (is_unfolded(page, branch))
			add_frames(page, row, branch, depth + 1);
	}
}

static bool has_text(const struct report_page *page, const struct report_row *row, const char *text)
{
	const u32 *starts = &page->format->level_starts[row->level];

	for (u32 i = 0; row->parent && i < starts[1] - starts[0]; i++) {
		if (strstr(row->cells[i], text))
			return true;
	}
	return false;
}

static bool has_text_under(const struct report_page *page, const struct report_row *row)
{
	for (u32 i = 0; i < row->nr_rows; i++) {
		if (has_text(page, row->rows[i], page->zoom.text) ||
		    has_text_under(page, row->rows[i]))
			return true;
	}
	return false;
}

static bool passes_filter(const struct report_page *page, const struct report_row *row)
{
	for (const struct report_row *above = row; above; above = above->parent) {
		if (!*page->zoom.text || has_text(page, above, page->zoom.text))
			return true;
	}
	return has_text_under(page, row);
}

static void add_rows(struct report_page *page, const struct report_row *parent)
{
	for (u32 i = 0; i < parent->nr_rows; i++) {
		const struct report_row *row = parent->rows[i];
		bool has_graph = has_call_graph(page, row);

		if (row->is_below_limit || !passes_filter(page, row))
			continue;
		vec__push(&page->lines,
			  (struct report_line){ .row = row, .folds = row->nr_rows || has_graph });
		if (!is_unfolded(page, row))
			continue;
		add_rows(page, row);
		if (has_graph)
			add_frames(page, row, call_graph_of(page, row), 1);
	}
}

/* Keep the cursor on its line or, if that is folded away, on the nearest row above it. */
static void lay_out(struct report_page *page)
{
	struct report_line selected =
		page->lines.len ? report_page__selected(page) : (struct report_line){ 0 };

	page->lines.len = 0;
	add_rows(page, &report_page__table(page)->root);
	page->browser.nr_rows = page->lines.len;
	page->browser.cursor = 0;
	while (selected.row) {
		for (size_t i = 0; i < page->lines.len; i++) {
			if (node_of(&page->lines.items[i]) == node_of(&selected)) {
				browser__go_to(&page->browser, i);
				return;
			}
		}
		selected = (struct report_line){ .row = selected.frame ? selected.row :
									 selected.row->parent };
	}
}

static void unfold_frames(struct report_page *page, const struct call_node *frame)
{
	set_unfolded(page, frame, true);
	for (u32 i = 0, count = nr_shown_children(page, frame); i < count; i++)
		unfold_frames(page, frame->children[i]);
}

static void unfold_rows(struct report_page *page, const struct report_row *row)
{
	set_unfolded(page, row, true);
	if (has_call_graph(page, row))
		unfold_frames(page, call_graph_of(page, row));
	for (u32 i = 0; i < row->nr_rows; i++)
		unfold_rows(page, row->rows[i]);
}

void report_page__toggle(struct report_page *page, bool with_descendants)
{
	struct report_line line = report_page__selected(page);
	bool unfolds = !is_unfolded(page, node_of(&line));

	set_unfolded(page, node_of(&line), unfolds);
	if (unfolds && with_descendants && line.frame)
		unfold_frames(page, line.frame);
	else if (unfolds && with_descendants)
		unfold_rows(page, line.row);
	lay_out(page);
}

void report_page__fold_all(struct report_page *page, bool unfolds)
{
	if (unfolds)
		unfold_rows(page, &report_page__table(page)->root);
	else
		u64map__clear(&page->unfolded);
	lay_out(page);
}

static bool is_in_zoom(const struct key_source *source, const void *context)
{
	const struct report_page *page = context;
	const struct report_zoom *zoom = &page->zoom;

	if (page->options.keeps && !page->options.keeps(source, page->options.keeps_context))
		return false;
	return (!zoom->dso_name || zoom->dso_name == source->code->dso_name) &&
	       (!zoom->kernel || source->code->level == 'k') &&
	       (!zoom->thread || zoom->thread->tid == source->entry->details->tid);
}

void report_page__deinit(struct report_page *page)
{
	vec__for_each(graph, &page->graphs) {
		call_graph__deinit(*graph);
		free(*graph);
	}
	vec__deinit(&page->graphs);
	vec__deinit(&page->lines);
	u64map__deinit(&page->graph_by_row);
	u64map__deinit(&page->unfolded);
	report_view__deinit(&page->view);
}

static struct table_style plain_style(void)
{
	return (struct table_style){ .aligns_all = true, .palette = palette__get(false) };
}

void report_page__build(struct report_page *page)
{
	const struct report_columns *columns = &page->format->columns;
	const struct table_style style = plain_style();
	struct report_view_options options = page->options;
	const struct report_table *table;

	report_page__deinit(page);
	options.keeps = is_in_zoom;
	options.keeps_context = page;
	report_view__init(&page->view, page->tui->profile, page->format, &options);
	table = report_page__table(page);
	table_style__key_widths(&style, &page->view, table, page->key_widths);
	for (u32 i = 0; i < columns->len; i++) {
		if (!columns->items[i].key)
			field_column__init(&page->fields[i], &page->view, table,
					   columns->items[i].index, 0);
	}
	for (const struct report_row *row = &table->root; row->nr_rows; row = row->rows[0])
		set_unfolded(page, row, true);
	lay_out(page);
}

void report_page__set_zoom(struct report_page *page, struct report_zoom zoom)
{
	page->zoom = zoom;
	page->browser.keeps_escape = zoom.dso_name || zoom.kernel || zoom.thread || *zoom.text;
	report_page__build(page);
}

static void write_title(struct browser *browser, size_t index, struct styled_line *line)
{
	const struct report_page *page = browser->owner;
	const struct report_zoom *zoom = &page->zoom;

	if (index) {
		tui__add_note(page->tui, index - 1, line);
		return;
	}
	events__add_summary(page->tui->code.events.items, page->tui->code.events.len,
			    styled_line__in(line, STYLE_TITLE));
	styled_line__in(line, STYLE_TYPE);
	if (zoom->thread)
		textbuf__printf(&line->text, ", Thread: %s(%d)", zoom->thread->comm,
				zoom->thread->tid);
	if (zoom->dso_name || zoom->kernel)
		textbuf__printf(&line->text, ", DSO: %s", zoom->dso_name ?: "the kernel");
	if (*zoom->text)
		textbuf__printf(&line->text, ", Filter: %s", zoom->text);
}

/* A column of figures or, with no row, its title. */
static void add_field(const struct field_column *column, const struct report_row *row,
		      struct styled_line *line)
{
	const struct table_style style = plain_style();
	struct table_line cell __cleanup(table_line__deinit) = { .style = &style };
	u64 total = report_view__total(column->view, column->table, 0)->period;

	if (!row) {
		field_column__add_title(column, &cell);
	} else {
		field_column__add_figures(column, row, &cell);
		if (column->field <= FIELD_OVERHEAD_CHILDREN)
			styled_line__in(line,
					style_for_percent(percent_of(
						report_row__amount(row, 0, column->field), total)));
	}
	textbuf__printf(&line->text, "%s" COLUMN_GAP, textbuf__text(&cell.text));
	styled_line__in(line, row ? STYLE_PLAIN : STYLE_TITLE);
}

static void add_key(const struct report_page *page, u32 key, const struct report_row *row,
		    struct styled_line *line)
{
	const char *text = row ? row->cells[key - page->format->level_starts[row->level]] :
				 page->format->keys[key]->header;

	textbuf__printf(&line->text, "%-*s" COLUMN_GAP, (int)page->key_widths[key], text);
}

static void add_level_titles(const struct report_format *format, struct styled_line *line)
{
	for (u32 level = 0, key = 0; key < format->nr_keys; key++) {
		const char *header = format->keys[key]->header;
		bool starts_level = key == format->level_starts[level];

		level += starts_level;
		textbuf__printf(&line->text, "%s%s",
				!key	     ? "" :
				starts_level ? " / " :
					       "+",
				header + strspn(header, " "));
	}
}

/* The columns of a row or, with no row, their titles. A hierarchy has its figures first. */
static void add_columns(const struct report_page *page, const struct report_row *row,
			struct styled_line *line)
{
	const struct report_format *format = page->format;

	for (u32 i = 0; i < format->columns.len; i++) {
		if (!format->columns.items[i].key)
			add_field(&page->fields[i], row, line);
		else if (!format->is_hierarchy)
			add_key(page, format->columns.items[i].index, row, line);
	}
	if (format->is_hierarchy && !row) {
		add_level_titles(format, line);
	} else if (format->is_hierarchy) {
		for (u32 key = format->level_starts[row->level];
		     key < format->level_starts[row->level + 1]; key++)
			add_key(page, key, row, line);
	}
	while (line->text.len && *vec__last(&line->text) == ' ')
		textbuf__truncate(&line->text, line->text.len - 1);
}

static void write_columns(struct browser *browser, size_t index __maybe_unused,
			  struct styled_line *line)
{
	textbuf__add(styled_line__in(line, STYLE_TITLE), "  ");
	add_columns(browser->owner, NULL, line);
}

static void add_frame(const struct report_page *page, const struct call_node *frame,
		      struct styled_line *line)
{
	double percent = frame_percent(page, frame);
	struct textbuf *text = styled_line__in(line, style_for_percent(percent));

	if (page->call_graph.value == CALL_VALUE_PERCENT)
		textbuf__printf(text, "%6.2f%%", percent);
	else
		textbuf__printf(text, "%" PRIu64,
				page->call_graph.value == CALL_VALUE_COUNT ? frame->total.samples :
									     frame->total.period);
	textbuf__printf(styled_line__in(line, STYLE_PLAIN), " %s", frame->name);
}

static void write_row(struct browser *browser, size_t index, struct styled_line *line)
{
	const struct report_page *page = browser->owner;
	const struct report_line *shown = &page->lines.items[index];
	struct sample_counts sum = { 0 };

	textbuf__printf(&line->text, "%*s%c ",
			(int)(shown->row->level + shown->depth) * LEVEL_INDENT, "",
			!shown->folds			  ? ' ' :
			is_unfolded(page, node_of(shown)) ? '-' :
							    '+');
	if (shown->frame) {
		add_frame(page, shown->frame, line);
		return;
	}
	add_columns(page, shown->row, line);
	for (u32 slot = 0; slot < report_page__table(page)->nr_events; slot++)
		sample_counts__add(&sum, &shown->row->counts[slot].self);
	guesses__add_share(&sum, " [", "]", styled_line__in(line, STYLE_TYPE));
}

/* Whether the text is in a row or under it. */
static bool unfold_to(struct report_page *page, const struct report_row *row, const char *text)
{
	bool found = false;

	for (u32 i = 0; i < row->nr_rows; i++)
		found |= unfold_to(page, row->rows[i], text);
	if (found)
		set_unfolded(page, row, true);
	return found || has_text(page, row, text);
}

static void reveal(struct browser *browser, const char *text)
{
	struct report_page *page = browser->owner;

	unfold_to(page, &report_page__table(page)->root, text);
	lay_out(page);
}

static void filter_rows(struct browser *browser, const char *text)
{
	struct report_page *page = browser->owner;
	struct report_zoom zoom = page->zoom;

	snprintf(zoom.text, sizeof(zoom.text), "%s", text);
	report_page__set_zoom(page, zoom);
}

const struct browser_kind report_page_kind = {
	.title = write_title,
	.columns = write_columns,
	.row = write_row,
	.reveal = reveal,
	.filter = filter_rows,
	.arrows_scroll = true,
	.hint = "Enter open  a annotate  f fields  m menu  / filter",
	.help = "Enter          Fold or unfold; else show the row's fields, or the menu\n"
		"a              Annotate the row's hottest code\n"
		"f              Show the fields of the row's type\n"
		"m              Show the menu\n"
		"+              Fold or unfold one level\n"
		"e              Fold or unfold all levels of the row\n"
		"E C            Unfold, fold all rows\n"
		"d t k          Zoom into the row's DSO, its thread, the kernel; again or Esc zooms out\n"
		"/              Show only the rows that have a text; with none, or Esc, all again\n"
		"L              Change the percent limit\n"
		"F              Percent of the whole profile, or of what passed the command's filters\n"
		"V              Show addresses and full paths\n"
		"0-9            Sort by that event of a group\n"
		"Tab Shift-Tab  Switch events\n"
		"i              Show the recording's header\n"
		"Left Right     Scroll sideways\n",
};
