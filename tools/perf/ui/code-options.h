/* SPDX-License-Identifier: GPL-2.0-only */
/* How annotated code is shown: cmd/code-flags.h sets this, and the TUI's keys change it. */
#ifndef UI_CODE_OPTIONS_H
#define UI_CODE_OPTIONS_H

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
	bool keeps_mangled, short_names;
	double percent_limit;

	bool tui; /* --tui; after code_options__settle(), whether the TUI is used */
	bool stdio2;
	bool show_source, show_lines, full_paths, show_raw, show_types;
	bool intel_syntax;
	bool skip_missing;
	bool type_stat, insn_stat; /* print these before the code */
	struct percent_type percent_type;
	const char *prefix;
	unsigned int prefix_strip;

	/* Only from the annotate section of ~/.perfconfig, and from keys. */
	bool use_offset, jump_arrows, show_line_numbers, show_nr_jumps;
	enum offset_level offset_level;
};

/* "Percent", "Samples" or "Period". */
const char *code_options__count_title(const struct code_options *options);

/* A reader with these options. Free it with source_files__deinit() of its `files`. */
struct code_reader code_options__reader(const struct code_options *options);

#endif
