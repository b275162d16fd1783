/* SPDX-License-Identifier: GPL-2.0-only */
/* How annotated code is shown: the flags and settings, which the TUI's keys change too. */
#ifndef UI_CODE_OPTIONS_H
#define UI_CODE_OPTIONS_H

#include "lib/cli/options.h"
#include "util/view/code-view.h"

/* Which instructions have their offset beside them. */
enum offset_level {
	OFFSETS_OF_TARGETS = 1,
	OFFSETS_OF_CALLS, /* and of targets */
	OFFSETS_OF_ALL,
};

struct code_options {
	/* A command has these flags for its other outputs too, so it sets them. */
	bool show_samples, show_period;
	bool group, skip_empty;
	double percent_limit;

	bool tui; /* --tui; after tui__choose(), whether the TUI is used */
	bool stdio2;
	bool show_source, show_lines, full_paths, show_raw, show_types;
	bool intel_syntax;
	bool skip_missing;
	struct percent_type percent_type;
	const char *prefix;
	unsigned int prefix_strip;

	/* Only from the annotate section of ~/.perfconfig, and from keys. */
	bool use_offset, jump_arrows, show_line_numbers, show_nr_jumps;
	enum offset_level offset_level;
};

/* The defaults, as `config` changes them. */
void code_options__init(struct code_options *options, const struct config *config);

/*
 * Add --tui, -M, --asm-raw, --source, --prefix, --prefix-strip and --percent-type, which report has
 * too.
 */
void code_options__add_shared(struct code_options *options, struct option_parser *parser);
/* Add those, and --stdio2, -l, -P, --code-with-type and --skip-missing. */
void code_options__add(struct code_options *options, struct option_parser *parser);

/* After parsing. Gives 0, or an exit status after saying which flags do not go together. */
int code_options__check(const struct code_options *options);

/* The first flag given that only changes annotated code, or NULL. */
const char *code_options__given_shared(const struct option_parser *parser);
const char *code_options__given(const struct option_parser *parser);

/* How many events, from `first`, are shown side by side: its group, or with --group all. */
u32 code_options__run_length(const struct code_options *options, const struct profile *profile,
			     u32 first);

/* "Percent", "Samples" or "Period". */
const char *code_options__count_title(const struct code_options *options);

/* Free it with source_files__deinit() of its `files`. */
struct code_reader code_options__reader(const struct code_options *options);

#endif
