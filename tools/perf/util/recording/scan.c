// SPDX-License-Identifier: GPL-2.0-only
/* From sources to records: finding each one, stepping over damage, and queueing it for its turn. */
#include "util/recording/session.h"

#define PROGRESS_STEP (8 << 20)
#define PREFETCH_DISTANCE 2048

static bool is_timed(u64 time)
{
	return time && time != UINT64_MAX;
}

static void count_record(struct recording *recording, u32 type)
{
	recording->counts.total_records++;
	if (record_type__is_known(type))
		recording->counts.records[type]++;
	else
		recording->counts.unknown_records++;
}

static void step(struct recording *recording, struct source *source, size_t size)
{
	source__skip(source, size);
	recording->position += size;
	storage__touch(&recording->storage, size);
}

static void skip_damage(struct recording *recording, struct source *source, size_t size)
{
	if (!source->damaged_bytes)
		source->first_damage = source->offset;
	source->damaged_bytes += size;
	step(recording, source, size);
}

static int queue_run(struct recording *recording, struct run_queue *queue, struct source *source,
		     u64 time, size_t size, u64 plain_until)
{
	block__hold(source->block);
	run_queue__push(queue, (struct run){ { time, recording->position },
					     source->next,
					     source->next + size,
					     source->block,
					     plain_until });
	step(recording, source, size);
	return queue->runs.len < MAX_RUNS ? 0 : recording__flush_half(recording);
}

/* The time of a sample that can join a run, or 0. Its bytes are all at hand. */
static __always_inline u64 time_in_run(const struct event_reader *owner,
				       const struct record *record)
{
	if (!owner || !owner->time_offset || !owner->trailer_fields ||
	    (owner->fixed_size && record->size != owner->fixed_size))
		return 0;
	return record__word(record, owner->time_offset);
}

/* The hot loop: queue the samples from here on that are in time order. */
static int scan_run(struct recording *recording, struct source *source, u64 first_time)
{
	const u8 *at = source->next, *end = at + MIN(source__left(source), BLOCK_SIZE);
	const u8 *mapped_end = at + source__left(source);
	bool big_endian = recording->facts.big_endian;
	u64 count = 0, time = first_time;
	bool is_plain = true;

	while (end - at >= RECORD_HEADER_SIZE) {
		struct record record = record__at(at, big_endian);
		const struct event_reader *owner;
		struct sample_shape shape;
		size_t time_offset;
		u64 next_time;

		if (record.type != PERF_RECORD_SAMPLE || record.size > end - at)
			break;
		owner = event_table__owner(&recording->events, &record);
		next_time = time_in_run(owner, &record);
		if (next_time < time || next_time == UINT64_MAX)
			break;
		shape = event_table__shape(&recording->events, &record);
		time_offset = owner->time_offset;
		is_plain &= owner->is_plain;
		do {
			/* Hardware does not prefetch past a page, nor records of many sizes. */
			__builtin_prefetch(at + MIN(mapped_end - at, PREFETCH_DISTANCE));
			time = next_time;
			at += shape.size;
			count++;
			next_time = sample_shape__is_at(shape, at, end) ?
					    sample_shape__word(shape, at + time_offset) :
					    0;
		} while (next_time >= time && next_time != UINT64_MAX);
	}
	recording->counts.total_records += count;
	recording->counts.records[PERF_RECORD_SAMPLE] += count;
	recording->latest_time = MAX(recording->latest_time, time);
	return queue_run(recording, &recording->samples, source, first_time, at - source->next,
			 is_plain ? time : 0);
}

static int scan_sample(struct recording *recording, struct source *source,
		       const struct record *record)
{
	struct event_reader *owner = event_table__owner(&recording->events, record);
	u64 time = time_in_run(owner, record);

	if (is_timed(time))
		return scan_run(recording, source, time);
	count_record(recording, record->type);
	step(recording, source, record->size);
	if (owner)
		return recording__deliver_sample_record(recording, owner, record);
	recording->problems.orphan_samples++;
	return 0;
}

/* Context switches can outnumber samples, and only an AUX decoder has a use for them. */
static bool is_wanted(const struct recording *recording, u32 type)
{
	return recording->aux.decoder ||
	       (type != PERF_RECORD_SWITCH && type != PERF_RECORD_SWITCH_CPU_WIDE &&
		type != PERF_RECORD_THROTTLE && type != PERF_RECORD_UNTHROTTLE);
}

static int scan_sideband(struct recording *recording, struct source *source,
			 const struct record *record)
{
	struct sideband sideband;
	bool parsed = sideband__parse(&sideband, &recording->events, record);

	recording->counts.broken_records += !parsed;
	if (!parsed || !is_wanted(recording, record->type)) {
		step(recording, source, record->size);
		return 0;
	}
	if (!is_timed(sideband.time)) {
		step(recording, source, record->size);
		return recording__deliver_sideband(recording, &sideband);
	}
	if (record->type == RECORD_CALLCHAIN_DEFERRED)
		recording__expect_deferred_chain(recording, record);
	recording->latest_time = MAX(recording->latest_time, sideband.time);
	return queue_run(recording, &recording->sideband, source, sideband.time, record->size, 0);
}

/* Step over a payload, reading on if it comes from a pipe. `copy`, if any, receives it. */
static int pass_payload(struct recording *recording, struct source *source, u64 size, u8 *copy)
{
	while (size) {
		size_t piece = MIN(size, source__left(source));
		int more;

		if (copy)
			copy = mempcpy(copy, source->next, piece);
		source__skip(source, piece);
		recording->position += piece;
		size -= piece;
		more = size ? source__read_more(source, &recording->storage, recording->error) : 1;
		if (more <= 0) {
			source->missing_bytes = source->missing_bytes ?: size;
			return more;
		}
	}
	return 0;
}

static int scan_tool_record(struct recording *recording, struct source *source,
			    const struct record *record)
{
	u64 size = record__payload_size(record);
	u8 *payload __autofree = NULL;

	step(recording, source, record->size);
	if (record->type == RECORD_TRACING_DATA && size <= MAX_TRACING_DATA)
		payload = xcalloc(size + 1, 1);
	if (pass_payload(recording, source, size, payload))
		return -1;
	return recording__apply_tool_record(recording, source, record,
					    cursor__over(payload, size, record->big_endian));
}

static int scan_records(struct recording *recording, struct source *source, bool is_unpacked);

static bool is_compressed(u32 type)
{
	return type == RECORD_COMPRESSED || type == RECORD_COMPRESSED2;
}

static int scan_compressed(struct recording *recording, struct source *source,
			   const struct record *record)
{
	struct cursor body = record__body(record);
	u64 size = record->type == RECORD_COMPRESSED2 ? cursor__u64(&body) : UINT64_MAX;
	ZSTD_inBuffer packed = { body.next, MIN(size, cursor__left(&body)), 0 };
	int more = 1;

	while (more && !source->is_abandoned) {
		more = source__unpack(source, &recording->storage, &packed, recording->error);
		if (more < 0 || scan_records(recording, source->unpacked, true))
			return -1;
		/*
		 * Give up on much damage: a few compressed bytes can unpack to minutes of
		 * searching.
		 */
		source->is_abandoned |= source->unpacked->damaged_bytes > STORAGE_WINDOW;
	}
	return 0;
}

static int scan_record(struct recording *recording, struct source *source,
		       const struct record *record, bool is_unpacked)
{
	u32 type = record->type;

	if (type == PERF_RECORD_SAMPLE)
		return scan_sample(recording, source, record);
	count_record(recording, type);
	if (!record_type__is_known(type) ||
	    (is_unpacked && type > RECORD_FIRST_OF_TOOL && type != RECORD_FINISHED_ROUND)) {
		step(recording, source, record->size);
		return 0;
	}
	if (type < RECORD_FIRST_OF_TOOL)
		return scan_sideband(recording, source, record);
	if (!is_compressed(type))
		return scan_tool_record(recording, source, record);
	step(recording, source, record->size);
	return scan_compressed(recording, source, record);
}

static void report_progress(const struct recording *recording)
{
	size_t done = 0, total = 0;

	vec__for_each(source, &recording->sources) {
		done += source->offset;
		total += source->pipe < 0 ? source->offset + source__left(source) : 0;
	}
	recording->options->progress(recording->options->context, done, total);
}

/* Take every whole record that is at hand. */
static int scan_records(struct recording *recording, struct source *source, bool is_unpacked)
{
	while (source__left(source) >= RECORD_HEADER_SIZE) {
		struct record record = record__at(source->next, recording->facts.big_endian);
		bool is_whole = record.size <= source__left(source);
		u64 was_at = recording->position;
		size_t damage;

		if (recording->storage.has_changed)
			return -1;
		if (!is_whole && (is_unpacked || source->pipe >= 0))
			break;
		damage = recording__measure_damage(recording, source->next, source->end);
		if (damage)
			skip_damage(recording, source, damage);
		else if (!is_whole)
			break;
		else if (scan_record(recording, source, &record, is_unpacked))
			return -1;
		if (recording->options->progress &&
		    was_at / PROGRESS_STEP != recording->position / PROGRESS_STEP)
			report_progress(recording);
	}
	return 0;
}

/* A compressed record that is cut short may still hold whole blocks of samples. */
static int scan_partial_record(struct recording *recording, struct source *source)
{
	struct record record;

	if (source__left(source) < RECORD_HEADER_SIZE)
		return 0;
	record = record__at(source->next, recording->facts.big_endian);
	record.size = source__left(source);
	return is_compressed(record.type) ? scan_compressed(recording, source, &record) : 0;
}

int recording__scan(struct recording *recording, struct source *source)
{
	for (;;) {
		if (scan_records(recording, source, false))
			return -1;
		if (source->pipe < 0)
			return scan_partial_record(recording, source);
		if (recording->options->wait &&
		    recording->options->wait(recording->options->context, source->pipe))
			return -1;
		if (source__read_more(source, &recording->storage, recording->error) < 0)
			return -1;
	}
}

static bool belongs_in_preamble(u32 type)
{
	return type >= RECORD_FIRST_OF_TOOL && type != RECORD_FINISHED_ROUND &&
	       type != RECORD_FINISHED_INIT && type != RECORD_AUXTRACE_INFO &&
	       type != RECORD_AUXTRACE && !is_compressed(type);
}

int recording__scan_preamble(struct recording *recording, struct source *source)
{
	struct storage *storage = &recording->storage;
	int got;

	while ((got = source__need(source, storage, RECORD_HEADER_SIZE, recording->error)) > 0) {
		struct record record = record__at(source->next, recording->facts.big_endian);

		if (record.size < RECORD_HEADER_SIZE || !belongs_in_preamble(record.type))
			break;
		got = source__need(source, storage, record.size, recording->error);
		if (got <= 0)
			break;
		record.bytes = source->next;
		if (scan_record(recording, source, &record, false))
			return -1;
	}
	return got < 0 ? -1 : 0;
}
