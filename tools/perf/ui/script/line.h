/* SPDX-License-Identifier: GPL-2.0-only */
/* One sample as `perf script` prints it: a line, followed by any call chain. */
#ifndef UI_SCRIPT_LINE_H
#define UI_SCRIPT_LINE_H

#include <stdio.h>

#include "ui/script/fields.h"
#include "util/dwarf/lines.h"
#include "util/profile/inlined.h"
#include "util/trace/options.h"

struct script_style {
	struct field_choice fields;
	unsigned int max_stack;
	unsigned int dso_width; /* to pad their names to */
	enum inline_choice inlined;
	bool hides_call_chains;
	bool shows_nanoseconds;
	bool time_from_start, time_from_previous;
	bool shows_full_source_path;
	bool keeps_mangled, short_names;
};

/* The name of the location's symbol, demangled unless the style says not to; NULL if it has none.
 */
const char *script_style__symbol_name(const struct script_style *style,
				      const struct location *location);

/* Set `style` and `recording`; the rest starts zeroed. */
struct script_line {
	const struct script_style *style;
	const struct recording *recording;
	struct textbuf text;

	/* Of the sample being printed. */
	const struct sample *sample;
	u64 fields;

	VEC(u64) event_fields; /* by event, without a call chain and with one */
	int event_width, data_source_width;
	size_t call_width;
	u64 time_origin;
	struct source_lines source_lines;
	source_frames inlined; /* scratch */
};

/* Frees the text and the line tables. */
void script_line__deinit(struct script_line *line);

/* Start on a sample. Gives its fields; with none, it is not to be printed. */
u64 script_line__begin(struct script_line *line, const struct sample *sample);
/* Leave the sample's text in `line->text`. `type` is that of the type fields, or NULL. */
void script_line__format(struct script_line *line, const char *type);

/* Likewise for a record, after starting on a sample that says who wrote it and when. */
void script_line__format_task_event(struct script_line *line, const struct task_event *event);

/* Write that text. Returns -1 if `out` has failed. */
int script_line__print(const struct script_line *line, FILE *out);

/* The line that stands for a break in a branch trace. */
void trace_error__print(const struct trace_error *error, FILE *out);

/* The rest is for the files of this folder. Each appends to `line->text`. */

/* Right-aligned in 16 columns. */
void script_line__add_hex(struct script_line *line, u64 value);
/* Add spaces until the text from offset `start` on is so wide. */
void script_line__pad(struct script_line *line, size_t start, size_t width);
/* Its path, or "[unknown]" for NULL, padded to the style's `dso_width`. */
void script_line__add_dso_name(struct script_line *line, const struct dso *dso);
/* " main+0x4", if the field sym was chosen. */
void script_line__add_symbol(struct script_line *line, const struct location *location);
/* " (/bin/ls)", if the field dso or dsoff was chosen. */
void script_line__add_dso(struct script_line *line, struct place place);
/* "main+0x4", or "[unknown]". */
void script_line__add_symbol_name(struct script_line *line, const struct location *location,
				  bool with_offset);

/* The fields flags and callindent, if chosen. */
void script_line__add_branch_kind(struct script_line *line);
/* " => " and where the branch went. */
void script_line__add_branch_target(struct script_line *line);
/* The fields insnlen, insn and disasm, if chosen. */
void script_line__add_instruction(struct script_line *line);

/* Whichever of the fields brstack, brstacksym and brstackoff was chosen, if any. */
void script_line__add_branches(struct script_line *line);
/* " ABI:2    AX:0x1 ...", or nothing if the sample has no such registers. */
void script_line__add_registers(struct script_line *line, const struct sample_regs *regs);

#endif
