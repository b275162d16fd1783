/* SPDX-License-Identifier: GPL-2.0-only */
/* Threads and mappings, in upstream's text. */
#ifndef UI_STDIO_TASKS_H
#define UI_STDIO_TASKS_H

#include <stdio.h>

#include "lib/textbuf.h"
#include "util/view/tasks.h"

/* --tasks; and with `with_mappings`, --mmaps. The tree must have been ordered. */
void task_tree__print(const struct task_tree *tree, bool with_mappings, FILE *out);

/* Append one record as `perf script` shows it: "PERF_RECORD_COMM exec: ls:12/12". */
void task_event__describe(const struct task_event *event, struct textbuf *text);

#endif
