/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The collector's fast path. Only util/profile/collector.c includes this.
 *
 * Finding a sample's entry takes two hash tables and half a dozen cache lines. Most samples are
 * plain: an address and a period, and nothing else that matters. Those are counted in a
 * small cache, one line each, and reach their entries when they are evicted.
 */
#ifndef UTIL_PROFILE_TALLY_H
#define UTIL_PROFILE_TALLY_H

#include "util/profile/profile.h"
#include "util/recording/sample.h"

#define NR_TALLIES (1 << 14)

/* All that decides the entry of a plain sample. */
struct tally_key {
	struct place place;
	const char *comm;
	u32 thread;
	u32 event_and_mode;
};

struct tally {
	struct tally_key key;
	u32 entry;
	u32 samples; /* 0: it is free */
	u64 period;
	u64 first_time, last_time;
} __attribute__((aligned(64)));

static inline bool sample__is_plain(const struct sample *sample, unsigned int details)
{
	return !(sample->nr_callchain | sample->addr | sample->data_src | sample->weight |
		 (details & (PROFILE_CPU | PROFILE_WEIGHT)));
}

static inline struct tally_key sample__tally_key(const struct sample *sample, unsigned int details)
{
	return (struct tally_key){
		.place = sample->place,
		.comm = details & PROFILE_COMM ? sample->thread->comm : NULL,
		.thread = details & PROFILE_THREAD ? sample->thread->index : 0,
		.event_and_mode = (sample->event->index * (PERF_RECORD_MISC_CPUMODE_MASK + 1) +
				   sample->cpumode)
					  << 1 |
				  sample->exact_ip,
	};
}

static inline bool tally__is_for(const struct tally *tally, const struct tally_key *key)
{
	return tally->key.place.offset == key->place.offset &&
	       tally->key.place.dso == key->place.dso &&
	       tally->key.event_and_mode == key->event_and_mode && tally->key.comm == key->comm &&
	       tally->key.thread == key->thread && tally->samples;
}

/* The key's own tally, or else the less used of the two that it may take. */
static inline struct tally *tallies__find(struct tally *tallies, const struct tally_key *key)
{
	u64 context = (uintptr_t)key->place.dso + (uintptr_t)key->comm + ((u64)key->thread << 32) +
		      ((u64)key->event_and_mode << 48);
	u64 hash = hash__add(context, key->place.offset);
	struct tally *first = &tallies[hash % NR_TALLIES];
	struct tally *second = &tallies[hash / NR_TALLIES % NR_TALLIES];

	if (tally__is_for(first, key))
		return first;
	return tally__is_for(second, key) || second->samples < first->samples ? second : first;
}

static inline void tally__count(struct tally *tally, const struct sample *sample)
{
	tally->samples++;
	tally->period += sample->period;
	tally->first_time = MIN(tally->first_time, sample->time);
	tally->last_time = MAX(tally->last_time, sample->time);
}

static inline void tally__flush(const struct tally *tally, struct profile *profile)
{
	struct profile_entry *entry;

	if (!tally->samples)
		return;
	entry = &profile->entries.items[tally->entry];
	entry->counts.samples += tally->samples;
	entry->counts.period += tally->period;
	entry->first_time = MIN(entry->first_time, tally->first_time);
	entry->last_time = MAX(entry->last_time, tally->last_time);
}

#endif
