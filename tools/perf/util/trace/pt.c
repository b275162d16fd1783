// SPDX-License-Identifier: GPL-2.0-only
/* Intel PT: reading the recording's parameters, and making a decoder for each CPU or thread. */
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
	const char *cpu_id = trace->aux->facts->cpu_id;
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
	for (size_t i = 0; i < aux->nr_records; i++) {
		const struct sideband *record = &aux->records[i];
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

const struct trace_format intel_pt_format = { init, destroy_decoder, pt_decoder__decode,
					      pt_decoder__note_sideband };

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
