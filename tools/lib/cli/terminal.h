/* SPDX-License-Identifier: GPL-2.0-only */
/* Standard output: its pager, its colour, and whether all of it was written. */
#ifndef LIB_CLI_TERMINAL_H
#define LIB_CLI_TERMINAL_H

#include <stdio.h>

#include "lib/cli/options.h"
#include "lib/cli/palette.h"

enum color_mode {
	COLOR_MODE_AUTO, /* on a terminal, unless NO_COLOR is set */
	COLOR_MODE_ALWAYS,
	COLOR_MODE_NEVER,
};

struct terminal {
	bool is_interactive; /* stdout was a terminal before any pager took it */
	bool wants_pager;
	enum color_mode color_mode;
	const char *pager_command;
	FILE *pager;
	int saved_stderr; /* while the pager has it; else 0 */
};

/* Reads color.ui, $PERF_PAGER and $PAGER. Starts no pager yet. */
void terminal__init(struct terminal *terminal, const struct config *config);
/* Wait for the pager. Gives `status`, or a failure if any output could not be written. */
int terminal__deinit(struct terminal *terminal, int status);

/* Send stdout and stderr to the pager, if there is to be one. Call it just before printing. */
void terminal__start_pager(struct terminal *terminal);
/* The colours for stdout, which are all "" if it is to have none. */
const struct palette *terminal__palette(const struct terminal *terminal);

option_setter option__set_color_mode;

#define OPT_STDIO_COLOR(terminal)                                                                  \
	OPT_CALLBACK(0, "stdio-color", &(terminal)->color_mode, "mode",                            \
		     "colour in --stdio output: always (with no mode), never or auto",             \
		     option__set_color_mode, .value_is_optional = true, .value_may_follow = true)

#endif
