// SPDX-License-Identifier: GPL-2.0-only
#include "ui/event-title.h"

#include <inttypes.h>

#define UNIT_STEP 1000

static void add_rounded_count(u64 count, struct textbuf *text)
{
	const char *unit = " KMG";

	for (; count > UNIT_STEP && unit[1]; unit++)
		count /= UNIT_STEP;
	textbuf__printf(text, "%" PRIu64 "%c", count, *unit);
}

void event_title__add(const struct profile *profile, const u32 *events, u32 nr_events,
		      u64 nr_samples, struct textbuf *text)
{
	const struct profile_event *all = profile->events.items;
	const struct profile_event *leader = &all[all[events[0]].leader];
	bool is_group = nr_events > 1 && leader->group_name &&
			&all[all[events[nr_events - 1]].leader] == leader;

	textbuf__add(text, "Samples: ");
	add_rounded_count(nr_samples, text);
	textbuf__printf(text, " of event%s '",
			nr_events > 1 || all[events[0]].nr_members > 1 ? "s" : "");
	if (is_group)
		textbuf__printf(text, "%s { ", leader->group_name);
	for (u32 i = 0; i < nr_events; i++)
		textbuf__printf(text, "%s%s", i ? ", " : "", all[events[i]].name);
	textbuf__add(text, is_group ? " }'" : "'");
}
