/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Summing samples before they are delivered. Most samples are plain: an address, a thread and a
 * period. Until a sideband record changes the maps, all those of one thread at one address have the
 * same place, so a long recording need not look each one up.
 *
 * Summing takes as long as finding the records, so in a long recording a second thread does it.
 */
#ifndef UTIL_RECORDING_TALLY_H
#define UTIL_RECORDING_TALLY_H

#include "lib/parallel.h"
#include "util/recording/event-table.h"

struct tally_key {
	u64 ip;
	u64 thread; /* its pid and tid, as one word of the record */
	u64 event_and_misc;
};

struct tally_row {
	struct tally_key key;
	u64 samples; /* 0: the row is free */
	u64 period;
	u64 first_time, last_time;
} __attribute__((aligned(64)));

struct tally_range {
	const u8 *start, *end;
};

struct tally_ranges {
	VEC(struct tally_range) all;
	size_t size; /* in bytes */
};

struct sample_tally {
	const struct event_table *events;
	bool big_endian;
	bool may_use_thread;
	bool has_samples, is_full; /* the second: it is time to deliver them */
	u64 nr_bytes;		   /* of the records that it has been given since it was empty */
	struct background_job job; /* which ends when nothing is waiting */

	pthread_mutex_t lock; /* of these */
	pthread_cond_t has_taken;
	struct tally_ranges waiting;
	bool is_busy;	  /* the job will take them */
	bool has_stopped; /* it will not, as the table is full */

	/* These are the job's while it runs. */
	struct tally_ranges in_hand;
	size_t nr_added;	 /* of those */
	struct tally_row *table; /* open-addressed, so that a sample costs one cache line */
	size_t capacity;
	void *memory;		      /* that holds the table */
	VEC(struct tally_row *) rows; /* in the order first sampled */
};

/* Start an empty one. */
void sample_tally__init(struct sample_tally *tally, const struct event_table *events,
			bool big_endian, bool may_use_thread);

/* Free its memory. */
void sample_tally__deinit(struct sample_tally *tally);

/*
 * Count the records from `start` to `end`, which are all whole and plain samples. If the bytes
 * `stay`, as a mapped file's do, that may be put off. So it is if the tally then `is_full`.
 */
void sample_tally__add(struct sample_tally *tally, const u8 *start, const u8 *end, bool stay);

/*
 * Count what has been put off, so that the rows may be read. False if that has filled the table:
 * call it again after sample_tally__clear(). The events may change only once it has given true.
 */
bool sample_tally__finish(struct sample_tally *tally);

/* After that, drop the rows. */
void sample_tally__clear(struct sample_tally *tally);

/* One of its rows as a sample, but for its thread and place. */
void sample_tally__sample(const struct sample_tally *tally, size_t index, struct sample *sample);

#endif
