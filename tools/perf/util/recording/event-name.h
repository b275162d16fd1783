/* SPDX-License-Identifier: GPL-2.0-only */
/* Names for events that the recording does not name: old pipes, and files that lost their end. */
#ifndef UTIL_RECORDING_EVENT_NAME_H
#define UTIL_RECORDING_EVENT_NAME_H

#include <linux/perf_event.h>

#include "lib/arena.h"

/* A name as perf would spell the event, such as "cycles:upp", allocated in `arena`. */
const char *event_attr__name(const struct perf_event_attr *attr, struct arena *arena);

#endif
