/* SPDX-License-Identifier: GPL-2.0-only */
/* From the data addresses of a profile to the cache lines that several threads use by turns. */
#ifndef UTIL_ADVICE_SHARED_LINES_H
#define UTIL_ADVICE_SHARED_LINES_H

#include "util/view/affinity.h"
#include "util/advice/contention.h"

struct shared_line {
	struct contention contention;
	bool is_on_one_cpu; /* all its samples are, and none shows a miss */
};

/*
 * Call `found` for each such line, which holds only during the call. `groups` has an item for each
 * type of the view; a type with none there is left out.
 */
void shared_lines__find(const struct type_view *view, const struct affinity_groups *groups,
			void (*found)(void *context, const struct shared_line *line),
			void *context);

#endif
