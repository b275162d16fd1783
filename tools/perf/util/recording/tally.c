// SPDX-License-Identifier: GPL-2.0-only
#include "util/recording/tally.h"

#include "util/limits.h"

#define MISC_BITS 16
/* The rows of this many samples are fetched side by side, before any is needed. */
#define BATCH 32
/* In bytes of records: when the second thread starts, and how far it may fall behind. */
#define LEAST_HANDED_OVER (4 << 20)
#define MOST_WAITING (12 << 20)
#define FIRST_CAPACITY 512 /* a quarter of it leaves room for a batch */
#define GROWTH 4
#define LEAST_ROOM_PER_ROW 4
#define PREFETCH_DISTANCE 2048

void sample_tally__init(struct sample_tally *tally, const struct event_table *events,
			bool big_endian, bool may_use_thread)
{
	*tally = (struct sample_tally){ events, big_endian, .may_use_thread = may_use_thread };
	pthread_mutex_init(&tally->lock, NULL);
	pthread_cond_init(&tally->has_taken, NULL);
}

void sample_tally__deinit(struct sample_tally *tally)
{
	background_job__wait(&tally->job);
	pthread_cond_destroy(&tally->has_taken);
	pthread_mutex_destroy(&tally->lock);
	vec__deinit(&tally->waiting.all);
	vec__deinit(&tally->in_hand.all);
	vec__deinit(&tally->rows);
	free(tally->memory);
}

void sample_tally__clear(struct sample_tally *tally)
{
	tally->has_samples = tally->is_full = false;
	tally->nr_bytes = 0;
	while (tally->rows.len)
		vec__pop(&tally->rows)->samples = 0;
}

static __always_inline size_t hash_of(struct tally_key key)
{
	return hash__add(key.ip, key.thread * (key.event_and_misc << 1 | 1));
}

/* The key's row, or the free one where it belongs. */
static __always_inline struct tally_row *probe(struct tally_row *table, size_t capacity,
					       struct tally_key key, size_t at)
{
	for (;; at++) {
		struct tally_row *row = &table[at & (capacity - 1)];

		if (!((row->key.ip ^ key.ip) | (row->key.thread ^ key.thread) |
		      (row->key.event_and_misc ^ key.event_and_misc)) ||
		    !row->samples)
			return row;
	}
}

static void grow(struct sample_tally *tally)
{
	void *old = tally->memory;
	size_t size = sizeof(*tally->table);

	tally->capacity = MAX(GROWTH * tally->capacity, FIRST_CAPACITY);
	tally->memory = xcalloc_table(tally->capacity + 1, size);
	tally->table = (void *)((char *)tally->memory + -(uintptr_t)tally->memory % size);
	vec__for_each(row, &tally->rows) {
		struct tally_row moved = **row;

		*row = probe(tally->table, tally->capacity, moved.key, hash_of(moved.key));
		**row = moved;
	}
	free(old);
}

/* Where a plain sample has its fields. */
struct layout {
	struct sample_shape shape;
	size_t time_offset, period_offset;
	u64 event, period;
};

/* The address and the thread are the two words before the time. */
static __always_inline struct tally_key key_at(const struct layout *layout, const u8 *at)
{
	const u8 *time = at + layout->time_offset;

	return (struct tally_key){ sample_shape__word(layout->shape, time - 2 * sizeof(u64)),
				   sample_shape__word(layout->shape, time - sizeof(u64)),
				   layout->event | record__at(at, layout->shape.big_endian).misc };
}

static __always_inline void add_batch(struct sample_tally *tally, const struct layout *layout,
				      const u8 *at, const size_t *hashes, size_t count)
{
	struct tally_row *table = tally->table;
	size_t capacity = tally->capacity;

	for (size_t i = 0; i < count; i++, at += layout->shape.size) {
		struct tally_key key = key_at(layout, at);
		struct tally_row *row = probe(table, capacity, key, hashes[i]);
		u64 time = sample_shape__word(layout->shape, at + layout->time_offset);

		if (__builtin_expect(!row->samples++, false)) {
			*row = (struct tally_row){ key, 1, .first_time = time };
			vec__push(&tally->rows, row);
		}
		row->period +=
			layout->period_offset ?
				sample_shape__word(layout->shape, at + layout->period_offset) :
				layout->period;
		row->first_time = MIN(row->first_time, time);
		row->last_time = MAX(row->last_time, time);
	}
}

/* Returns where the samples of this layout end, or where the table has become full. */
static __always_inline const u8 *add_all(struct sample_tally *tally, struct layout layout,
					 bool big_endian, const u8 *at, const u8 *end)
{
	size_t hashes[BATCH];

	layout.shape.big_endian = big_endian;
	for (bool has_more = true; has_more && tally->rows.len < MAX_TALLY_ROWS;) {
		const u8 *start = at;
		size_t count = 0;

		if (tally->rows.len * LEAST_ROOM_PER_ROW >= tally->capacity)
			grow(tally);
		for (; has_more && count < BATCH; count++) {
			__builtin_prefetch(at + MIN(end - at, PREFETCH_DISTANCE));
			hashes[count] = hash_of(key_at(&layout, at));
			__builtin_prefetch(&tally->table[hashes[count] & (tally->capacity - 1)]);
			at += layout.shape.size;
			has_more = sample_shape__is_at(layout.shape, at, end);
		}
		add_batch(tally, &layout, start, hashes, count);
	}
	return at;
}

/* Returns how far it has come before the table was full. */
static const u8 *add_range(struct sample_tally *tally, const u8 *at, const u8 *end)
{
	while (end - at >= RECORD_HEADER_SIZE) {
		struct record first = record__at(at, tally->big_endian);
		const struct event_reader *reader =
			first.size <= end - at ? event_table__owner(tally->events, &first) : NULL;
		struct layout layout;

		if (tally->rows.len >= MAX_TALLY_ROWS)
			return at;
		/* Only if the file has been overwritten since it was scanned, which is noticed
		 * later. */
		if (!reader || !reader->is_plain || first.size != reader->fixed_size)
			break;
		layout = (struct layout){ event_table__shape(tally->events, &first),
					  reader->time_offset, reader->period_offset,
					  (u64)reader->event.index << MISC_BITS,
					  reader->sample.period };
		/* One copy of the loop for each byte order. */
		at = tally->big_endian ? add_all(tally, layout, true, at, end) :
					 add_all(tally, layout, false, at, end);
	}
	return end;
}

/* False if none is waiting. */
static bool take_ranges(struct sample_tally *tally)
{
	struct tally_ranges done = tally->in_hand;

	done.all.len = done.size = tally->nr_added = 0;
	pthread_mutex_lock(&tally->lock);
	tally->in_hand = tally->waiting;
	tally->waiting = done;
	tally->is_busy = tally->in_hand.size;
	pthread_cond_signal(&tally->has_taken);
	pthread_mutex_unlock(&tally->lock);
	return tally->in_hand.size;
}

/* False if the table has become full. */
static bool add_ranges_in_hand(struct sample_tally *tally)
{
	for (; tally->nr_added < tally->in_hand.all.len; tally->nr_added++) {
		struct tally_range *range = &tally->in_hand.all.items[tally->nr_added];

		range->start = add_range(tally, range->start, range->end);
		if (range->start < range->end)
			return false;
	}
	return true;
}

static void add_waiting_ranges(void *context)
{
	struct sample_tally *tally = context;

	while (add_ranges_in_hand(tally)) {
		if (!take_ranges(tally))
			return;
	}
	pthread_mutex_lock(&tally->lock);
	tally->is_busy = false;
	tally->has_stopped = true;
	pthread_cond_signal(&tally->has_taken);
	pthread_mutex_unlock(&tally->lock);
}

bool sample_tally__finish(struct sample_tally *tally)
{
	background_job__wait(&tally->job);
	tally->has_stopped = false;
	add_waiting_ranges(tally);
	return !tally->has_stopped;
}

void sample_tally__add(struct sample_tally *tally, const u8 *start, const u8 *end, bool stay)
{
	bool is_put_off, starts;

	tally->nr_bytes += end - start;
	tally->has_samples = true;
	/* A tally that is delivered often is not worth a thread. */
	is_put_off = stay && tally->may_use_thread && tally->nr_bytes >= LEAST_HANDED_OVER;

	pthread_mutex_lock(&tally->lock);
	while (tally->is_busy && tally->waiting.size >= MOST_WAITING)
		pthread_cond_wait(&tally->has_taken, &tally->lock);
	vec__push(&tally->waiting.all, (struct tally_range){ start, end });
	tally->waiting.size += end - start;
	tally->is_full = tally->has_stopped;
	starts = is_put_off && !tally->is_busy && !tally->is_full &&
		 tally->waiting.size >= LEAST_HANDED_OVER;
	tally->is_busy |= starts;
	pthread_mutex_unlock(&tally->lock);

	if (starts) {
		background_job__wait(&tally->job);
		background_job__start(&tally->job, add_waiting_ranges, tally);
	} else if (!is_put_off) {
		tally->is_full = !sample_tally__finish(tally);
	}
}

void sample_tally__sample(const struct sample_tally *tally, size_t index, struct sample *sample)
{
	const struct tally_row *row = tally->rows.items[index];
	bool big_endian = tally->big_endian;
	u16 misc = row->key.event_and_misc;

	__builtin_prefetch(tally->rows.items[MIN(index + BATCH, tally->rows.len - 1)]);
	*sample = tally->events->events.items[row->key.event_and_misc >> MISC_BITS]->sample;
	sample->cpumode = misc & PERF_RECORD_MISC_CPUMODE_MASK;
	sample->exact_ip = misc & PERF_RECORD_MISC_EXACT_IP;
	sample->ip = row->key.ip;
	sample->pid = (s32)(row->key.thread >> (big_endian ? 32 : 0));
	sample->tid = (s32)(row->key.thread >> (big_endian ? 0 : 32));
	sample->period = row->period;
	sample->time = row->first_time;
	sample->nr_merged = row->samples - 1;
	sample->upcoming_ip =
		tally->rows.items[MIN(index + BATCH / 4, tally->rows.len - 1)]->key.ip;
	sample->merged_span = row->last_time - row->first_time;
}
