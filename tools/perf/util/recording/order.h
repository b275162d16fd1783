/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Putting records in time order.
 *
 * perf empties one CPU's buffer after another, so a recording is a series of sorted runs. We queue
 * each run of samples as one item, and each sideband record as another, and merge them. Equal times
 * keep the order of the file. For ORDER_SIDEBAND a run is delivered up to the next sideband record
 * without looking at the other runs, which costs next to nothing for each sample.
 */
#ifndef UTIL_RECORDING_ORDER_H
#define UTIL_RECORDING_ORDER_H

#include "util/recording/storage.h"

struct moment {
	u64 time;
	u64 position; /* among all the bytes read */
};

static inline bool moment__is_before(struct moment a, struct moment b)
{
	return a.time < b.time || (a.time == b.time && a.position < b.position);
}

struct run {
	struct moment first;
	const u8 *next, *end; /* whole records */
	struct block *block;
};

/* A binary heap, the earliest first. A zeroed one is empty. */
struct run_queue {
	VEC(struct run) runs;
};

void run_queue__deinit(struct run_queue *queue);
void run_queue__push(struct run_queue *queue, struct run run);
void run_queue__pop(struct run_queue *queue);
/* Call after the first run's moment has moved on. */
void run_queue__settle(struct run_queue *queue);
/* The earliest moment but for the `skipped` (0 or 1) first runs, or `limit` if that is earlier. */
struct moment run_queue__earliest(const struct run_queue *queue, size_t skipped,
				  struct moment limit);

#endif
