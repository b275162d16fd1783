/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Whether an event's samples name the instruction that made the access, or the one after it.
 *
 * An interrupt is taken when the stalled instruction retires, so on x86 nearly every imprecise
 * sample lands one instruction late. A fault reports the faulting instruction itself.
 */
#ifndef UTIL_SKID_H
#define UTIL_SKID_H

#include "util/annotate-data.h"

struct perf_event_attr;

enum skid_choice {
	SKID_CHOICE_AUTO, /* correct where the skid has been measured */
	SKID_CHOICE_ON,	  /* on any architecture, and whatever precision the event claims */
	SKID_CHOICE_OFF,
};

/* Whether the event's period is time: cpu-clock and task-clock. */
bool attr__is_clock(const struct perf_event_attr *attr);
/* Whether it is a hardware breakpoint on data. */
bool attr__is_watchpoint(const struct perf_event_attr *attr);

/*
 * How to correct a sample of this event in `object`, unless the sample is flagged as exact. `pmu`
 * is the name of the event's PMU; it and `object` may be NULL.
 */
enum sample_skid skid__of_event(const struct perf_event_attr *attr, const char *pmu,
				const struct object *object, enum skid_choice choice);

#endif
