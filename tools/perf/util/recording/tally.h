/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Summing samples before they are delivered. Most samples are plain: an address, a thread and a
 * period. Until a sideband record changes the maps, all those of one thread at one address have the
 * same place, so a long recording need not look each one up.
 *
 * This is done on the reading thread. A second one was slower: it has to fetch the bytes again.
 */
#ifndef UTIL_RECORDING_TALLY_H
#define UTIL_RECORDING_TALLY_H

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

/* To start, set the first two members and zero the rest. */
struct tally {
	const struct event_table *events;
	bool big_endian;
	struct tally_row *table; /* open-addressed, so that a sample costs one cache line */
	size_t capacity;
	void *memory;		      /* that holds the table */
	VEC(struct tally_row *) rows; /* in the order first sampled */
};

/* Free its memory. */
void tally__deinit(struct tally *tally);
/* Count the records from `start` to `end`, which are all whole and plain samples. */
void tally__add(struct tally *tally, const u8 *start, const u8 *end);
/* Drop the rows. */
void tally__clear(struct tally *tally);

/* One of its rows as a sample, but for its thread and place. */
struct sample tally__sample(const struct tally *tally, size_t index);

#endif
