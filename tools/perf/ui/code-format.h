/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The pieces of a line of annotated code, as text. --stdio, --stdio2 and the TUI put them together.
 */
#ifndef UI_CODE_FORMAT_H
#define UI_CODE_FORMAT_H

#include "ui/code-options.h"

/* As upstream: below this percentage an instruction is not coloured, nor named by -l. */
#define CODE_WARM_PERCENT 0.5

/* Make it again when the options change. */
struct code_format {
	const struct code_view *view;
	const struct code_options *options;
	int count_width; /* of one event's column */
	int address_width, label_width, jumps_width, mnemonic_width, raw_width;
};

/* Works out the column widths. `view` and `options` must outlive the result, which owns nothing. */
struct code_format code_format__make(const struct code_view *view,
				     const struct code_options *options);

/* "local period" */
void code_format__add_percent_type(const struct code_format *format, struct textbuf *text);
/* "Samples: 1K of event 'cycles', 4000 Hz, Event count (approx.): 9, [percent: local period]" */
void code_format__add_title(const struct code_format *format, struct textbuf *text);

/* One event's figure, `count_width` wide. `counts` may be NULL. */
void code_format__add_count(const struct code_format *format, const struct sample_counts *counts,
			    size_t event, struct textbuf *text);
/* "list.c:12", or "libc.so.6[1a2b]" where there is no line. */
void code_format__add_location(const struct code_format *format, const struct code_insn *insn,
			       struct textbuf *text);
/*
 * "# data-type: struct node +0x58 (weight)". False, with nothing added, if there is none to show.
 */
bool code_format__add_type(const struct code_insn *insn, struct textbuf *text);

/* As a disassembler writes it, with whole addresses: "je      0x1240 <walk+0x60>". */
void code_format__add_plain(const struct code_format *format, const struct code_insn *insn,
			    struct textbuf *text);

/*
 * The rest is for --stdio2 and the TUI. The label is "47: ", or as many spaces; `insn` may be NULL.
 */
void code_format__add_label(const struct code_format *format, const struct code_insn *insn,
			    struct textbuf *text);
/* One column wide: "↓", "↑", "→", "←" or " ". */
const char *code_arrow__text(enum code_arrow arrow);
/* With a label or a name for its target: "je    60". */
void code_format__add_compact(const struct code_format *format, const struct code_insn *insn,
			      struct textbuf *text);
/* A line of source without its indent, after its number if those are shown. */
void code_format__add_source(const struct code_format *format, const struct code_source *source,
			     struct textbuf *text);

#endif
