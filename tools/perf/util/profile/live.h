/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Snapshots of a profile that is still being collected, in which older samples fade.
 *
 * The collector goes on adding entries, which moves them, so views are built from a copy. Each
 * snapshot takes the counts that have come since the last one out of the growing profile.
 */
#ifndef UTIL_PROFILE_LIVE_H
#define UTIL_PROFILE_LIVE_H

#include "util/profile/profile.h"

/* A zeroed one is ready. It serves one growing profile. */
struct fading_counts {
	VEC(struct sample_counts) by_entry; /* in fixed point, so that single samples fade too */
};

/* Frees the counts, and leaves it ready for another profile. */
void fading_counts__deinit(struct fading_counts *counts);

/*
 * A finished profile of the new samples, and of the earlier ones at 7/8 of their last weight; or
 * with `forget`, of only the new ones. It has an engine of its own, with `nr_threads`, but points
 * into `so_far`. Free it with snapshot__destroy().
 */
struct profile *fading_counts__snapshot(struct fading_counts *counts, struct profile *so_far,
					bool forget, unsigned int nr_threads);

/* NULL is allowed. It does not touch the profile that the snapshot was of, which may be gone. */
void snapshot__destroy(struct profile *snapshot);

#endif
