/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Putting records in time order.
 *
 * The kernel writes to one buffer for each CPU, and perf empties one after another. So a recording
 * is a series of runs, each sorted in itself. With S for a sample and M for a mapping, at these
 * times:
 *
 *	CPU 0          CPU 1         FINISHED_ROUND    CPU 0      CPU 1    FINISHED_ROUND
 *	S10 S30 S50    S20 M40 S60                     S55 S70    S80
 *
 * Read in file order, S50 would miss the mapping that was made at 40. So each run of samples is
 * queued as one item (S10..S50, S20, S60), each sideband record as another (M40), and the queues
 * are merged. Equal times keep the order of the file.
 *
 * How far is it safe to merge? S55 was written while perf was emptying CPU 1, so it comes a round
 * late. But a whole round later, every buffer has been emptied again. So each FINISHED_ROUND
 * releases what is no later than the latest time of the round before: the second releases up to 60.
 *
 *	ORDER_TIME        S10 S20 S30 M40 S50 S55 S60
 *	ORDER_SIDEBAND    S10 S30 S20 M40 S50 S55 S60
 *
 * ORDER_SIDEBAND delivers a run up to the next sideband record without looking at the other runs.
 * Each sample still sees the right maps, and ordering costs next to nothing for each.
 */
#ifndef UTIL_RECORDING_ORDER_H
#define UTIL_RECORDING_ORDER_H

#include "util/recording/storage.h"

/* A record's place in the order of delivery. */
struct moment {
	u64 time;
	u64 position; /* among all the bytes read */
};

/* By time, and at equal times by the order of the file. */
static inline bool moment__is_before(struct moment a, struct moment b)
{
	return a.time < b.time || (a.time == b.time && a.position < b.position);
}

/* Records that lie together in the file, in time order. */
struct run {
	struct moment first;
	const u8 *next, *end; /* whole records */
	struct block *block;
	u64 plain_until; /* if all are plain samples, the time of the last; else 0 */
};

/* A binary heap, the earliest first. A zeroed one is empty. */
struct run_queue {
	VEC(struct run) runs;
};

/* Free the queue, but not the runs' blocks. */
void run_queue__deinit(struct run_queue *queue);
/* Add a run. The earliest is always `runs.items[0]`. */
void run_queue__push(struct run_queue *queue, struct run run);
/* Remove the earliest run, which must exist. */
void run_queue__pop(struct run_queue *queue);
/* Restore the order, after the caller has moved the first run's moment on. */
void run_queue__settle(struct run_queue *queue);
/* The earliest moment but for the `skipped` (0 or 1) first runs, or `limit` if that is earlier. */
struct moment run_queue__earliest(const struct run_queue *queue, size_t skipped,
				  struct moment limit);

#endif
