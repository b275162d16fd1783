/* SPDX-License-Identifier: GPL-2.0-only */
/* How titles name the events that are shown side by side. */
#ifndef UI_EVENT_TEXT_H
#define UI_EVENT_TEXT_H

#include <stdio.h>

#include "util/profile/profile.h"

/* "cycles", "anon group { cycles, instructions }", or for events of no group "cycles, faults". */
void events__add_name(const struct profile_event *const *events, size_t count,
		      struct textbuf *text);

/* "Samples: 1K of event 'cycles'" */
void events__add_title(const struct profile_event *const *events, size_t count, u64 nr_samples,
		       struct textbuf *text);

/* "Samples: 1K of event 'cycles', 4000 Hz, Event count (approx.): 264500000" */
void events__add_summary(const struct profile_event *const *events, size_t count,
			 struct textbuf *text);

/* A format that takes the percentage. */
#define COMPUTED_ADDRESSES_NOTE                                                                    \
	"Data addresses are computed from registers, for %.1f%% of the samples that touch memory"

/* "The types of vmlinuz are from BTF, ...", to be freed. NULL if none are. */
char *profile__btf_note(const struct profile *profile);

/*
 * Print "# ..." lines on the objects that have only BTF, and on these events' skid correction and
 * data addresses.
 */
void events__print_notes(const struct profile *profile, u32 first_event, u32 nr_events, FILE *out);

#endif
