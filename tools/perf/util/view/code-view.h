/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * One function's annotated code, on any architecture: its instructions with their samples, source
 * lines, branches and data types. --stdio, --stdio2 and the TUI all show this one model.
 */
#ifndef UTIL_VIEW_CODE_VIEW_H
#define UTIL_VIEW_CODE_VIEW_H

#include "util/view/code-profile.h"
#include "arch/insn-text.h"

enum code_arrow {
	ARROW_NONE,
	ARROW_DOWN, /* within the function; also any jump whose target is not known */
	ARROW_UP,
	ARROW_OUT, /* a call, or a jump to another function */
	ARROW_RETURN,
};

/* A line of source, shown before the instruction that it belongs to. */
struct code_source {
	const char *text;
	unsigned int number;
};

struct code_insn {
	u64 address;
	const u8 *bytes;
	struct insn_text text;
	u8 length;
	bool is_nop;

	enum code_arrow arrow;
	bool has_target;
	/* Of a direct branch; else the address that a PC-relative operand names, or 0. */
	u64 target;
	const char *target_name; /* "puts@plt", "walk+0x18"; NULL if `target` has no symbol */
	u32 nr_jumps_here;	 /* from within the function */

	struct source_line location; /* `number` is 0 if there is none */
	struct code_source *sources;
	u32 nr_sources;

	const struct typed_access *access; /* NULL if it touches no memory, or with no types */
	struct sample_counts *counts;	   /* sampled at this address; NULL if none */
	struct sample_counts *charged;	   /* to its access, under PROFILE_TYPES; NULL if none */
};

struct code_view {
	const struct code_profile *code;
	struct object *object;
	const struct symbol *symbol;
	const char *name;
	VEC(struct code_insn) insns; /* by address; never empty */
	struct sample_counts *counts;
	bool keeps_mangled;
	bool has_skid; /* some samples are charged to another instruction than their own */
	struct strpool strings;
	struct arena arena;
};

enum code_view_part {
	CODE_VIEW_LOCATIONS = 1 << 0,
	CODE_VIEW_SOURCE = 1 << 1, /* and locations */
	CODE_VIEW_TYPES = 1 << 2,
};

/* 0 if the function's code can be read and decoded; else -1 and `error`. */
int code_view__check(struct object *object, const struct symbol *symbol, struct error *error);

/*
 * Disassemble a function, which need not have samples. `parts` is a set of enum code_view_part.
 * NULL and `error` where code_view__check() fails. `code` and `reader` must outlive the view.
 */
struct code_view *code_view__create(const struct code_profile *code, struct code_reader *reader,
				    struct object *object, const struct symbol *symbol,
				    unsigned int parts, struct error *error);
/* Free it and its text. NULL is allowed. */
void code_view__destroy(struct code_view *view);

/* The instruction that holds an address, or NULL if that is outside the function. */
struct code_insn *code_view__find(const struct code_view *view, u64 address);

struct percent_type {
	bool is_global; /* of the event's total, not of the function's */
	bool by_hits;	/* by samples, not by period */
};

/* The share of an instruction's or a line's `counts` in one event; 0 if `counts` is NULL. */
double code_view__percent(const struct code_view *view, const struct sample_counts *counts,
			  size_t event, struct percent_type type);
/* The largest of those shares over the events. */
double code_view__heat(const struct code_view *view, const struct sample_counts *counts,
		       struct percent_type type);

/* The sampled instructions of one source line, or one sampled instruction that has no line. */
struct code_hot_line {
	const struct code_insn *first;
	struct sample_counts *counts;
};

struct code_hot_lines {
	struct code_hot_line *items; /* hottest first; they live as long as the view */
	size_t len;
};

/* Sum the samples by source line. The view needs CODE_VIEW_LOCATIONS. */
struct code_hot_lines code_view__hot_lines(struct code_view *view);

#endif
