// SPDX-License-Identifier: GPL-2.0-only
#include "ui/html/line-map.h"

#include <inttypes.h>

#include "ui/guess-text.h"
#include "ui/html/escape.h"
#include "util/view/type-layout.h"
#include "util/type-names.h"

/* A type of more lines than this shows only those on which a hot member starts or ends. */
#define MAX_LINES_UNFOLDED 8
#define SMALLEST_FIGURE 0.05 /* percent; less would be written as 0.0 */

/* A percent of the type above one of these has the next heat. page.css draws each. */
static const double heat_steps[] = { 0, 1, 5, 20, 50 };

/* A member with no children on show, a union, an array, or bit fields that share bytes. */
struct cell {
	struct byte_range bytes;
	const char *label, *title;
	bool has_guesses;
	double share, heat; /* percents; the second includes what is also touched */
};

struct line_map {
	struct html *html;
	const struct type_view *view;
	const struct viewed_type *viewed;
	u32 line_size;
	u64 size;
	VEC(struct cell) cells;
	struct arena arena;
};

static size_t heat_of(double percent)
{
	size_t heat = 0;

	while (heat < ARRAY_SIZE(heat_steps) && percent > heat_steps[heat])
		heat++;
	return heat;
}

static void add_cell(struct line_map *map, u32 index, u64 shift)
{
	const struct data_type *type = map->viewed->type;
	const struct viewed_member *counted = &map->viewed->members[index];
	const struct access_counts sum = type_view__sum(map->view, &counted->tally);
	struct textbuf title __cleanup(textbuf__deinit) = { 0 };
	struct cell *last = map->cells.len ? vec__last(&map->cells) : NULL;
	struct cell cell = {
		.bytes = data_member__bytes(&type->members[index]),
		.label = index ? data_type__path(type, index, &map->arena) : type->name,
		.has_guesses = sum.all.guessed,
		.share = viewed_type__share(map->viewed, &counted->tally),
	};

	cell.heat = cell.share + viewed_type__share(map->viewed, &counted->also);
	cell.bytes.start += shift;
	cell.bytes.end += shift;
	data_type__describe_member(type, index, &title);
	textbuf__printf(&title, ", offset %" PRIu64 ": %.2f%%", cell.bytes.start, cell.share);
	guesses__add_share(&sum.all, ", ", "", &title);
	cell.title = arena__strdup(&map->arena, textbuf__text(&title));
	if (cell.bytes.start == cell.bytes.end)
		return;
	if (!last || cell.bytes.start >= last->bytes.end) {
		vec__push(&map->cells, cell);
		return;
	}
	last->bytes.end = MAX(last->bytes.end, cell.bytes.end);
	last->label = cell.heat > last->heat ? cell.label : last->label;
	last->title = arena__printf(&map->arena, "%s\n%s", last->title, cell.title);
	last->has_guesses |= cell.has_guesses;
	last->share += cell.share;
	last->heat += cell.heat;
}

static void add_cells(struct line_map *map, u32 index, u64 shift)
{
	const struct data_type *type = map->viewed->type;
	const struct data_member *member = &type->members[index];

	if (member->end == index + 1 || (member->flags & (DATA_MEMBER_UNION | DATA_MEMBER_ARRAY)) ||
	    (index && viewed_member__is_cold(&map->viewed->members[index]))) {
		/* An empty base class takes no room. */
		if (!(member->flags & DATA_MEMBER_BASE) || member->end > index + 1)
			add_cell(map, index, shift);
		return;
	}
	for_each_inner_member(child, type, index)
		add_cells(map, child, shift);
}

static void add_advised_cells(struct line_map *map, const struct type_advice *advice)
{
	const struct data_member *members = map->viewed->type->members;

	vec__for_each(advised, &advice->members) {
		u64 shift = advised->offset - data_member__bytes(&members[advised->member]).start;

		for (u32 index = advised->member; !advised->is_cold_half && index < advised->end;
		     index = members[index].end)
			add_cells(map, index, shift);
	}
}

/* The part of `bytes` that is in the line at `start`, as a tag that is left open. */
static void open_box(struct line_map *map, const char *class, struct byte_range bytes, u64 start)
{
	u64 first = MAX(bytes.start, start), end = MIN(bytes.end, start + map->line_size);

	textbuf__printf(&map->html->text,
			"<div class=\"%s\" style=\"grid-column:%" PRIu64 "/%" PRIu64 "\"", class,
			first - start + 1, end - start + 1);
}

static void draw_cell(struct line_map *map, const struct cell *cell, u64 start)
{
	bool continues = cell->bytes.start < start;

	open_box(map, arena__printf(&map->arena, "cell heat%zu", heat_of(cell->heat)), cell->bytes,
		 start);
	html__wrap(map->html, " title=\"", cell->title, "\">");
	html__wrap(map->html, continues ? "<span>&hellip;" : "<span>", cell->label, "</span>");
	if (cell->share >= SMALLEST_FIGURE && !continues)
		textbuf__printf(&map->html->text, "<b>%.1f%%%s</b>", cell->share,
				cell->has_guesses ? " ?" : "");
	textbuf__add(&map->html->text, "</div>");
}

static void draw_hole(struct line_map *map, struct byte_range bytes, u64 start)
{
	if (MAX(bytes.start, start) >= MIN(bytes.end, start + map->line_size))
		return;
	open_box(map, "cell hole", bytes, start);
	textbuf__printf(&map->html->text, " title=\"unused: %" PRIu64 " bytes\"></div>",
			bytes.end - bytes.start);
}

static void draw_line(struct line_map *map, u64 line)
{
	u64 start = line * map->line_size, filled = 0;

	textbuf__printf(&map->html->text,
			"<div class=\"offset\">line %" PRIu64 "<small>+%" PRIu64
			"</small></div><div class=\"line\">",
			line, start);
	vec__for_each(cell, &map->cells) {
		draw_hole(map, (struct byte_range){ filled, cell->bytes.start }, start);
		if (cell->bytes.end > start && cell->bytes.start < start + map->line_size)
			draw_cell(map, cell, start);
		filled = cell->bytes.end;
	}
	draw_hole(map, (struct byte_range){ filled, map->size }, start);
	textbuf__add(&map->html->text, "</div>\n");
}

/* The first line from `line` on that is to be drawn, or `nr_lines`. */
static u64 next_drawn(const struct line_map *map, u64 line, u64 nr_lines)
{
	if (nr_lines <= MAX_LINES_UNFOLDED)
		return line;
	vec__for_each(cell, &map->cells) {
		u64 first = cell->bytes.start / map->line_size;
		u64 last = (cell->bytes.end - 1) / map->line_size;

		if (cell->heat > 0 && last >= line)
			return MIN(first >= line ? first : last, nr_lines);
	}
	return nr_lines;
}

void html__add_line_map(struct html *html, const struct type_view *view,
			const struct viewed_type *viewed, const struct type_advice *advice)
{
	struct line_map map = { .html = html,
				.view = view,
				.viewed = viewed,
				.line_size = view->profile->line_size,
				.size = advice ? advice->size_after : viewed->type->size };
	u64 nr_lines = ROUND_UP(map.size, map.line_size) / map.line_size;

	if (advice)
		add_advised_cells(&map, advice);
	else
		add_cells(&map, 0, 0);
	textbuf__printf(&html->text, "<div class=\"map\" style=\"--bytes:%u\">\n", map.line_size);
	for (u64 line = 0; line < nr_lines;) {
		u64 next = next_drawn(&map, line, nr_lines);

		if (next <= line + 1) {
			draw_line(&map, line++);
			continue;
		}
		textbuf__printf(&html->text,
				"<div class=\"fold\">lines %" PRIu64 " to %" PRIu64
				": no sampled member starts here</div>\n",
				line, next - 1);
		line = next;
	}
	textbuf__add(&html->text, "</div>\n");
	vec__deinit(&map.cells);
	arena__deinit(&map.arena);
}

void html__add_legend(struct html *html)
{
	textbuf__add(
		&html->text,
		"<p class=\"legend\">Share of a type's samples: <span class=\"cell heat0\">none</span>");
	for (size_t heat = 0; heat < ARRAY_SIZE(heat_steps); heat++)
		textbuf__printf(&html->text, " <span class=\"cell heat%zu\">over %g%%</span>",
				heat + 1, heat_steps[heat]);
	textbuf__add(&html->text,
		     " <span class=\"cell hole\">unused</span> <b>?</b> has guesses</p>\n");
}
