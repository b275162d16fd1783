/* SPDX-License-Identifier: GPL-2.0-only */
/* The distribution's `perf record`, as a child that writes into a pipe. */
#ifndef CMD_RECORDER_H
#define CMD_RECORDER_H

#include <sys/types.h>

#include "cmd/context.h"

struct recorder {
	pid_t pid;
	int pipe;
	int messages; /* what it wrote to its stderr, which would spoil a live screen */
};

/*
 * Start it with `arguments` after "record -o -". It is ended with this process, even by SIGKILL.
 * Returns 0, or -1 with nothing to stop.
 */
int recorder__start(struct recorder *recorder, const struct perf_context *context,
		    const struct string_list *arguments, struct error *error);

/*
 * Wait for it to end; unless it `has_ended` by itself, end it first. Returns -1, with what it said,
 * if it has ended with a failure.
 */
int recorder__stop(struct recorder *recorder, bool has_ended, struct error *error);

#endif
