/* SPDX-License-Identifier: GPL-2.0-only */
/* The title above a table of one or several events. */
#ifndef UI_EVENT_TITLE_H
#define UI_EVENT_TITLE_H

#include "util/profile/profile.h"

/*
 * Append "Samples: 2K of events 'anon group { cycles, faults }'". `events` are indexes in the
 * profile, in order; `nr_samples` is their sum.
 */
void event_title__add(const struct profile *profile, const u32 *events, u32 nr_events,
		      u64 nr_samples, struct textbuf *text);

#endif
