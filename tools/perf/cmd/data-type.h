/* SPDX-License-Identifier: GPL-2.0-only */
/* `perf annotate --data-type` as text, JSON or a page: one run of it. */
#ifndef CMD_DATA_TYPE_H
#define CMD_DATA_TYPE_H

#include "cmd/code.h"

struct type_options {
	const char *pattern; /* "" for every type; NULL without --data-type */
	const char *html;
	bool layout, advise, json;
	bool show_memory, type_stat, insn_stat;
	bool stdio;
};

/* The first flag given that asks for an output which the TUI is not, or NULL. */
const char *type_options__output_flag(const struct type_options *options);

/* Collect the profile, show it, and give the exit status. `code` has the flags that both share. */
int type_command__run(struct profile_command *command, const struct type_options *options,
		      const struct code_options *code, struct terminal *terminal);

#endif
