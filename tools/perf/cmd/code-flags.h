/* SPDX-License-Identifier: GPL-2.0-only */
/* The flags and settings of annotated code that annotate and report share. */
#ifndef CMD_CODE_FLAGS_H
#define CMD_CODE_FLAGS_H

#include "cmd/profile.h"
#include "ui/code-options.h"

/* Set the defaults, as `config` changes them. Warns of a bad setting. */
void code_options__init(struct code_options *options, const struct config *config);

/* Add --tui, -M, --asm-raw, --source, --prefix, --prefix-strip and --percent-type. */
void code_options__add(struct code_options *options, struct option_parser *parser);

/* The long name of the first of those that was given, --tui aside; or NULL. */
const char *code_options__given(const struct option_parser *parser);

/*
 * After parsing: check the flags, and settle `options->tui` and how names are spelled. The TUI is
 * used on a capable terminal, unless the setting `tui_key` is off or one of `text_flags` (long
 * names, then NULL) was given. Returns 0, or an exit status after saying which flags do not go
 * together.
 */
int code_options__settle(struct code_options *options, const struct profile_command *command,
			 const struct perf_context *context, const struct option_parser *parser,
			 const char *tui_key, const char *const *text_flags);

#endif
