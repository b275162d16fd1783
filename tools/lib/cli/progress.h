/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * One line of progress on stderr: only on a terminal, and only once the work has taken a second. A
 * thread of its own draws it, so it also shows through a step that cannot say how far it is.
 */
#ifndef LIB_CLI_PROGRESS_H
#define LIB_CLI_PROGRESS_H

#include <pthread.h>

#include "lib/base.h"

struct progress {
	bool is_running;	   /* its thread */
	const char *_Atomic label; /* may be changed between the stages of one piece of work */
	_Atomic size_t done, total;
	pthread_t thread;
	pthread_mutex_t unfinished; /* held until the work ends */
};

/*
 * Starts the clock, unless `label` is NULL. Until it is ended the caller must not move it, free the
 * label or write to the terminal.
 */
void progress__init(struct progress *progress, const char *label);
/* Erases the line. It may be called again. */
void progress__deinit(struct progress *progress);

/*
 * Takes a `struct progress`, and fits a library's callback. `total` is 0 if it is not known. From
 * any thread.
 */
void progress__update(void *context, size_t done, size_t total);

#endif
