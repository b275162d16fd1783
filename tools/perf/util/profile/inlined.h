/* SPDX-License-Identifier: GPL-2.0-only */
/* --inline: a frame in call chains for each function that the compiler inlined. */
#ifndef UTIL_PROFILE_INLINED_H
#define UTIL_PROFILE_INLINED_H

#include "util/profile/profile.h"

/* What follows the name of such a frame. */
#define INLINED_SUFFIX " (inlined)"

enum inline_choice {
	INLINE_UNWOUND, /* as upstream: in the user's frames of `perf record --call-graph dwarf` */
	INLINE_ALL,
	INLINE_NONE,
};

struct event;

/* Whether the choice covers a frame, in user space or not, of one of this event's chains. */
bool inline_choice__covers(enum inline_choice choice, const struct event *event, bool is_user);

/*
 * Replace each entry's chain with one that has these frames too. Call it once, after collecting:
 * they are only for show, and types and owners are found from the real frames.
 */
void profile__add_inlined_frames(struct profile *profile, enum inline_choice choice,
				 bool keep_mangled);

#endif
