// SPDX-License-Identifier: GPL-2.0-only
#include "util/recording/spe.h"

#include <inttypes.h>
#include <string.h>

#include "lib/hash.h"
#include "util/recording/format.h"
#include "util/recording/order.h"
#include "util/recording/spe-packet.h"

/* AUXTRACE_INFO had two words until Linux 6.13, which added a block for each CPU. */
#define OLD_INFO_SIZE (2 * sizeof(u64))

/* The events that letters of --itrace ask for. A load or store is a sample of each that it fits. */
static const struct {
	char letter;
	const char *name;
	u64 bits; /* that its events packet must have */
} access_events[] = {
	{ 'f', "l1d-miss", SPE_L1_REFILL },	     { 'f', "l1d-access", SPE_L1_ACCESS },
	{ 'm', "llc-miss", SPE_LLC_MISS },	     { 'm', "llc-access", SPE_LLC_ACCESS },
	{ 't', "tlb-miss", SPE_TLB_WALK },	     { 't', "tlb-access", SPE_TLB_ACCESS },
	{ 'a', "remote-access", SPE_REMOTE_ACCESS }, { 'M', "memory", 0 },
};

/* One AUX area: a CPU's, or a thread's. */
struct spe_queue {
	VEC(const struct aux_buffer *) buffers;
	size_t nr_opened;
	struct cursor bytes;
	struct spe_operation next;
	bool has_next;
	bool is_timed;
	u64 time; /* of `next` */
	s32 cpu, tid;
	struct spe_queue *next_of_thread; /* among the untimed ones */
};

struct spe {
	struct recording *recording;
	struct time_conversion clock;
	VEC(struct spe_queue) queues;
	struct run_queue by_time; /* the timed queues; each position is a queue's index */
	struct u64map untimed;	  /* from a thread to the first of its other queues */
	struct u64map midr_of_cpu;
	u64 usual_midr;
	const struct event *events[NR_SPE_CLASSES];
	bool only_memory; /* then the samples are of `chosen`, and not of `events` */
	const struct event *chosen[ARRAY_SIZE(access_events)];
	u64 nr_bad_records;
};

static void read_midrs(struct spe *spe, struct cursor info, const char *cpu_id)
{
	u64 header_words, nr_cpus;

	spe->usual_midr = cpu_id ? strtoull(cpu_id, NULL, 16) : 0;
	if (cursor__left(&info) <= OLD_INFO_SIZE)
		return;
	cursor__u64(&info); /* the version */
	header_words = cursor__u64(&info);
	cursor__u64(&info); /* the PMU's type */
	nr_cpus = cursor__u64(&info);
	cursor__seek(&info, header_words * sizeof(u64));
	for (; nr_cpus && !info.overrun; nr_cpus--) {
		__maybe_unused u64 magic = cursor__u64(&info);
		u64 cpu = cursor__u64(&info);
		struct cursor words = cursor__slice_array(&info, cursor__u64(&info), sizeof(u64));
		u64 midr = cursor__u64(&words);

		if (midr)
			u64map__set(&spe->midr_of_cpu, cpu, midr);
		spe->usual_midr = spe->usual_midr ?: midr;
	}
}

static void read_next(struct spe *spe, struct spe_queue *queue)
{
	for (;;) {
		size_t left = cursor__left(&queue->bytes);
		enum spe_status status = spe_operation__read(&queue->next, &queue->bytes);
		const struct aux_buffer *buffer;

		recording__consumed(spe->recording, left - cursor__left(&queue->bytes));
		queue->has_next = status == SPE_OPERATION;
		if (queue->has_next && queue->next.timestamp && spe->clock.mult)
			queue->time = time_conversion__to_time(&spe->clock, queue->next.timestamp);
		spe->nr_bad_records += status == SPE_BAD_RECORD;
		if (status == SPE_BAD_RECORD ||
		    (queue->has_next && spe->only_memory && queue->next.class != SPE_MEMORY))
			continue;
		if (queue->has_next || queue->nr_opened == queue->buffers.len)
			return;
		buffer = queue->buffers.items[queue->nr_opened++];
		queue->bytes = cursor__over(buffer->bytes, buffer->size, false);
	}
}

static void make_queues(struct spe *spe, const struct aux_trace *trace)
{
	struct u64map by_number __cleanup(u64map__deinit) = { 0 };

	for (size_t i = 0; i < trace->nr_buffers; i++) {
		const struct aux_buffer *buffer = &trace->buffers[i];

		if (!u64map__get(&by_number, buffer->queue)) {
			vec__push(&spe->queues,
				  (struct spe_queue){ .cpu = buffer->cpu, .tid = buffer->tid });
			u64map__set(&by_number, buffer->queue, spe->queues.len);
		}
		vec__push(&spe->queues.items[u64map__get(&by_number, buffer->queue) - 1].buffers,
			  buffer);
	}
	vec__for_each(queue, &spe->queues) {
		read_next(spe, queue);
		queue->is_timed = queue->has_next && queue->time;
		if (queue->is_timed)
			run_queue__push(&spe->by_time,
					(struct run){ .first = { queue->time,
								 queue - spe->queues.items } });
	}
	for (size_t i = spe->queues.len; i--;) {
		struct spe_queue *queue = &spe->queues.items[i];

		if (queue->is_timed)
			continue;
		queue->next_of_thread = u64map__get_pointer(&spe->untimed, (u32)queue->tid);
		u64map__set_pointer(&spe->untimed, (u32)queue->tid, queue);
	}
}

static const struct event *add_event(struct spe *spe, const char *name)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_HARDWARE,
		.size = sizeof(attr),
		.sample_period = 1,
		.precise_ip = 3,
		.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_PERIOD |
			       PERF_SAMPLE_ADDR | PERF_SAMPLE_WEIGHT | PERF_SAMPLE_DATA_SRC,
	};

	if (spe->by_time.runs.capacity)
		attr.sample_type |= PERF_SAMPLE_TIME;
	if (spe->queues.len && spe->queues.items[0].cpu >= 0)
		attr.sample_type |= PERF_SAMPLE_CPU;
	return recording__add_event(spe->recording, name, &attr);
}

static const struct event *event_of(struct spe *spe, enum spe_class class)
{
	static const char *const names[] = {
		[SPE_OTHER] = "other", [SPE_MEMORY] = "memory", [SPE_BRANCH] = "branch"
	};

	if (!spe->events[class])
		spe->events[class] = add_event(spe, names[class]);
	return spe->events[class];
}

static void *create(struct recording *recording, const struct aux_trace *trace,
		    __maybe_unused struct error *error)
{
	struct spe *spe = xcalloc(1, sizeof(*spe));
	const char *letters = trace->spe_letters ?: "";

	spe->recording = recording;
	spe->clock = trace->clock;
	spe->only_memory = *letters;
	read_midrs(spe, trace->info, trace->facts->cpu_id);
	make_queues(spe, trace);
	for (size_t i = 0; i < ARRAY_SIZE(access_events); i++) {
		if (strchr(letters, access_events[i].letter))
			spe->chosen[i] = add_event(spe, access_events[i].name);
	}
	if (!spe->only_memory)
		event_of(spe, SPE_MEMORY);
	return spe;
}

static void destroy(void *state)
{
	struct spe *spe = state;

	vec__for_each(queue, &spe->queues)
		vec__deinit(&queue->buffers);
	vec__deinit(&spe->queues);
	run_queue__deinit(&spe->by_time);
	u64map__deinit(&spe->untimed);
	u64map__deinit(&spe->midr_of_cpu);
	free(spe);
}

static const struct thread *thread_of_next(const struct spe *spe, const struct spe_queue *queue)
{
	if (queue->next.has_context)
		return recording__thread(spe->recording, -1, (s32)queue->next.context);
	return recording__thread_on_cpu(spe->recording, queue->cpu) ?:
		       recording__thread(spe->recording, -1, queue->tid);
}

static int deliver_to_chosen(struct spe *spe, const struct sample *sample, u64 bits)
{
	for (size_t i = 0; i < ARRAY_SIZE(access_events); i++) {
		struct sample copy;

		if (!spe->chosen[i] || access_events[i].bits & ~bits)
			continue;
		copy = *sample;
		copy.event = spe->chosen[i];
		if (recording__deliver(spe->recording, &copy))
			return -1;
	}
	return 0;
}

static int deliver_next(struct spe *spe, struct spe_queue *queue)
{
	const struct spe_operation *operation = &queue->next;
	const struct thread *thread = thread_of_next(spe, queue);
	u64 bits = operation->events;
	struct sample sample = {
		.event = spe->only_memory ? NULL : event_of(spe, operation->class),
		.ip = operation->pc,
		.time = queue->time,
		.period = 1,
		.addr = operation->address,
		.phys_addr = operation->physical_address,
		.pid = thread->pid,
		.tid = thread->tid,
		.cpu = queue->cpu,
		.cpumode = operation->in_kernel ? CPUMODE_KERNEL : CPUMODE_USER,
		.exact_ip = true,
		.weight = operation->latency,
		.instruction_latency = operation->latency,
		.weight3 = operation->issue_latency,
		.branch_hw_index = UINT64_MAX,
		.insn_length = sizeof(u32),
	};

	if (operation->class == SPE_MEMORY)
		sample.data_src = spe_operation__data_source(
			operation, u64map__get(&spe->midr_of_cpu, queue->cpu) ?: spe->usual_midr);
	else if (operation->class == SPE_BRANCH)
		sample.flags = SAMPLE_BRANCH |
			       (operation->is_conditional ? SAMPLE_CONDITIONAL : 0) |
			       (operation->is_call ? SAMPLE_CALL : 0) |
			       (operation->is_return ? SAMPLE_RETURN : 0);
	read_next(spe, queue);
	return spe->only_memory ? deliver_to_chosen(spe, &sample, bits) :
				  recording__deliver(spe->recording, &sample);
}

/* Operations with no time are delivered when their thread's maps are complete: at its end. */
static int deliver_untimed(struct spe *spe, s32 tid)
{
	for (struct spe_queue *queue = u64map__get_pointer(&spe->untimed, (u32)tid); queue;
	     queue = queue->next_of_thread) {
		while (queue->has_next) {
			if (deliver_next(spe, queue))
				return -1;
		}
	}
	return 0;
}

static int advance(void *state, u64 time, __maybe_unused struct error *error)
{
	struct spe *spe = state;
	bool is_end = time == UINT64_MAX;

	while (spe->by_time.runs.len && (is_end || spe->by_time.runs.items[0].first.time < time)) {
		struct moment *first = &spe->by_time.runs.items[0].first;
		struct spe_queue *queue = &spe->queues.items[first->position];

		if (deliver_next(spe, queue))
			return -1;
		first->time = queue->time;
		if (queue->has_next)
			run_queue__settle(&spe->by_time);
		else
			run_queue__pop(&spe->by_time);
	}
	if (!is_end)
		return 0;
	vec__for_each(queue, &spe->queues) {
		if (queue->has_next && deliver_untimed(spe, queue->tid))
			return -1;
	}
	if (spe->nr_bad_records)
		recording__warn(spe->recording,
				"%" PRIu64
				" of its SPE records are damaged or cut short, and were skipped.",
				spe->nr_bad_records);
	return 0;
}

static int note_sideband(void *state, const struct sideband *record,
			 __maybe_unused struct error *error)
{
	struct cursor body = record->body;

	if (record->type != PERF_RECORD_EXIT)
		return 0;
	cursor__take(&body, 2 * sizeof(u32)); /* the process and its parent */
	return deliver_untimed(state, (s32)cursor__u32(&body));
}

const struct aux_decoder arm_spe_decoder = {
	.type = AUX_ARM_SPE,
	.create = create,
	.destroy = destroy,
	.advance = advance,
	.sideband = note_sideband,
};
