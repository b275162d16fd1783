/* SPDX-License-Identifier: GPL-2.0-only */
/* The result of `perf compare`: the times of two commands, run in pairs. */
#ifndef UTIL_VIEW_TIMING_H
#define UTIL_VIEW_TIMING_H

#include "lib/vec.h"
#include "util/view/statistics.h"

enum {
	SIDE_OLD,
	SIDE_NEW,
	NR_SIDES
};

struct timed_command {
	const char *text;    /* printable */
	VEC(double) seconds; /* of the clock on the wall, by pair */
	struct moments wall, user, system;
};

struct timing {
	struct timed_command sides[NR_SIDES];
	struct time_ratio ratio;
};

#endif
