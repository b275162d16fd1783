// SPDX-License-Identifier: GPL-2.0-only
/* The fields of samples from a branch trace: flags, callindent, a target, and the instruction. */
#include <string.h>

#include "ui/script/line.h"

#define FLAGS_WIDTH 21
#define INDENT_WIDTH 4
/* The column after callindent moves in steps, and only when it must, to keep lines aligned. */
#define CALL_COLUMN_STEP 32
#define CALL_COLUMN_SLACK 52

static const char *branch_name(u32 flags)
{
	switch (flags & ~(SAMPLE_BRANCH | SAMPLE_IN_TX | SAMPLE_TRACE_BEGIN | SAMPLE_TRACE_END)) {
	case SAMPLE_CALL:
		return "call";
	case SAMPLE_RETURN:
		return "return";
	case SAMPLE_CONDITIONAL:
		return "jcc";
	case SAMPLE_CALL | SAMPLE_INTERRUPT:
		return "int";
	case SAMPLE_RETURN | SAMPLE_INTERRUPT:
		return "iret";
	case SAMPLE_CALL | SAMPLE_SYSCALL:
		return "syscall";
	case SAMPLE_RETURN | SAMPLE_SYSCALL:
		return "sysret";
	case SAMPLE_ASYNC:
		return "async";
	case SAMPLE_CALL | SAMPLE_ASYNC | SAMPLE_INTERRUPT:
		return "hw int";
	case SAMPLE_TX_ABORT:
		return "tx abrt";
	case SAMPLE_VM_ENTRY:
		return "vmentry";
	default:
		return flags & SAMPLE_BRANCH ? "jmp" : "";
	}
}

static void add_flags(struct script_line *line)
{
	static const char in_transaction[] = "(x)";
	u32 flags = line->sample->flags;
	size_t start;

	textbuf__add(&line->text, "  ");
	start = line->text.len;
	if (flags & (SAMPLE_TRACE_BEGIN | SAMPLE_TRACE_END))
		textbuf__add(&line->text, flags & SAMPLE_TRACE_BEGIN ? "tr strt " : "tr end  ");
	textbuf__add(&line->text, branch_name(flags));
	if (flags & SAMPLE_IN_TX) {
		script_line__pad(line, start, FLAGS_WIDTH - strlen(in_transaction));
		textbuf__add(&line->text, in_transaction);
	}
	script_line__pad(line, start, FLAGS_WIDTH + 1);
}

/* The function that a branch enters or leaves, after its depth in spaces. */
static void add_indented_function(struct script_line *line)
{
	const struct sample *sample = line->sample;
	bool enters = sample->flags & (SAMPLE_CALL | SAMPLE_TRACE_BEGIN);
	u64 address = enters ? sample->addr : sample->ip;

	if (!address || !(enters || (sample->flags & (SAMPLE_RETURN | SAMPLE_TRACE_END))))
		return;

	struct location location = place__locate(thread__place_any(sample->thread, address));

	script_line__pad(line, line->text.len, (size_t)sample->stack_depth * INDENT_WIDTH);
	if (location.symbol)
		textbuf__add(&line->text, script_style__symbol_name(line->style, &location));
	else
		script_line__add_hex(line, address);
}

static void add_call_indent(struct script_line *line)
{
	size_t start, width;

	if ((line->fields & FIELD(DSO)) && !(line->fields & (FIELD(IP) | FIELD(ADDR)))) {
		textbuf__add(&line->text, "(");
		script_line__add_dso_name(line, line->sample->place.dso);
		textbuf__add(&line->text, ")\t");
	}
	start = line->text.len;
	add_indented_function(line);
	width = line->text.len - start;
	if (width > line->call_width || (width && width + CALL_COLUMN_SLACK < line->call_width))
		line->call_width = ROUND_UP(width + INDENT_WIDTH, CALL_COLUMN_STEP);
	script_line__pad(line, start, line->call_width);
}

void script_line__add_branch_kind(struct script_line *line)
{
	if (line->fields & FIELD(FLAGS))
		add_flags(line);
	if ((line->fields & FIELD(CALLINDENT)) && event__is_branches(line->sample->event))
		add_call_indent(line);
}

void script_line__add_branch_target(struct script_line *line)
{
	const struct sample *sample = line->sample;
	struct location location = { 0 };
	struct place place = { 0 };

	if (line->fields & (FIELD(SYM) | FIELD(DSO) | FIELD(DSOFF)))
		place = thread__place_any(sample->thread, sample->addr);
	if (line->fields & FIELD(SYM))
		location = place__locate(place);
	textbuf__add(&line->text, " => ");
	script_line__add_hex(line, sample->addr);
	script_line__add_symbol(line, &location);
	script_line__add_dso(line, place);
}

static void add_code_of(struct script_line *line, const struct location *location)
{
	const struct arch *arch = location->object ? object__traits(location->object)->arch : NULL;
	size_t size = 0;
	const u8 *bytes = arch ? object__bytes(location->object, location->address, &size) : NULL;
	struct insn insn;

	if (!bytes || !size)
		return;
	/* At its run-time address, so that the targets of its text are too. */
	arch->decode(arch, bytes, size, line->sample->ip, &insn);
	if (line->fields & FIELD(INSN)) {
		textbuf__add(&line->text, " insn:");
		for (size_t i = 0; i < insn.length; i++)
			textbuf__printf(&line->text, " %02x", bytes[i]);
	}
	if (line->fields & FIELD(DISASM)) {
		textbuf__add(&line->text, "\t\t");
		arch->format(arch, bytes, &insn, &(struct insn_text_style){ 0 }, &line->text);
	}
}

void script_line__add_instruction(struct script_line *line)
{
	unsigned int length = line->sample->insn_length;
	struct location location;
	struct insn insn;

	if (!(line->fields & (FIELD(INSNLEN) | FIELD(INSN) | FIELD(DISASM))))
		return;
	location = place__locate(line->sample->place);
	if (line->fields & FIELD(INSNLEN)) {
		if (!line->sample->event->is_synthesized &&
		    object__decode(location.object, location.address, &insn))
			length = insn.length;
		textbuf__printf(&line->text, " ilen: %u", length);
	}
	if (line->fields & (FIELD(INSN) | FIELD(DISASM)))
		add_code_of(line, &location);
}
