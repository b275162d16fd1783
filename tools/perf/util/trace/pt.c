// SPDX-License-Identifier: GPL-2.0-only
/* Intel PT: the recording's parameters, and which thread runs when. */
#include "util/trace/stream.h"

#ifdef HAVE_LIBIPT_SUPPORT

#include <stdio.h>

#include "util/trace/pt.h"

#define MAX_TIME_SHIFT 63
#define AUX_BUFFER_ALIGNMENT 8

/* The words of AUXTRACE_INFO. Older recordings end after INFO_PER_CPU. */
enum info_word {
	INFO_PMU_TYPE,
	INFO_TIME_SHIFT,
	INFO_TIME_MULT,
	INFO_TIME_ZERO,
	INFO_HAS_TIME_ZERO,
	INFO_TSC_BIT,
	INFO_NORETCOMP_BIT,
	INFO_SWITCH_EVENTS,
	INFO_SNAPSHOTS,
	INFO_PER_CPU,
	INFO_MTC_BIT,
	INFO_MTC_FREQUENCY_BITS,
	INFO_TSC_CTC_NUMERATOR,
	INFO_TSC_CTC_DENOMINATOR,
	INFO_CYC_BIT,
	INFO_NOMINAL_RATIO,
	NR_INFO_WORDS,
};

static void configure(struct pt_config *config, const struct trace *trace, const u64 *info)
{
	const char *cpu_id = recording__facts(trace->recording)->cpu_id;
	u64 frequency_bits = info[INFO_MTC_FREQUENCY_BITS];
	struct pt_cpu *cpu = &config->cpu;

	pt_config_init(config);
	/* NOLINTNEXTLINE(cert-err34-c): a wrong number costs only the workarounds for errata. */
	if (cpu_id && sscanf(cpu_id, "GenuineIntel,%hu,%hhu,%hhu", &cpu->family, &cpu->model,
			     &cpu->stepping) == 3) {
		cpu->vendor = pcv_intel;
		pt_cpu_errata(&config->errata, cpu);
	}
	config->cpuid_0x15_eax = info[INFO_TSC_CTC_DENOMINATOR];
	config->cpuid_0x15_ebx = info[INFO_TSC_CTC_NUMERATOR];
	config->nom_freq = info[INFO_NOMINAL_RATIO];
	if (frequency_bits)
		config->mtc_freq = (trace->event->attr.config & frequency_bits) >>
					   __builtin_ctzll(frequency_bits) &
				   0xf;
}

static struct pt_decoder *add_decoder(struct trace *trace, const struct aux_buffer *buffer,
				      const u64 *info)
{
	struct pt_decoder *decoder = xcalloc(1, sizeof(*decoder));

	decoder->stream = trace__add_stream(trace, buffer->cpu, decoder);
	decoder->clock = (struct time_conversion){ .shift = info[INFO_TIME_SHIFT],
						   .mult = info[INFO_TIME_MULT],
						   .zero = info[INFO_TIME_ZERO] };
	decoder->input.is_snapshots = info[INFO_SNAPSHOTS];
	configure(&decoder->config, trace, info);
	trace_stream__set_thread(decoder->stream, -1, buffer->tid);
	return decoder;
}

static u64 position_key(bool per_cpu, s32 cpu, s32 tid, u64 offset)
{
	return hash__add(hash__add(0, (u32)(per_cpu ? cpu : tid)), offset);
}

static void find_truncations(const struct aux_trace *aux, bool per_cpu, struct u64map *ends)
{
	for (size_t i = 0; i < aux->nr_fragments; i++) {
		const struct sideband *record = &aux->fragments[i];
		struct cursor body = record->body;
		u64 offset = cursor__u64(&body), size = cursor__u64(&body);

		if (record->type == PERF_RECORD_AUX &&
		    (cursor__u64(&body) & PERF_AUX_FLAG_TRUNCATED))
			u64map__set(ends,
				    position_key(per_cpu, record->cpu, record->tid, offset + size),
				    1);
	}
}

static void add_buffers(struct trace *trace, const u64 *info)
{
	struct u64map decoders __cleanup(u64map__deinit) = { 0 };
	struct u64map truncations __cleanup(u64map__deinit) = { 0 };
	bool per_cpu = info[INFO_PER_CPU];

	find_truncations(trace->aux, per_cpu, &truncations);
	for (size_t i = 0; i < trace->aux->nr_buffers; i++) {
		const struct aux_buffer *aux = &trace->aux->buffers[i];
		struct pt_decoder *decoder = u64map__get_pointer(&decoders, aux->queue);
		struct pt_buffer buffer = { .aux = aux };

		if (!decoder) {
			decoder = add_decoder(trace, aux, info);
			u64map__set_pointer(&decoders, aux->queue, decoder);
		}
		for (u64 padding = 0; padding < AUX_BUFFER_ALIGNMENT; padding++)
			buffer.is_truncated |= u64map__get(
				&truncations, position_key(per_cpu, aux->cpu, aux->tid,
							   aux->offset + aux->size - padding));
		vec__push(&decoder->input.buffers, buffer);
	}
}

static int init(struct trace *trace, struct error *error)
{
	struct cursor words = trace->aux->info;
	bool is_whole = cursor__left(&words) > INFO_PER_CPU * sizeof(u64);
	u64 info[NR_INFO_WORDS];

	for (size_t i = 0; i < ARRAY_SIZE(info); i++)
		info[i] = cursor__u64(&words);
	trace->event = trace__find_event(trace, info[INFO_PMU_TYPE]);
	if (!is_whole || !trace->event || info[INFO_TIME_SHIFT] > MAX_TIME_SHIFT)
		return error__set(
			error,
			"%s: the description of its Intel PT trace is damaged; --no-itrace reads the rest",
			recording__path(trace->recording));

	trace->is_timeless = trace->options.ignore_timestamps || !info[INFO_HAS_TIME_ZERO] ||
			     !(trace->event->attr.config & info[INFO_TSC_BIT]) ||
			     !event__has(trace->event, PERF_SAMPLE_TIME);
	trace->times_instructions = !trace->is_timeless;
	if (trace->is_timeless && info[INFO_PER_CPU])
		recording__warn(
			trace->recording,
			"with no timestamps, a trace for each CPU cannot follow context switches; record with --per-thread or intel_pt/tsc/");
	add_buffers(trace, info);
	return 0;
}

static void destroy_decoder(void *state)
{
	struct pt_decoder *decoder = state;

	pt_qry_free_decoder(decoder->query);
	pt_input__deinit(&decoder->input);
	vec__deinit(&decoder->switches);
	free(decoder);
}

/* Gives false if the record does not say who runs next on its CPU. */
static bool read_switch(const struct sideband *record, struct thread_switch *next)
{
	bool is_out = record->misc & PERF_RECORD_MISC_SWITCH_OUT;
	struct cursor body = record->body;

	*next = (struct thread_switch){ record->time, record->pid, record->tid };
	if (record->type == PERF_RECORD_ITRACE_START ||
	    (record->type == PERF_RECORD_SWITCH_CPU_WIDE && is_out)) {
		next->pid = (s32)cursor__u32(&body);
		next->tid = (s32)cursor__u32(&body);
		return !body.overrun;
	}
	return (record->type == PERF_RECORD_SWITCH ||
		record->type == PERF_RECORD_SWITCH_CPU_WIDE) &&
	       !is_out;
}

static void sideband(struct trace_stream *stream, const struct sideband *record)
{
	struct pt_decoder *decoder = stream->decoder;
	struct thread_switch next;

	stream->waits_until = 0;
	if (stream->cpu < 0 || stream->cpu != record->cpu || stream->has_ended ||
	    !read_switch(record, &next))
		return;
	if (next.tid !=
	    (decoder->switches.len ? vec__last(&decoder->switches)->tid : stream->code.thread->tid))
		vec__push(&decoder->switches, next);
}

bool pt_decoder__wait_for_sideband(struct pt_decoder *decoder)
{
	struct trace_stream *stream = decoder->stream;
	u64 saved_at = time_conversion__to_time(&decoder->clock, decoder->input.reference);

	if (saved_at > stream->trace->now)
		stream->waits_until = saved_at;
	return stream->waits_until;
}

static void take_switch(struct pt_decoder *decoder)
{
	const struct thread_switch *next = &decoder->switches.items[decoder->next_switch++];

	trace_stream__set_thread(decoder->stream, next->pid, next->tid);
	if (decoder->next_switch == decoder->switches.len)
		decoder->next_switch = decoder->switches.len = 0;
	if (decoder->state == PT_LOST)
		decoder->nr_returns = 0;
}

static void seek_switch_ip(struct pt_decoder *decoder)
{
	struct place place =
		thread__place(decoder->stream->code.thread, CPUMODE_KERNEL, decoder->ip);

	if (!place.dso || place.dso->kind != DSO_KERNEL)
		return;

	struct location here = place__locate(place);
	const struct symbol *symbol =
		here.object ? object__find_named(here.object, "__switch_to") : NULL;

	decoder->sought_switch_ip = true;
	if (symbol)
		decoder->switch_ip = decoder->ip - here.address + symbol->address;
}

/*
 * Timestamps are too coarse to say on which side of a context switch a kernel instruction is, and
 * one call given to the wrong thread spoils two stacks. So in the kernel the thread changes where
 * the trace enters __switch_to, and the records say only which thread is next.
 */
bool pt_decoder__follow_switches(struct pt_decoder *decoder)
{
	struct trace_stream *stream = decoder->stream;
	bool in_kernel = decoder->state == PT_RUNNING && is_kernel_address(decoder->ip);

	if (in_kernel && !decoder->sought_switch_ip && stream->cpu >= 0)
		seek_switch_ip(decoder);
	if (decoder->is_at_switch) {
		if (decoder->switches.len)
			take_switch(decoder);
		else if (pt_decoder__wait_for_sideband(decoder))
			return false;
		decoder->is_at_switch = false;
	}
	while (decoder->switches.len && !(in_kernel && decoder->switch_ip) &&
	       decoder->switches.items[decoder->next_switch].time <= stream->time)
		take_switch(decoder);
	return true;
}

const struct trace_format intel_pt_format = { init, destroy_decoder, pt_decoder__decode, sideband };

#else

static int init(struct trace *trace, struct error *error)
{
	return error__set(
		error,
		"%s has an Intel PT trace, and this perf was built without libipt: install libipt-dev and build again, or leave the trace out with --no-itrace",
		recording__path(trace->recording));
}

const struct trace_format intel_pt_format = { .init = init };

#endif
