// SPDX-License-Identifier: GPL-2.0-only
#include "util/recording/session.h"

void aux_session__deinit(struct aux_session *aux)
{
	if (aux->decoder)
		aux->decoder->destroy(aux->state);
	aux->decoder = NULL;
	vec__deinit(&aux->buffers);
	vec__deinit(&aux->records);
}

bool time_conversion__read(struct time_conversion *clock, struct cursor body)
{
	bool has_short_counter;

	clock->shift = cursor__u64(&body) % 64;
	clock->mult = cursor__u64(&body);
	clock->zero = cursor__u64(&body);
	if (body.overrun)
		return false;
	/* The rest came with Linux 5.10. */
	clock->cycles = cursor__u64(&body);
	clock->mask = cursor__u64(&body);
	cursor__u8(&body);
	has_short_counter = cursor__u8(&body);
	if (!has_short_counter)
		clock->mask = 0;
	return true;
}

u64 time_conversion__to_time(const struct time_conversion *clock, u64 counter)
{
	if (clock->mask)
		counter = clock->cycles + ((counter - clock->cycles) & clock->mask);
	/* In two parts, as the product does not fit in 64 bits. */
	return clock->zero + (counter >> clock->shift) * clock->mult +
	       ((counter & (BIT(clock->shift) - 1)) * clock->mult >> clock->shift);
}

static const struct aux_decoder *find_decoder(const struct recording *recording, u32 type)
{
	const struct aux_decoder *const *each = recording->options->aux_decoders;

	for (; each && *each; each++) {
		if ((*each)->type == type)
			return *each;
	}
	return type == recording->aux.built_in->type ? recording->aux.built_in : NULL;
}

/* A buffer that is cut short still gives what it has. */
static struct aux_buffer read_buffer(const struct record *record, struct cursor *data)
{
	struct cursor body = record__body(record);
	struct aux_buffer buffer = { .size = cursor__u64(&body) };

	buffer.size = MIN(buffer.size, cursor__left(data));
	buffer.bytes = cursor__take(data, buffer.size);
	buffer.offset = cursor__u64(&body);
	buffer.reference = cursor__u64(&body);
	buffer.queue = cursor__u32(&body);
	buffer.tid = (s32)cursor__u32(&body);
	buffer.cpu = (s32)cursor__u32(&body);
	return buffer;
}

static void gather_record(struct recording *recording, const struct record *record,
			  struct cursor *rest)
{
	struct aux_session *aux = &recording->aux;
	struct sideband parsed;

	if (record->type == RECORD_AUXTRACE)
		vec__push(&aux->buffers, read_buffer(record, rest));
	else if (record->type == RECORD_TIME_CONV)
		recording->counts.broken_records +=
			!time_conversion__read(&aux->trace.clock, record__body(record));
	else if (record->type != PERF_RECORD_AUX && record->type != PERF_RECORD_AUX_OUTPUT_HW_ID)
		cursor__take(rest, record__payload_size(record));
	else if (sideband__parse(&parsed, &recording->events, record))
		vec__push(&aux->records, parsed);
}

/*
 * perf saves an AUX area only when it has filled, so the trace of a moment lies far behind that
 * moment's other records in the file. Read ahead to the end, and note where all of it is.
 */
static void gather_trace(struct recording *recording, const struct source *source)
{
	struct cursor rest =
		cursor__over(source->next, source__left(source), recording->facts.big_endian);
	struct aux_session *aux = &recording->aux;

	while (cursor__left(&rest) >= RECORD_HEADER_SIZE && !recording->storage.has_changed) {
		size_t damage = recording__measure_damage(recording, rest.next, rest.end);
		const u8 *start = rest.next;
		struct record record;

		if (damage)
			cursor__take(&rest, damage);
		else if (cursor__record(&rest, &record))
			gather_record(recording, &record, &rest);
		/*
		 * A skipped payload counts as read, since the kernel maps the pages around its
		 * header.
		 */
		storage__touch(&recording->storage, rest.next - start);
	}
	aux->trace.buffers = aux->buffers.items;
	aux->trace.nr_buffers = aux->buffers.len;
	aux->trace.records = aux->records.items;
	aux->trace.nr_records = aux->records.len;
}

static void warn_of_no_decoder(struct recording *recording, u32 type)
{
	static const char *const names[] = { [AUX_INTEL_PT] = "Intel PT",
					     [AUX_INTEL_BTS] = "Intel BTS",
					     [AUX_CORESIGHT] = "CoreSight" };

	recording__warn(
		recording,
		"its %s trace is not decoded, so only its ordinary samples are read. --no-itrace does the same without this warning.",
		type < ARRAY_SIZE(names) && names[type] ? names[type] : "hardware");
}

int recording__start_aux(struct recording *recording, struct source *source, struct cursor info)
{
	u32 type = cursor__u32(&info);
	const struct aux_decoder *decoder = find_decoder(recording, type);
	struct aux_session *aux = &recording->aux;
	size_t size;

	if (recording->options->skip_aux || aux->was_announced)
		return 0;
	aux->was_announced = true;
	if (!decoder) {
		warn_of_no_decoder(recording, type);
		return 0;
	}
	cursor__u32(&info);
	size = cursor__left(&info);
	aux->trace.info = cursor__over(arena__copy(&recording->arena, info.next, size), size,
				       info.big_endian);
	aux->trace.spe_letters = recording->options->spe_letters;
	aux->trace.facts = &recording->facts;
	aux->trace.options = recording->options->aux_options;
	if (source__read_all(source, &recording->storage, recording->error))
		return -1;
	gather_trace(recording, source);
	aux->state = decoder->create(recording, &aux->trace, recording->error);
	if (!aux->state)
		return -1;
	aux->decoder = decoder;
	return 0;
}

const struct event *recording__add_event(struct recording *recording, const char *name,
					 const struct perf_event_attr *attr)
{
	struct event_reader *reader =
		event_table__add(&recording->events, &recording->arena, attr, NULL);

	event_reader__set_name(reader, recording__keep_name(recording, name));
	return &reader->event;
}

const struct thread *recording__thread(struct recording *recording, s32 pid, s32 tid)
{
	return machine__thread(&recording->machine, pid, tid);
}

const struct thread *recording__thread_on_cpu(struct recording *recording, s32 cpu)
{
	return u64map__get_pointer(&recording->machine.on_cpu, cpu);
}

void recording__consumed(struct recording *recording, size_t nr_bytes)
{
	storage__touch(&recording->storage, nr_bytes);
}
