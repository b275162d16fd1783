/* SPDX-License-Identifier: GPL-2.0-only */
/* A recording's events, and how to tell which of them a record belongs to. */
#ifndef UTIL_RECORDING_EVENT_TABLE_H
#define UTIL_RECORDING_EVENT_TABLE_H

#include "lib/hash.h"
#include "lib/vec.h"
#include "lib/arena.h"
#include "util/recording/format.h"
#include "util/recording/sample.h"

struct event_reader {
	struct event event; /* first, so that either converts to the other */
	bool is_named;	    /* by the recording, and not from its attributes */
	u16 time_offset;    /* in a sample record; 0 if it has no time */
	bool is_plain;	    /* its samples can be summed: see tally.h */
	u16 period_offset;  /* in a plain one; 0 if it has none */
	u16 fixed_size;	    /* of its sample records; 0 if they differ */
	u64 trailer_fields; /* of the sample id that ends its other records, a word each */
	/* Reused, so that what this event does not record is never written again. */
	struct sample sample;
};

struct event_table {
	VEC(struct event_reader *) events;
	size_t nr_recorded; /* not synthesized */
	struct u64map by_id;
	/* Where records name their event: from a sample's start, from another's end; 0: nowhere. */
	u16 sample_id_offset, trailing_id_offset;
	u64 usual_trailer_fields; /* for a record whose id is not known */
};

/* The reader of an event that a table made. */
static inline struct event_reader *event__reader(const struct event *event)
{
	return (struct event_reader *)event;
}

/* Free the table's indexes. The events belong to the arena that they were added with. */
void event_table__deinit(struct event_table *table);

/* Read an attribute structure of any size and byte order. */
struct perf_event_attr event_attr__read(struct cursor bytes);

/*
 * Add an event, allocated in `arena`. `ids` holds the 64-bit ids of a recorded event, and is NULL
 * for a synthesized one.
 */
struct event_reader *event_table__add(struct event_table *table, struct arena *arena,
				      const struct perf_event_attr *attr, struct cursor *ids);
/* Name the event, unless `name` is NULL or empty. The name must outlive the event. */
void event_reader__set_name(struct event_reader *reader, const char *name);
/* Make a group of `nr_members` events from `leader` on, if there are such. */
void event_table__group(struct event_table *table, u32 leader, u32 nr_members, const char *name);

/* The event that has this id, or NULL. There must be at least one event. */
static inline struct event_reader *event_table__find(const struct event_table *table, u64 id)
{
	/* The records that perf itself makes up have id 0. */
	return id ? u64map__get_pointer(&table->by_id, id) : table->events.items[0];
}

/* The event of a kernel record, or NULL. There must be at least one event. */
static __always_inline struct event_reader *event_table__owner(const struct event_table *table,
							       const struct record *record)
{
	bool is_sample = record->type == PERF_RECORD_SAMPLE;
	size_t offset = is_sample ? table->sample_id_offset : table->trailing_id_offset;

	if (!offset || offset > record->size)
		return table->events.items[0];
	return event_table__find(table,
				 record__word(record, is_sample ? offset : record->size - offset));
}

/*
 * The size and id of a sample. A loop over samples that share them need not find each one's event,
 * nor wait for one's size to know where the next is.
 */
struct sample_shape {
	size_t size;
	size_t id_offset; /* 0 if it has none */
	u64 id;
	bool big_endian;
};

/* The shape of a whole sample record. */
static __always_inline struct sample_shape event_table__shape(const struct event_table *table,
							      const struct record *sample)
{
	size_t id_offset =
		table->sample_id_offset + sizeof(u64) <= sample->size ? table->sample_id_offset : 0;

	return (struct sample_shape){ sample->size, id_offset, record__word(sample, id_offset),
				      sample->big_endian };
}

/* The word at this place in a record of that shape. */
static __always_inline u64 sample_shape__word(struct sample_shape shape, const u8 *at)
{
	struct cursor word = { at, at, at + sizeof(u64), shape.big_endian, false };

	return cursor__u64(&word);
}

/* Whether a whole sample of that shape starts at `at`. */
static __always_inline bool sample_shape__is_at(struct sample_shape shape, const u8 *at,
						const u8 *end)
{
	return (size_t)(end - at) >= shape.size &&
	       record__at(at, shape.big_endian).type == PERF_RECORD_SAMPLE &&
	       record__at(at, shape.big_endian).size == shape.size &&
	       (!shape.id_offset || sample_shape__word(shape, at + shape.id_offset) == shape.id);
}

#endif
