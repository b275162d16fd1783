/* SPDX-License-Identifier: GPL-2.0-only */
/* One line of progress on stderr: only on a terminal, and only once the work has taken a second. */
#ifndef LIB_CLI_PROGRESS_H
#define LIB_CLI_PROGRESS_H

#include "lib/base.h"

struct progress {
	const char *label; /* may be changed between the stages of one piece of work */
	u64 next_draw_ms;
	bool is_enabled, is_drawn;
};

/* Starts the clock, and draws nothing yet. `label` must outlive it. */
void progress__init(struct progress *progress, const char *label);
/* Erases the line. */
void progress__deinit(struct progress *progress);

/* Takes a `struct progress`, and fits a library's callback. `total` is 0 if it is not known. */
void progress__update(void *context, size_t done, size_t total);

#endif
