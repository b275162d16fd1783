// SPDX-License-Identifier: GPL-2.0-only
#include "util/view/report/tables.h"

#include <string.h>

static bool is_shown(const struct table_plan *plan, const struct profile_event *event)
{
	return event->unfiltered.samples || plan->grouping == GROUPING_ALL ||
	       plan->keep_empty_events;
}

static void add_table(struct table_plan *plan, u32 first_event, u32 nr_events)
{
	struct table_events table = { arena__array(plan->arena, u32, nr_events), 0 };

	for (u32 id = first_event; id < first_event + nr_events; id++) {
		if (is_shown(plan, &plan->profile->events.items[id]))
			table.events[table.nr_events++] = id;
	}
	if (table.nr_events)
		vec__push(&plan->tables, table);
}

static bool has_groups(const struct profile *profile)
{
	vec__for_each(event, &profile->events) {
		if (event->nr_members > 1)
			return true;
	}
	return false;
}

/* "cycles:u" and "cycles:P" count the same thing; "sched:sched_switch" has no modifiers. */
static size_t length_without_modifiers(const char *name)
{
	const char *colon = strrchr(name, ':');

	return colon && !colon[1 + strspn(colon + 1, "ukhpPGHSDIWeRb")] ? (size_t)(colon - name) :
									  strlen(name);
}

static bool is_similar(const char *a, const char *b)
{
	size_t length = length_without_modifiers(a);

	return length == length_without_modifiers(b) && !strncmp(a, b, length);
}

/* An input's event that is like `wanted` and not yet taken, or HASH_INDEX_NONE. */
static u32 find_counterpart(const struct profile *profile, const struct profile_event *wanted,
			    u32 input, const bool *is_taken)
{
	u32 found = HASH_INDEX_NONE;

	for (u32 id = 0; id < profile->events.len; id++) {
		const struct profile_event *event = &profile->events.items[id];

		if (event->input != input || is_taken[id])
			continue;
		if (!strcmp(event->name, wanted->name))
			return id;
		if (found == HASH_INDEX_NONE && is_similar(event->name, wanted->name))
			found = id;
	}
	return found;
}

/* Only events that every input has can be compared. */
static void add_tables_by_input(struct table_plan *plan)
{
	const struct profile *profile = plan->profile;
	bool *is_taken __autofree = xcalloc(profile->events.len, sizeof(*is_taken));

	for (u32 id = 0; id < profile->events.len && !profile->events.items[id].input; id++) {
		struct table_events table = { arena__array(plan->arena, u32, profile->inputs.len),
					      0 };
		bool has_samples = false;

		while (table.nr_events < profile->inputs.len) {
			u32 match = find_counterpart(profile, &profile->events.items[id],
						     table.nr_events, is_taken);

			if (match == HASH_INDEX_NONE)
				break;
			is_taken[match] = true;
			has_samples |= profile->events.items[match].total.samples != 0;
			table.events[table.nr_events++] = match;
		}
		if (has_samples && table.nr_events == profile->inputs.len)
			vec__push(&plan->tables, table);
	}
}

void table_plan__make(struct table_plan *plan)
{
	const struct profile *profile = plan->profile;
	enum event_grouping grouping = plan->grouping;

	if (grouping == GROUPING_BY_INPUT) {
		add_tables_by_input(plan);
	} else if (grouping == GROUPING_ALL ||
		   (grouping == GROUPING_FORCED && !has_groups(profile))) {
		add_table(plan, 0, profile->events.len);
	} else {
		for (u32 id = 0, count; id < profile->events.len; id += count) {
			count = grouping == GROUPING_NONE ? 1 :
							    profile->events.items[id].nr_members;
			add_table(plan, id, count);
		}
	}
}
