/* SPDX-License-Identifier: GPL-2.0-only */
/* Tracepoints: their formats in a recording, and their samples' fields through libtraceevent. */
#ifndef UTIL_RECORDING_TRACEPOINT_H
#define UTIL_RECORDING_TRACEPOINT_H

#include "lib/arena.h"
#include "lib/cursor.h"
#include "lib/textbuf.h"
#include "util/recording/sample.h"
#include "util/recording/trace-printer.h"

/* A zeroed one is empty. */
struct tracepoints {
	struct arena arena;
	VEC(struct tracepoint *) all;
	struct trace_printer printer;
	u64 nr_damaged; /* samples whose fields were asked for, and could not be printed */
};

/* Free every tracepoint. */
void tracepoints__deinit(struct tracepoints *tracepoints);
/* Add the formats in a recording's tracing data. False if it is damaged. */
bool tracepoints__read(struct tracepoints *tracepoints, struct cursor data);
/* The tracepoint whose id is an event's attr.config, or NULL. */
struct tracepoint *tracepoints__find(const struct tracepoints *tracepoints, u64 id);

/* Its printable name: "sched:sched_switch". */
const char *tracepoint__name(const struct tracepoint *tracepoint);

/*
 * Append a tracepoint sample's fields as its format prints them; they are not made printable. If
 * either is damaged, append a mark that says so, and have recording__read() fail at its end.
 */
void sample__add_trace_text(const struct sample *sample, struct textbuf *text);

#endif
