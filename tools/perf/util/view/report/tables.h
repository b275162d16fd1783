/* SPDX-License-Identifier: GPL-2.0-only */
/* Which events stand side by side in the tables of a report. */
#ifndef UTIL_VIEW_REPORT_TABLES_H
#define UTIL_VIEW_REPORT_TABLES_H

#include "util/profile/profile.h"

enum event_grouping {
	GROUPING_RECORDED, /* a table for each group */
	GROUPING_NONE,
	GROUPING_FORCED, /* likewise; but one table of all events, if there is no group */
	GROUPING_ALL,	 /* one table of all events, empty ones too */
	/* For diff: a table for each event, with a slot for each input. Rows match by name. */
	GROUPING_BY_INPUT,
};

struct table_events {
	u32 *events; /* indexes in the profile */
	u32 nr_events;
};

/* Set the first four members and zero the rest. */
struct table_plan {
	const struct profile *profile;
	enum event_grouping grouping;
	bool keep_empty_events;
	struct arena *arena;
	VEC(struct table_events) tables;
};

/* Fill in `tables`, which the caller frees; their `events` are in the arena. No event is in two. */
void table_plan__make(struct table_plan *plan);

#endif
