// SPDX-License-Identifier: GPL-2.0-only
#include "ui/code-format.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "lib/printable.h"
#include "ui/event-text.h"
#include "ui/guess-text.h"

/* Upstream's column widths. */
#define PERCENT_WIDTH 7
#define PERIOD_WIDTH 11
#define PLAIN_MNEMONIC_WIDTH 7
#define LINE_NUMBER_WIDTH 4
#define REFERENCE_GAP "        "

/* One long mnemonic should not push every operand of a function to the right. */
#define MAX_MNEMONIC_WIDTH 10
#define RAW_BYTE_WIDTH 3

static int hex_width(u64 value)
{
	return snprintf(NULL, 0, "%" PRIx64, value);
}

struct code_format code_format__make(const struct code_view *view,
				     const struct code_options *options)
{
	u64 last = vec__last(&view->insns)->address;
	struct code_format format = {
		.view = view,
		.options = options,
		.count_width = options->show_period ? PERIOD_WIDTH : PERCENT_WIDTH,
		.address_width = hex_width(last),
		.label_width = hex_width(options->use_offset ? last - view->symbol->address : last),
	};
	u32 most_jumps = 0;

	vec__for_each(insn, &view->insns) {
		int width = insn->is_nop ? 0 : (int)strlen(insn->text.mnemonic);

		format.mnemonic_width = MAX(format.mnemonic_width, MIN(width, MAX_MNEMONIC_WIDTH));
		format.raw_width = MAX(format.raw_width, insn->length * RAW_BYTE_WIDTH);
		most_jumps = MAX(most_jumps, insn->nr_jumps_here);
	}
	format.jumps_width = snprintf(NULL, 0, "%" PRIu32, most_jumps);
	return format;
}

void code_format__add_percent_type(const struct code_format *format, struct textbuf *text)
{
	struct percent_type type = format->options->percent_type;

	textbuf__printf(text, "%s %s", type.is_global ? "global" : "local",
			type.by_hits ? "hits" : "period");
}

void code_format__add_title(const struct code_format *format, struct textbuf *text)
{
	const struct code_profile *code = format->view->code;

	events__add_summary(code->events.items, code->events.len, text);
	textbuf__add(text, ", [percent: ");
	code_format__add_percent_type(format, text);
	textbuf__add(text, "]");
}

void code_format__add_count(const struct code_format *format, const struct sample_counts *counts,
			    size_t event, struct textbuf *text)
{
	const struct code_options *options = format->options;
	struct sample_counts count = counts ? counts[event] : (struct sample_counts){ 0 };

	if (options->show_period || options->show_samples)
		textbuf__printf(text, "%*" PRIu64, format->count_width,
				options->show_period ? count.period : count.samples);
	else
		textbuf__printf(
			text, "%*.2f", format->count_width,
			code_view__percent(format->view, counts, event, options->percent_type));
}

void code_format__add_location(const struct code_format *format, const struct code_insn *insn,
			       struct textbuf *text)
{
	const struct source_line *line = &insn->location;
	const char *path = line->number ? line->path : object__path(format->view->object);
	struct arena arena __cleanup(arena__deinit) = { 0 };

	textbuf__add(text, printable(&arena, format->options->full_paths ? path : basename(path)));
	if (line->number)
		textbuf__printf(text, ":%u", line->number);
	else
		textbuf__printf(text, "[%" PRIx64 "]", insn->address);
}

bool code_format__add_type(const struct code_insn *insn, struct textbuf *text)
{
	const struct typed_access *access = insn->access;

	/* Every push, pop, call and return would say "(stack operation)". */
	if (!access || ((access->mem_flags & MEM_STACK) && access->type->is_pseudo))
		return false;
	textbuf__printf(text, "# data-type: %s", access->type->name);
	if (access->failure)
		textbuf__printf(text, " [%s]", failure__text(access->failure)->name);
	if (!access->type->is_pseudo)
		textbuf__printf(text, " +%#" PRIx64, access->offset);
	if (!access->type->is_pseudo && access->field)
		textbuf__printf(text, " (%s)", access->field);
	if (access->guess)
		textbuf__add(text, GUESS_MARK);
	return true;
}

static void add_raw(const struct code_format *format, const struct code_insn *insn,
		    struct textbuf *text)
{
	if (!format->options->show_raw)
		return;
	for (u8 i = 0; i < insn->length; i++)
		textbuf__printf(text, "%02x ", insn->bytes[i]);
	textbuf__printf(text, "%*s ", format->raw_width - insn->length * RAW_BYTE_WIDTH, "");
}

/* Pad what began at `start` to `width`, and add a space. */
static void end_column(struct textbuf *text, size_t start, int width)
{
	textbuf__printf(text, "%*s ", MAX(width - (int)(text->len - start), 0), "");
}

static void add_address(const struct code_insn *insn, struct textbuf *text)
{
	textbuf__printf(text, "0x%" PRIx64, insn->target);
	if (insn->target_name)
		textbuf__printf(text, " <%s>", insn->target_name);
}

/* What a PC-relative operand names. */
static void add_reference(const struct code_insn *insn, struct textbuf *text)
{
	if (!insn->has_target && insn->target_name) {
		textbuf__add(text, REFERENCE_GAP "# ");
		add_address(insn, text);
	}
}

void code_format__add_plain(const struct code_format *format, const struct code_insn *insn,
			    struct textbuf *text)
{
	const struct insn_text *parts = &insn->text;
	size_t start;

	add_raw(format, insn, text);
	start = text->len;
	textbuf__printf(text, "%s%s%s", parts->prefixes, *parts->prefixes ? " " : "",
			parts->mnemonic);
	if (!*parts->operands && !insn->has_target)
		return;
	end_column(text, start, PLAIN_MNEMONIC_WIDTH);
	textbuf__add(text, parts->operands);
	if (insn->has_target) {
		textbuf__add(text, *parts->operands ? ", " : "");
		add_address(insn, text);
	}
	add_reference(insn, text);
}

static u64 label_of(const struct code_format *format, u64 address)
{
	return format->options->use_offset ? address - format->view->symbol->address : address;
}

static bool has_label(const struct code_options *options, const struct code_insn *insn)
{
	return !options->use_offset || insn->nr_jumps_here ||
	       options->offset_level == OFFSETS_OF_ALL ||
	       (options->offset_level == OFFSETS_OF_CALLS && insn->arrow == ARROW_OUT);
}

void code_format__add_label(const struct code_format *format, const struct code_insn *insn,
			    struct textbuf *text)
{
	if (format->options->show_nr_jumps && insn && insn->nr_jumps_here)
		textbuf__printf(text, "%*" PRIu32 " ", format->jumps_width, insn->nr_jumps_here);
	else if (format->options->show_nr_jumps)
		textbuf__printf(text, "%*s ", format->jumps_width, "");

	if (insn && has_label(format->options, insn))
		textbuf__printf(text, "%*" PRIx64 ": ", format->label_width,
				label_of(format, insn->address));
	else
		textbuf__printf(text, "%*s  ", format->label_width, "");
}

const char *code_arrow__text(enum code_arrow arrow)
{
	static const char *const arrows[] = {
		[ARROW_NONE] = " ", [ARROW_DOWN] = "↓",	  [ARROW_UP] = "↑",
		[ARROW_OUT] = "→",  [ARROW_RETURN] = "←",
	};

	return arrows[arrow];
}

/* Put `comma` between the operands; the commas within one stay as they are. */
static void add_operands(const char *operands, const char *comma, struct textbuf *text)
{
	int depth = 0;

	for (const char *next = operands; *next; next++) {
		depth += !!strchr("([{", *next) - !!strchr(")]}", *next);
		if (depth || *next != ',') {
			textbuf__add_bytes(text, next, 1);
		} else {
			textbuf__add(text, comma);
			next += next[1] == ' ';
		}
	}
}

static void add_compact_target(const struct code_format *format, const struct code_insn *insn,
			       struct textbuf *text)
{
	if (insn->arrow == ARROW_DOWN || insn->arrow == ARROW_UP)
		textbuf__printf(text, "%" PRIx64, label_of(format, insn->target));
	else if (insn->target_name)
		textbuf__add(text, insn->target_name);
	else
		add_address(insn, text);
}

void code_format__add_compact(const struct code_format *format, const struct code_insn *insn,
			      struct textbuf *text)
{
	const struct insn_text *parts = &insn->text;
	/* As each architecture's tools have it. */
	const char *comma =
		object__traits(format->view->object)->arch->spaces_operands ? ", " : ",";
	size_t start;

	add_raw(format, insn, text);
	if (insn->is_nop && *parts->operands && !strncmp(parts->mnemonic, "nop", strlen("nop"))) {
		textbuf__add(text, "nop");
		return;
	}
	if (*parts->prefixes)
		textbuf__printf(text, "%-*s ", format->mnemonic_width, parts->prefixes);
	start = text->len;
	textbuf__add(text, parts->mnemonic);
	if (!*parts->operands && !insn->has_target)
		return;
	end_column(text, start, format->mnemonic_width);
	add_operands(parts->operands, comma, text);
	if (insn->has_target) {
		textbuf__add(text, *parts->operands ? comma : "");
		add_compact_target(format, insn, text);
	}
	add_reference(insn, text);
}

void code_format__add_source(const struct code_format *format, const struct code_source *source,
			     struct textbuf *text)
{
	if (format->options->show_line_numbers)
		textbuf__printf(text, "%-*u ", LINE_NUMBER_WIDTH, source->number);
	textbuf__add(text, source->text + strspn(source->text, " "));
}
