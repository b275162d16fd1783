/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The collector's fast path. Only util/profile/collector.c includes this.
 *
 * Finding a sample's entry takes two hash tables and half a dozen cache lines. Most samples are
 * plain: an address and a period, and nothing else that matters. Those are counted in a
 * small cache, one line each, and reach their entries when they are evicted.
 */
#ifndef UTIL_PROFILE_SAMPLE_CACHE_H
#define UTIL_PROFILE_SAMPLE_CACHE_H

#include "util/profile/profile.h"
#include "util/recording/sample.h"

#define NR_CACHE_SLOTS (1 << 14)

/* All that decides the entry of a plain sample. */
struct cache_key {
	struct place place;
	const char *comm;
	u32 thread;
	u32 event_and_mode;
};

struct cache_slot {
	struct cache_key key;
	u32 entry;
	u32 samples; /* 0: it is free */
	u64 period;
	u64 first_time, last_time;
} __attribute__((aligned(64)));

/* Whether its key alone decides its entry. `details` are those of the request. */
static inline bool sample__is_plain(const struct sample *sample, unsigned int details)
{
	return !(sample->nr_callchain | sample->user_regs.abi | sample->interrupt_regs.abi |
		 sample->addr | sample->data_src | sample->weight |
		 (details & (PROFILE_CPU | PROFILE_TIME_SLICE | PROFILE_PHYSICAL_ADDRESS |
			     PROFILE_PAGE_SIZE | PROFILE_WEIGHT)));
}

/* The key of a plain sample; what `details` does not ask for is 0. */
static inline struct cache_key sample__cache_key(const struct sample *sample, unsigned int details)
{
	return (struct cache_key){
		.place = sample->place,
		.comm = details & PROFILE_COMM ? sample->thread->comm : NULL,
		.thread = details & PROFILE_THREAD ? sample->thread->index : 0,
		.event_and_mode = (sample->event->index * (PERF_RECORD_MISC_CPUMODE_MASK + 1) +
				   sample->cpumode)
					  << 1 |
				  sample->exact_ip,
	};
}

/* Whether the slot is in use, and for this key. */
static inline bool cache_slot__is_for(const struct cache_slot *slot, const struct cache_key *key)
{
	return slot->key.place.offset == key->place.offset &&
	       slot->key.place.dso == key->place.dso &&
	       slot->key.event_and_mode == key->event_and_mode && slot->key.comm == key->comm &&
	       slot->key.thread == key->thread && slot->samples;
}

/* The key's own slot, or else the less used of the two that it may take. */
static inline struct cache_slot *sample_cache__find(struct cache_slot *cache,
						    const struct cache_key *key)
{
	u64 context = (uintptr_t)key->place.dso + (uintptr_t)key->comm + ((u64)key->thread << 32) +
		      ((u64)key->event_and_mode << 48);
	u64 hash = hash__add(context, key->place.offset);
	struct cache_slot *first = &cache[hash % NR_CACHE_SLOTS];
	struct cache_slot *second = &cache[hash / NR_CACHE_SLOTS % NR_CACHE_SLOTS];

	if (cache_slot__is_for(first, key))
		return first;
	return cache_slot__is_for(second, key) || second->samples < first->samples ? second : first;
}

/* Count a sample in the slot that is for its key. */
static inline void cache_slot__count(struct cache_slot *slot, const struct sample *sample)
{
	slot->samples++;
	slot->period += sample->period;
	slot->first_time = MIN(slot->first_time, sample->time);
	slot->last_time = MAX(slot->last_time, sample->time);
}

/* Add the slot's counts to its entry. The slot must then be overwritten or dropped. */
static inline void cache_slot__flush(const struct cache_slot *slot, struct profile *profile)
{
	struct profile_entry *entry;

	if (!slot->samples)
		return;
	entry = &profile->entries.items[slot->entry];
	entry->counts.samples += slot->samples;
	entry->counts.period += slot->period;
	entry->first_time = MIN(entry->first_time, slot->first_time);
	entry->last_time = MAX(entry->last_time, slot->last_time);
}

#endif
