/* SPDX-License-Identifier: GPL-2.0-only */
/* Tracepoint names and fields, through libtraceevent. */
#ifndef UTIL_RECORDING_TRACEPOINT_H
#define UTIL_RECORDING_TRACEPOINT_H

#include "lib/cursor.h"
#include "lib/textbuf.h"
#include "util/recording/sample.h"

struct tep_handle;

/* Add the formats in a recording's tracing data to `*formats`, made if NULL. False if damaged. */
bool tracepoints__read(struct tep_handle **formats, struct cursor data);
/* These two accept NULL. */
void tracepoints__destroy(struct tep_handle *formats);
struct tep_event *tracepoints__find(struct tep_handle *formats, u64 id);

/* "sched:sched_switch", to be freed. */
char *tracepoint__name(const struct tep_event *tracepoint);

/* Append a tracepoint sample's fields as its format prints them. They are not made printable. */
void sample__add_trace_text(const struct sample *sample, struct textbuf *text);

#endif
