/* SPDX-License-Identifier: GPL-2.0-only */
/* What the program says of itself, on stdout. */
#ifndef UI_STDIO_ABOUT_H
#define UI_STDIO_ABOUT_H

#include "lib/base.h"

struct perf_context;

/* A list of these ends at one with no name. */
struct command {
	const char *name;
	int (*run)(struct perf_context *context, int argc, char **argv);
	const char *summary;
};

/* One line; and if asked, one more for each library that is or could be built in. */
void about__print_version(bool with_build_options);
/* The commands' names on one line, for shell completion. */
void about__print_names(const struct command *commands);
/* Each command with its summary. */
void about__print_commands(const struct command *commands);

#endif
