// SPDX-License-Identifier: GPL-2.0-only
#include "util/recording/host-clock.h"

#include <string.h>
#include <sys/utsname.h>

#include "util/object/object.h"

#define SECOND 1000000000ULL
/*
 * perf's own clock cannot be read from user space. It starts at boot and runs off the same counter
 * as the monotonic clocks, so we allow it a second, and one part in this many, of difference.
 */
#define DRIFT 100000

bool host_clock__is_this_host(const struct recording_facts *facts)
{
	struct utsname here;

	return facts->hostname && facts->kernel_release && !uname(&here) &&
	       !strcmp(facts->hostname, here.nodename) &&
	       !strcmp(facts->kernel_release, here.release);
}

static u64 read_clock(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return timespec__nanoseconds(now);
}

/*
 * Counting from this boot is never too early. A recording from an earlier boot is older than all of
 * this one, and time spent suspended only moves the result later.
 */
void host_clock__bounds(const struct recording_facts *facts, u64 saved_at, u64 time, u64 *after,
			u64 *before)
{
	u64 raw = read_clock(CLOCK_MONOTONIC_RAW), adjusted = read_clock(CLOCK_MONOTONIC);
	u64 margin = SECOND + time / DRIFT;

	*before = read_clock(CLOCK_REALTIME) - MIN(raw, adjusted) + time + margin;
	/* With `perf record -k`, the header ties the two clocks. */
	if (facts->reference_wall_time)
		*before = facts->reference_wall_time + (time - facts->reference_time) + margin;
	/* The recording was written after its last sample, which may give an earlier bound. */
	if (saved_at && facts->last_sample_time > time)
		*before = MIN(*before, saved_at - (facts->last_sample_time - time));
	*after = *before - 2 * margin;
}
