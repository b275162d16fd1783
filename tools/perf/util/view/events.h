/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Which events are shown together, and which come first.
 *
 * A hybrid CPU has one PMU for each kind of core, so "cycles" is recorded as twin events:
 * cpu_atom/cycles/ and cpu_core/cycles/. perf lists them in a fixed order, and the first may have
 * hardly run. Wherever one event must lead, it is the twin with the most samples.
 */
#ifndef UTIL_VIEW_EVENTS_H
#define UTIL_VIEW_EVENTS_H

#include "util/profile/profile.h"

/* "cycles/P" of "cpu_core/cycles/P"; NULL if the name has no PMU. It points into the name. */
const char *profile_event__without_pmu(const struct profile_event *event);

/* The index of the busiest of an event's twins, itself included. */
u32 profile__main_twin(const struct profile *profile, u32 event);

/* Of events that are shown side by side, the index of the one to rank by: the first, or its twin.
 */
size_t profile__leading_event(const struct profile *profile,
			      const struct profile_event *const *events, size_t count);

/* Consecutive events of a profile that are shown side by side. */
struct event_run {
	u32 first, count;
};

typedef VEC(struct event_run) event_runs;

/*
 * One run for each group or lone event, as recorded, except that a main twin goes before its other
 * twins. With `join`, events that were recorded in no group make one run. The caller frees it.
 */
event_runs profile__event_runs(const struct profile *profile, bool join);

#endif
