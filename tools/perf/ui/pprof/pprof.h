/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A profile in pprof's format (profile.proto, gzipped).
 *
 * Below the sampled function each stack has two more frames, the type and then the field, so that a
 * flame graph or `top` in any pprof tool is a data type profile. They are labels as well. Names
 * carry no offsets, so that profiles of different builds add up.
 */
#ifndef UI_PPROF_PPROF_H
#define UI_PPROF_PPROF_H

#include "util/profile/profile.h"

/* What the profile must have. */
#define PPROF_DETAILS (PROFILE_TYPES | PROFILE_OWNERS | PROFILE_COMM | PROFILE_CALL_CHAIN)

/* Fill `bytes`, which must be empty, with the whole file. The caller frees it. */
void pprof__encode(struct profile *profile, bool short_names, struct textbuf *bytes);

#endif
