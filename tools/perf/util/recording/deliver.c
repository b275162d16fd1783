// SPDX-License-Identifier: GPL-2.0-only
/* From the queues to the machine, the AUX decoder and the consumer. */
#include "util/recording/session.h"
#include "util/recording/task-events.h"

static __always_inline int pass_to_consumer(struct recording *recording, struct sample *sample)
{
	struct recording_counts *counts = &recording->counts;
	struct event *event = &event__reader(sample->event)->event;
	const struct read_options *options = recording->options;

	event->nr_samples += 1 + sample->nr_merged;
	event->total_period += sample->period;
	/* Keep the earliest time. Subtracting 1 makes 0, which means "no time", the largest. */
	if (sample->time - 1 < counts->first_time - 1)
		counts->first_time = sample->time;
	counts->last_time = MAX(counts->last_time, sample->time + sample->merged_span);
	counts->samples += 1 + sample->nr_merged;
	return options->sample ? options->sample(options->context, sample) : 0;
}

static __always_inline void place_sample(struct recording *recording, struct sample *sample)
{
	struct thread *thread = machine__thread(&recording->machine, sample->pid, sample->tid);
	struct address_space *space = thread->space;

	sample->thread = thread;
	if (sample->cpumode != CPUMODE_USER) {
		sample->place = thread__place(thread, sample->cpumode, sample->ip);
		return;
	}
	if (space->before_exec.root)
		address_space__finish_exec(space);
	sample->place = map__place(maps__find(&space->maps, sample->ip), sample->ip);
}

int recording__deliver(struct recording *recording, struct sample *sample)
{
	place_sample(recording, sample);
	return pass_to_consumer(recording, sample);
}

int recording__flush_tally(struct recording *recording)
{
	for (bool is_done = !recording->tally.has_samples; !is_done;) {
		is_done = sample_tally__finish(&recording->tally);
		for (size_t i = 0; i < recording->tally.rows.len; i++) {
			struct sample sample;

			sample_tally__sample(&recording->tally, i, &sample);
			if (recording__deliver(recording, &sample))
				return -1;
		}
		sample_tally__clear(&recording->tally);
	}
	return 0;
}

/* Leader sampling: each counter that has moved gets a sample, weighted by how far. */
static int deliver_counters(struct recording *recording, const struct sample *leader)
{
	const struct sample_arrays *arrays = recording->arrays;
	struct sample sample = *leader;

	for (size_t i = 0; i < arrays->nr_counters; i++) {
		struct counter_value counter = arrays->counters[i];
		struct event_reader *owner = event_table__find(&recording->events, counter.id);
		/* An inherited counter counts for each thread apart. */
		u64 key = hash__add(hash__add(0, counter.id),
				    leader->event->attr.inherit ? leader->tid : 0);
		u64 before = ~u64map__get(&recording->counter_values, key);

		if (before == UINT64_MAX || before > counter.value)
			before = 0;
		if (!owner || counter.value == before || counter.value == UINT64_MAX)
			continue;
		u64map__set(&recording->counter_values, key, ~counter.value);
		sample.event = &owner->event;
		sample.id = counter.id;
		sample.period = counter.value - before;
		if (pass_to_consumer(recording, &sample))
			return -1;
	}
	return 0;
}

static u64 cookie_of(const struct record *record)
{
	struct cursor body = record__body(record);

	return cursor__u64(&body);
}

void recording__expect_deferred_chain(struct recording *recording, const struct record *record)
{
	struct u64map *chains = &recording->deferred_chains;

	/*
	 * A u64map cannot delete, so once most of its chains have been delivered, build it again.
	 */
	if (chains->len > 2 * recording->sideband.runs.len + RECORD_MAX_WORDS) {
		u64map__clear(chains);
		vec__for_each(run, &recording->sideband.runs) {
			struct record waiting = record__at(run->next, record->big_endian);

			if (waiting.type == RECORD_CALLCHAIN_DEFERRED &&
			    waiting.size == run->end - run->next)
				u64map__set_pointer(chains, cookie_of(&waiting), waiting.bytes);
		}
	}
	u64map__set_pointer(chains, cookie_of(record), record->bytes);
}

#define CHAIN_DELIVERED 1

/*
 * The kernel may put off walking the user's stack until the thread returns to user space. The
 * sample's chain then ends in a marker and a cookie, and a later record with that cookie has the
 * frames.
 */
static void join_deferred_chain(struct recording *recording, struct sample *sample)
{
	u64 *cookie = &recording->arrays->callchain[--sample->nr_callchain];
	u64 found = u64map__get(&recording->deferred_chains, *cookie);
	struct record record;
	struct cursor body;

	cookie[-1] = PERF_CONTEXT_USER;
	if (found <= CHAIN_DELIVERED)
		return;
	record = record__at((const u8 *)(uintptr_t)found, recording->facts.big_endian);
	if (record.type != RECORD_CALLCHAIN_DEFERRED || record.size < RECORD_HEADER_SIZE)
		return; /* the file has changed */
	body = record__body(&record);
	cursor__u64(&body);
	sample->nr_callchain += words__read(cookie, &body, cursor__u64(&body));
}

static int advance_aux(struct recording *recording, u64 time)
{
	const struct aux_session *aux = &recording->aux;

	return time && time != UINT64_MAX ?
		       aux->decoder->advance(aux->state, time, recording->error) :
		       0;
}

static bool reads_counters(const struct event *event)
{
	return event__has(event, PERF_SAMPLE_READ) && event->attr.read_format & PERF_FORMAT_ID;
}

static void complete_chain(struct recording *recording, struct sample *sample)
{
	u64 *chain = recording->arrays->callchain;

	sample->callchain = chain;
	/* Where no code can have a link register, this saves opening every sampled object. */
	if (!recording->arch || recording->arch->link_register != REG_NONE)
		sample__repair_link(sample, chain, &recording->repairer, &recording->unwinder);
	if (event__has(sample->event, PERF_SAMPLE_STACK_USER))
		sample->nr_callchain +=
			sample__unwind(sample, &recording->unwinder, recording->facts.big_endian,
				       chain + sample->nr_callchain);
	if (event__has(sample->event, PERF_SAMPLE_IP) &&
	    (sample->exact_ip || sample->event->attr.precise_ip))
		sample__repair_start(sample, chain, &recording->repairer);
}

/*
 * For a sample that needs more than its place. It is copied, since the event's own is reused, and
 * what is added here must not stay for the next.
 */
static int deliver_with_additions(struct recording *recording, struct sample sample)
{
	const struct aux_session *aux = &recording->aux;

	if (aux->decoder && advance_aux(recording, sample.time))
		return -1;
	place_sample(recording, &sample);
	if (sample.nr_callchain >= 2 &&
	    sample.callchain[sample.nr_callchain - 2] == CONTEXT_USER_DEFERRED)
		join_deferred_chain(recording, &sample);
	if (recording->options->unwind &&
	    event__has(sample.event, PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_STACK_USER))
		complete_chain(recording, &sample);
	if (aux->decoder && aux->decoder->amend &&
	    aux->decoder->amend(aux->state, &sample, recording->error))
		return -1;
	return reads_counters(sample.event) ? deliver_counters(recording, &sample) :
					      pass_to_consumer(recording, &sample);
}

static __always_inline int deliver_record(struct recording *recording, struct event_reader *reader,
					  const struct record *record)
{
	struct sample *sample = &reader->sample;

	if (recording->tally.has_samples && recording__flush_tally(recording))
		return -1;
	if (!sample__parse(reader, record, recording->arrays)) {
		recording->counts.broken_records++;
		return 0;
	}
	if (recording->aux.decoder ||
	    event__has(&reader->event,
		       PERF_SAMPLE_READ | PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_STACK_USER))
		return deliver_with_additions(recording, *sample);
	place_sample(recording, sample);
	return pass_to_consumer(recording, sample);
}

int recording__deliver_sample_record(struct recording *recording, struct event_reader *reader,
				     const struct record *record)
{
	return deliver_record(recording, reader, record);
}

static void count_losses(struct recording *recording, const struct sideband *record)
{
	struct cursor body = record->body;
	u64 first = cursor__u64(&body), second = cursor__u64(&body), third = cursor__u64(&body);

	if (record->type == PERF_RECORD_LOST) {
		recording->counts.lost_records += second;
	} else if (record->type == PERF_RECORD_LOST_SAMPLES &&
		   !(record->misc & LOST_SAMPLES_BY_FILTER)) {
		recording->counts.lost_samples += first;
		if (record->event)
			event__reader(record->event)->event.nr_lost_samples += first;
		if (!record->time)
			recording->problems.counted_lost += first;
	} else if (record->type == PERF_RECORD_AUX && third & PERF_AUX_FLAG_TRUNCATED) {
		recording->problems.truncated_aux++;
	}
}

int recording__deliver_sideband(struct recording *recording, const struct sideband *record)
{
	const struct aux_session *aux = &recording->aux;

	if (recording__flush_tally(recording))
		return -1;
	if (aux->decoder && (advance_aux(recording, record->time) ||
			     (aux->decoder->sideband &&
			      aux->decoder->sideband(aux->state, record, recording->error))))
		return -1;
	count_losses(recording, record);
	recording->counts.broken_records += !machine__apply_task(&recording->machine, record) ||
					    !machine__apply_mapping(&recording->machine, record);
	if (recording->options->task_event)
		recording__announce_task_event(recording, record);
	return 0;
}

/* A queued record was whole when it was scanned. If it no longer is, its file has changed. */
static __always_inline bool has_changed(struct recording *recording, const struct record *record,
					const struct run *run)
{
	if (record->size >= RECORD_HEADER_SIZE && record->size <= run->end - record->bytes)
		return false;
	recording->storage.has_changed = true;
	return true;
}

static int deliver_first_sideband(struct recording *recording)
{
	struct run run = recording->sideband.runs.items[0];
	struct record record = record__at(run.next, recording->facts.big_endian);
	struct sideband sideband;
	int result = 0;

	if (has_changed(recording, &record, &run) || recording__flush_tally(recording))
		return -1;
	run_queue__pop(&recording->sideband);
	if (record.type == RECORD_CALLCHAIN_DEFERRED)
		u64map__set(&recording->deferred_chains, cookie_of(&record), CHAIN_DELIVERED);
	if (run.first.time < recording->counts.last_time &&
	    (record.type == PERF_RECORD_MMAP || record.type == PERF_RECORD_MMAP2))
		recording->problems.late_records++;
	if (sideband__parse(&sideband, &recording->events, &record))
		result = recording__deliver_sideband(recording, &sideband);
	storage__touch(&recording->storage, record.size);
	storage__release(&recording->storage, run.block);
	return result;
}

/* The hot loop: deliver the first run's samples, from its first up to before `limit`. */
static int deliver_first_run(struct recording *recording, struct moment limit)
{
	struct run *run = recording->samples.runs.items;
	bool big_endian = recording->facts.big_endian;
	struct moment now = run->first;
	bool sums =
		run->plain_until && recording->options->merges_samples && !recording->aux.decoder;
	struct moment last = { run->plain_until, now.position + (run->end - run->next) };
	const u8 *at = sums && moment__is_before(last, limit) ? run->end : run->next;

	while (at < run->end) {
		struct record record = record__at(at, big_endian);
		struct event_reader *owner;

		if (has_changed(recording, &record, run))
			return -1;
		owner = event_table__owner(&recording->events, &record);
		if (owner && at != run->next) {
			now.time = record__word(&record, owner->time_offset);
			if (!moment__is_before(now, limit))
				break;
		}
		if (owner && !sums && deliver_record(recording, owner, &record))
			return -1;
		at += record.size;
		now.position += record.size;
	}
	if (sums)
		sample_tally__add(&recording->tally, run->next, at, !run->block);
	if (recording->tally.is_full && recording__flush_tally(recording))
		return -1;
	storage__touch(&recording->storage, at - run->next);
	if (at < run->end) {
		run->first = now;
		run->next = at;
		run_queue__settle(&recording->samples);
	} else {
		storage__release(&recording->storage, run->block);
		run_queue__pop(&recording->samples);
	}
	return 0;
}

/* Deliver something that is before `limit`. Gives 1, 0 if there is nothing, or -1. */
static int deliver_next(struct recording *recording, struct moment limit, bool in_time_order)
{
	struct moment sideband = run_queue__earliest(&recording->sideband, 0, limit);
	struct moment sample = run_queue__earliest(&recording->samples, 0, limit);

	if (moment__is_before(sample, sideband))
		return deliver_first_run(recording, in_time_order ? run_queue__earliest(&recording->samples, 1, sideband) : sideband) ?:
			       1;
	return moment__is_before(sideband, limit) ? deliver_first_sideband(recording) ?: 1 : 0;
}

int recording__flush(struct recording *recording, u64 time)
{
	bool in_time_order = recording->options->order == ORDER_TIME || recording->aux.decoder;
	int result;

	do
		result =
			deliver_next(recording, (struct moment){ time, UINT64_MAX }, in_time_order);
	while (result > 0);
	return result;
}

int recording__flush_half(struct recording *recording)
{
	size_t goal = (recording->samples.runs.len + recording->sideband.runs.len) / 2;

	while (recording->samples.runs.len + recording->sideband.runs.len > goal) {
		if (deliver_next(recording, (struct moment){ UINT64_MAX, UINT64_MAX }, true) < 0)
			return -1;
	}
	return 0;
}
