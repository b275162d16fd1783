// SPDX-License-Identifier: GPL-2.0-only
#include "ui/tui/code-page.h"

#include <inttypes.h>
#include <string.h>

#include "lib/printable.h"

/* Type comments start in this column of an instruction's text, if that is short enough. */
#define COMMENT_COLUMN 30

static size_t row_of(const struct code_page *page, const struct code_insn *insn)
{
	return page->row_of_insn[insn - page->view->insns.items];
}

void code_page__show(struct code_page *page, u64 address)
{
	const struct code_insn *selected = code_view__find(page->view, address);
	size_t screen_line = page->browser.cursor - page->browser.top;
	bool stays = page->rows.len && code_page__selected(page) == selected;

	page->format = code_format__make(page->view, &page->tui->options);
	page->row_of_insn = xreallocarray(page->row_of_insn, page->view->insns.len, sizeof(size_t));
	page->rows.len = 0;
	vec__for_each(insn, &page->view->insns) {
		for (u32 i = 0; page->tui->options.show_source && i < insn->nr_sources; i++)
			vec__push(&page->rows, (struct code_row){ insn, &insn->sources[i] });
		page->row_of_insn[insn - page->view->insns.items] = page->rows.len;
		vec__push(&page->rows, (struct code_row){ insn, NULL });
	}
	page->browser.nr_rows = page->rows.len;
	/* When rows come or go, the instruction under the eye should not move. */
	if (stays) {
		page->browser.cursor = row_of(page, selected);
		page->browser.top = page->browser.cursor - MIN(page->browser.cursor, screen_line);
	}
	browser__go_to(&page->browser, selected ? row_of(page, selected) : 0);
}

const struct code_insn *code_page__jump_target(const struct code_page *page,
					       const struct code_insn *insn)
{
	return insn->has_target && insn->arrow != ARROW_OUT ?
		       code_view__find(page->view, insn->target) :
		       NULL;
}

bool code_page__is_marked(const struct code_page *page, const struct code_insn *insn)
{
	const struct viewed_type *viewed = page->focus.viewed;

	return viewed && insn->access && insn->access->type == viewed->type &&
	       access_site__touches(&(struct access_site){ .access = insn->access },
				    page->focus.member);
}

static void write_title(struct browser *browser, size_t index, struct styled_line *line)
{
	const struct code_page *page = browser->owner;
	struct arena arena __cleanup(arena__deinit) = { 0 };

	if (!index) {
		code_format__add_title(&page->format, styled_line__in(line, STYLE_TITLE));
		return;
	}
	textbuf__add(styled_line__in(line, STYLE_TITLE), page->view->name);
	textbuf__printf(styled_line__in(line, STYLE_PLAIN), "  %s",
			printable(&arena, object__path(page->view->object)));
}

/* Where samples land late, a second set of figures puts them on the access that they waited for. */
static bool shows_charges(const struct code_page *page)
{
	return page->view->has_skid && page->tui->options.show_types;
}

static int counts_width(const struct code_page *page)
{
	return (page->format.count_width + 1) * (int)page->view->code->events.len;
}

static void write_columns(struct browser *browser, size_t index __maybe_unused,
			  struct styled_line *line)
{
	const struct code_page *page = browser->owner;

	textbuf__printf(styled_line__in(line, STYLE_TITLE), "%*s ", counts_width(page) - 1,
			code_options__count_title(&page->tui->options));
	if (shows_charges(page))
		textbuf__printf(&line->text, "%*s ", counts_width(page) - 1, "Access");
	textbuf__add(styled_line__in(line, STYLE_DIM), "│");
}

static void add_counts(const struct code_page *page, const struct sample_counts *counts,
		       struct styled_line *line)
{
	if (!counts)
		textbuf__printf(&line->text, "%*s", counts_width(page), "");
	for (size_t event = 0; counts && event < page->view->code->events.len; event++) {
		double percent = code_view__percent(page->view, counts, event,
						    page->tui->options.percent_type);

		code_format__add_count(&page->format, counts, event,
				       styled_line__in(line, style_for_percent(percent)));
		textbuf__add(&line->text, " ");
	}
}

/* The piece, on this row, of the line from the selected jump to its target; or NULL. */
static const char *jump_line(const struct code_page *page, size_t row)
{
	const struct code_row *selected = &page->rows.items[page->browser.cursor];
	const struct code_insn *target = code_page__jump_target(page, selected->insn);
	size_t from = page->browser.cursor, to;

	if (!page->tui->options.jump_arrows || selected->source || !target)
		return NULL;
	to = row_of(page, target);
	if (from == to || row < MIN(from, to) || row > MAX(from, to))
		return NULL;
	if (row == from)
		return from < to ? "┌──" : "└──";
	if (row == to)
		return from < to ? "└─→" : "┌─→";
	return "│";
}

/* The label, and three columns for the jump line and an instruction's own arrow. */
static void add_margin(const struct code_page *page, size_t row, const struct code_insn *insn,
		       struct styled_line *line)
{
	const char *piece = jump_line(page, row);

	code_format__add_label(&page->format, insn, styled_line__in(line, STYLE_ADDRESS));
	textbuf__truncate(&line->text, line->text.len - 1);
	textbuf__add(styled_line__in(line, STYLE_PLAIN), piece ?: " ");
	if (insn && (!piece || !strcmp(piece, "│")))
		textbuf__printf(&line->text, "%s ", code_arrow__text(insn->arrow));
}

static void add_instruction(const struct code_page *page, const struct code_insn *insn,
			    struct styled_line *line)
{
	bool is_marked = code_page__is_marked(page, insn);
	struct textbuf type __cleanup(textbuf__deinit) = { 0 };
	size_t start = line->text.len;

	styled_line__in(line, is_marked ? STYLE_MARKED : STYLE_PLAIN);
	if (page->is_plain)
		code_format__add_plain(&page->format, insn, &line->text);
	else
		code_format__add_compact(&page->format, insn, &line->text);
	if (page->tui->options.show_types && code_format__add_type(insn, &type))
		textbuf__printf(styled_line__in(line, STYLE_TYPE), "%*s  %s",
				MAX(COMMENT_COLUMN - (int)(line->text.len - start), 0), "",
				type.items);
	if (page->tui->options.show_lines && insn->location.number) {
		textbuf__add(styled_line__in(line, STYLE_SOURCE), "  // ");
		code_format__add_location(&page->format, insn, &line->text);
	}
}

static void write_row(struct browser *browser, size_t index, struct styled_line *line)
{
	const struct code_page *page = browser->owner;
	const struct code_row *row = &page->rows.items[index];
	const struct code_insn *insn = row->source ? NULL : row->insn;

	add_counts(page, insn ? insn->counts : NULL, line);
	if (shows_charges(page))
		add_counts(page, insn ? insn->charged : NULL, line);
	if (insn && code_page__is_marked(page, insn))
		textbuf__add(styled_line__in(line, STYLE_TYPE), "*");
	else
		textbuf__add(styled_line__in(line, STYLE_DIM), "│");
	add_margin(page, index, insn, line);
	if (insn)
		add_instruction(page, insn, line);
	else
		code_format__add_source(&page->format, row->source,
					styled_line__in(line, STYLE_SOURCE));
}

static void write_detail(struct browser *browser, size_t index, struct styled_line *line)
{
	const struct code_page *page = browser->owner;
	const struct code_insn *insn = page->rows.items[index].insn;

	textbuf__printf(&line->text, "%#" PRIx64 " (+%#" PRIx64 ")  ", insn->address,
			insn->address - page->view->symbol->address);
	if (insn->location.number) {
		code_format__add_location(&page->format, insn, styled_line__in(line, STYLE_SOURCE));
		textbuf__add(&line->text, "  ");
	}
	code_format__add_type(insn, styled_line__in(line, STYLE_TYPE));
}

const struct browser_kind code_page_kind = {
	.title = write_title,
	.columns = write_columns,
	.row = write_row,
	.detail = write_detail,
	.hint = "Enter follow  Tab next hot  s source  T types",
	.help = "Enter Right    Follow a jump or a call, or show the field that is touched\n"
		"Backspace      Go back to the jump that was followed\n"
		"H              Go to the hottest instruction\n"
		"Tab Shift-Tab  Go to the next cooler, the next hotter one\n"
		"m              Go to the next access to the chosen field, marked *\n"
		"< >            Show the previous, the next function (perf annotate)\n"
		"x              Explain how an access's type was found, or why it was not\n"
		"T              Show data types; Access has the figures corrected for skid\n"
		"s              Show source\n"
		"k              Show line numbers\n"
		"l              Show each instruction's file and line\n"
		"o              Show the disassembler's own text\n"
		"O              Show offsets of jump targets, of calls too, of all\n"
		"f              Show whole addresses\n"
		"j              Draw the line from a jump to its target\n"
		"J              Show how many jumps lead to each target\n"
		"t              Cycle percent, period and samples\n"
		"p              Percent of the function, or of the whole profile\n"
		"b              Percent by period, or by number of samples\n"
		"P              Print to a new file, FUNCTION.annotation\n"
		"Left           Go back\n",
};
