/* SPDX-License-Identifier: GPL-2.0-only */
/* A function's annotated code in upstream's --stdio and --stdio2 text. */
#ifndef UI_STDIO_CODE_H
#define UI_STDIO_CODE_H

#include <stdio.h>

#include "lib/cli/palette.h"
#include "ui/code-options.h"

/* Print the whole function, in the form that `options->stdio2` chooses. */
void code_view__print(struct code_view *view, const struct code_options *options,
		      const struct palette *palette, FILE *out);

/* For --explain: a line that names an instruction and counts its samples, and then `text`. */
void code__print_explanation(const struct profile_place *code, u64 samples, const char *text,
			     FILE *out);

#endif
