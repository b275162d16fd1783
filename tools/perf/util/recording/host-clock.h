/* SPDX-License-Identifier: GPL-2.0-only */
/* When a recorded event happened by this host's wall clock, to compare with the times of files. */
#ifndef UTIL_RECORDING_HOST_CLOCK_H
#define UTIL_RECORDING_HOST_CLOCK_H

#include "util/recording/facts.h"

/* Whether the recording was made on this host, under the kernel release that it runs now. */
bool host_clock__is_this_host(const struct recording_facts *facts);

/*
 * For a `time` on the samples' clock of such a recording, two moments in nanoseconds since the
 * epoch. The event was over by `*before`. It came after `*after`, unless the host has been
 * suspended or restarted since. `saved_at` is when the recording was last written, or 0.
 */
void host_clock__bounds(const struct recording_facts *facts, u64 saved_at, u64 time, u64 *after,
			u64 *before);

#endif
