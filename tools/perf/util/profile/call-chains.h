/* SPDX-License-Identifier: GPL-2.0-only */
/* Samples' call chains as the engine takes them, to follow a pointer back through callers. */
#ifndef UTIL_PROFILE_CALL_CHAINS_H
#define UTIL_PROFILE_CALL_CHAINS_H

#include "lib/arena.h"
#include "lib/hash.h"
#include "util/owner/owner.h"

struct chain_frame;
struct profile;
struct sample;

/* Set `arena`, which owns the frames, and zero the rest. One serves one recording. */
struct call_chains {
	struct arena *arena;
	struct profile *profile; /* optional: one that merges several recordings */
	struct u64map frames;
	struct chain_frame *last_outermost;
};

/* The sample's callers; equal chains are one pointer. NULL if it has no chain to trust. */
const struct call_frame *call_chains__add(struct call_chains *chains, const struct sample *sample);
/* Free the table. The frames stay. */
void call_chains__deinit(struct call_chains *chains);

#endif
