// SPDX-License-Identifier: GPL-2.0-only
#include "util/view/events.h"

#include <string.h>

const char *profile_event__without_pmu(const struct profile_event *event)
{
	const char *slash = strchr(event->name, '/');

	/* "arm_spe//" names only a PMU, and "mem:0x1000/8" has a length after its slash. */
	return slash && slash[1] != '/' && strchr(slash + 1, '/') ? slash + 1 : NULL;
}

u32 profile__main_twin(const struct profile *profile, u32 event)
{
	const struct profile_event *events = profile->events.items, *own = &events[event];
	const char *wanted = profile_event__without_pmu(own);
	u32 busiest = event;

	for (u32 i = 0; wanted && i < profile->events.len; i++) {
		const char *name = profile_event__without_pmu(&events[i]);
		int order = COMPARE(events[i].total.samples, events[busiest].total.samples) ?:
				    COMPARE(busiest, i);

		if (order > 0 && name && !strcmp(name, wanted) &&
		    strcmp(events[i].name, own->name) != 0)
			busiest = i;
	}
	return busiest;
}

event_runs profile__event_runs(const struct profile *profile, bool join)
{
	const struct profile_event *events = profile->events.items;
	bool *is_listed __autofree = xcalloc(profile->events.len, sizeof(*is_listed));
	event_runs runs = { 0 };

	vec__for_each(event, &profile->events)
		join &= event->nr_members <= 1;
	if (join)
		vec__push(&runs, (struct event_run){ 0, profile->events.len });
	for (u32 i = 0; !join && i < profile->events.len; i++) {
		const u32 leaders[] = { events[profile__main_twin(profile, i)].leader,
					events[i].leader };

		for (size_t each = 0; each < ARRAY_SIZE(leaders); each++) {
			if (!is_listed[leaders[each]])
				vec__push(&runs,
					  (struct event_run){ leaders[each],
							      events[leaders[each]].nr_members });
			is_listed[leaders[each]] = true;
		}
	}
	return runs;
}

size_t profile__leading_event(const struct profile *profile,
			      const struct profile_event *const *events, size_t count)
{
	u32 twin = count ? profile__main_twin(profile, events[0] - profile->events.items) : 0;

	for (size_t index = 0; index < count; index++) {
		if (events[index] == &profile->events.items[twin])
			return index;
	}
	return 0;
}
