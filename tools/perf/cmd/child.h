/* SPDX-License-Identifier: GPL-2.0-only */
/* Running a user's command, or the distribution's perf, as a child that cannot outlive us. */
#ifndef CMD_CHILD_H
#define CMD_CHILD_H

#include <sys/types.h>

#include "cmd/context.h"

struct child_setup {
	int input, output, errors; /* descriptors for it; -1 is /dev/null */
	/* If set, the words start with "perf", which is the one that commands are handed over to.
	 */
	const struct perf_context *perf;
	/* It gets a session of its own, away from Ctrl-C, and when we die SIGKILL and not SIGTERM.
	 */
	bool is_detached;
};

/* Start `words`. Returns its pid, or -1. If it cannot be run, it exits with status 127. */
pid_t child__start(const struct string_list *words, const struct child_setup *setup);

/* Set the error to `what`, and then the start of what a child wrote to the file `fd`. Returns -1.
 */
int child__quote_errors(int fd, const char *what, struct error *error);

#endif
