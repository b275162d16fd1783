/* SPDX-License-Identifier: GPL-2.0-only */
/* The text of `perf diff --vs` and `perf compare`. */
#ifndef UI_STDIO_SIDES_H
#define UI_STDIO_SIDES_H

#include "ui/stdio/table-line.h"
#include "util/view/report/sides.h"
#include "util/view/timing.h"

/* A table for each event, of at most `max_rows` unless that is 0. */
void sides_view__print(const struct sides_view *sides, const struct table_style *style,
		       u32 max_rows, FILE *out);

/* Each command's times, and the verdict. */
void timing__print(const struct timing *timing, const struct palette *palette, FILE *out);

#endif
