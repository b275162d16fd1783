/* SPDX-License-Identifier: GPL-2.0-only */
/* The screen of one function's code. code-page.c draws it, and code.c acts on its keys. */
#ifndef UI_TUI_CODE_PAGE_H
#define UI_TUI_CODE_PAGE_H

#include "ui/code-format.h"
#include "ui/tui/session.h"

struct code_row {
	const struct code_insn *insn;
	const struct code_source *source; /* NULL: the row is the instruction itself */
};

struct code_page {
	struct tui *tui;
	struct browser browser;
	struct code_view *view;
	struct code_format format;
	struct field_focus focus;
	u64 start; /* the address that has the cursor at first */
	VEC(struct code_row) rows;
	size_t *row_of_insn;
	VEC(u64) jumps_taken; /* the addresses to go back to */
	bool is_plain;	      /* the disassembler's text, with whole addresses */
};

extern const struct browser_kind code_page_kind;

/* Lay out the rows for the current options, with the cursor on the instruction at `address`. */
void code_page__show(struct code_page *page, u64 address);

/* The instruction that has the cursor, or whose source has it. */
static inline const struct code_insn *code_page__selected(const struct code_page *page)
{
	return page->rows.items[page->browser.cursor].insn;
}

/* Where a jump within the function goes, or NULL. */
const struct code_insn *code_page__jump_target(const struct code_page *page,
					       const struct code_insn *insn);

/* Whether the instruction touches the field that the user came from. */
bool code_page__is_marked(const struct code_page *page, const struct code_insn *insn);

#endif
