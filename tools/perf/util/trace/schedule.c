// SPDX-License-Identifier: GPL-2.0-only
/* Sets a trace up for decoding, and runs its streams in time order. */
#include "util/trace/stream.h"

static const struct event *add_event(struct trace *trace, u64 config, u64 period, u64 fields)
{
	const struct perf_event_attr *traced = &trace->event->attr;
	struct perf_event_attr attr = {
		.type = PERF_TYPE_HARDWARE,
		.size = sizeof(attr),
		.config = config,
		.sample_period = period,
		.sample_type = fields | PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_PERIOD |
			       (traced->sample_type & PERF_SAMPLE_CPU) |
			       (trace->is_timeless ? 0 : PERF_SAMPLE_TIME),
		.exclude_user = traced->exclude_user,
		.exclude_kernel = traced->exclude_kernel,
		.exclude_hv = traced->exclude_hv,
	};

	return recording__add_event(trace->recording, "", &attr);
}

/* Leave the period in instructions or in nanoseconds, and not 0. */
static void settle_period(struct trace *trace)
{
	struct itrace_options *options = &trace->options;
	const struct time_conversion *clock = &trace->aux->clock;

	if (!options->period || !trace->times_instructions) {
		options->period_unit = PERIOD_INSTRUCTIONS;
	} else if (options->period_unit == PERIOD_TICKS) {
		options->period_unit = PERIOD_NANOSECONDS;
		options->period = time_conversion__to_time(clock, options->period) -
				  time_conversion__to_time(clock, 0);
	}
	options->period = MAX(options->period, 1);
}

static u32 branch_filter(const struct itrace_options *options)
{
	u32 filter = 0;

	if (options->calls)
		filter |= SAMPLE_CALL | SAMPLE_ASYNC | SAMPLE_TRACE_END;
	if (options->returns)
		filter |= SAMPLE_RETURN | SAMPLE_TRACE_BEGIN;
	return filter ?: SAMPLE_BRANCH;
}

static void add_events(struct trace *trace)
{
	const struct itrace_options *options = &trace->options;

	settle_period(trace);
	if (options->instructions)
		trace->instructions =
			add_event(trace, PERF_COUNT_HW_INSTRUCTIONS, options->period,
				  (options->callchain ? PERF_SAMPLE_CALLCHAIN : 0) |
					  (options->last_branches ? PERF_SAMPLE_BRANCH_STACK : 0));
	if (options->branches) {
		trace->branches =
			add_event(trace, PERF_COUNT_HW_BRANCH_INSTRUCTIONS, 1, PERF_SAMPLE_ADDR);
		trace->branch_filter = branch_filter(options);
	}
}

static void destroy(void *state)
{
	struct trace *trace = state;

	vec__for_each(stream, &trace->streams) {
		trace->format->destroy_decoder((*stream)->decoder);
		free(*stream);
	}
	vec__deinit(&trace->streams);
	thread_stacks__deinit(&trace->stacks);
	code_cache__deinit(&trace->code);
	u64map__deinit(&trace->missing_dsos);
	free(trace);
}

static void *create(struct recording *recording, const struct aux_trace *aux,
		    const struct trace_format *format, struct error *error)
{
	const struct itrace_options *options = aux->options;
	struct trace *trace = xcalloc(1, sizeof(*trace));

	trace->recording = recording;
	trace->aux = aux;
	trace->format = format;
	trace->options = *options;
	trace->nr_to_skip = options->nr_skipped;
	if (options->last_branches || options->add_last_branches)
		trace->stacks.nr_last_branches = options->nr_last_branches;
	trace->keeps_stacks = options->callchain || options->add_callchain ||
			      options->needs_depth || trace->stacks.nr_last_branches;

	if (format->init(trace, error)) {
		destroy(trace);
		return NULL;
	}
	if (trace->is_timeless && (options->add_callchain || options->add_last_branches)) {
		error__format(
			error,
			"%s: --itrace's G and L need a trace with timestamps; use 'i' with 'g' or 'l'",
			recording__path(recording));
		destroy(trace);
		return NULL;
	}
	kernel_code__init(&trace->code.kernel, recording, aux->facts->kcore_path);
	add_events(trace);
	return trace;
}

static void *create_intel_pt(struct recording *recording, const struct aux_trace *aux,
			     struct error *error)
{
	return create(recording, aux, &intel_pt_format, error);
}

static void *create_coresight(struct recording *recording, const struct aux_trace *aux,
			      struct error *error)
{
	return create(recording, aux, &coresight_format, error);
}

/* The stream that is furthest behind, or NULL. `*runner_up` is the time of the next. */
static struct trace_stream *earliest_stream(struct trace *trace, u64 *runner_up)
{
	struct trace_stream *earliest = NULL;

	*runner_up = trace->earliest = UINT64_MAX;
	vec__for_each(each, &trace->streams) {
		struct trace_stream *stream = *each;

		if (stream->waits_until <= trace->now)
			stream->waits_until = 0;
		if (stream->has_ended)
			continue;
		if (stream->waits_until) {
			trace->earliest = MIN(trace->earliest, stream->waits_until);
		} else if (!earliest || stream->time < earliest->time) {
			*runner_up = earliest ? earliest->time : UINT64_MAX;
			earliest = stream;
		} else {
			*runner_up = MIN(*runner_up, stream->time);
		}
	}
	if (earliest)
		trace->earliest = MIN(trace->earliest, earliest->time);
	return earliest;
}

static int advance(void *state, u64 time, struct error *error __maybe_unused)
{
	struct trace *trace = state;
	bool is_last = time == UINT64_MAX;

	if (trace->is_timeless && !is_last)
		return 0;
	trace->now = time;
	while (trace->earliest < time && !trace->is_stopped) {
		u64 runner_up;
		struct trace_stream *stream = earliest_stream(trace, &runner_up);

		if (!stream || stream->time >= time)
			break;
		/* The sideband may have changed its maps, or given its id to a new thread. */
		trace_stream__set_thread(stream, -1, stream->code.thread->tid);
		trace->format->decode(stream, runner_up < time ? runner_up + 1 : time);
	}
	if (is_last && trace->nr_errors)
		recording__warn(
			trace->recording,
			"%llu instruction trace error%s; `perf script --itrace=e` says where",
			(unsigned long long)trace->nr_errors, trace->nr_errors > 1 ? "s" : "");
	return trace->is_stopped ? -1 : 0;
}

/* An exec leaves none of the thread's frames in user space. */
static void notice_exec(struct trace *trace, const struct sideband *record)
{
	struct cursor body = record->body;
	s32 pid = (s32)cursor__u32(&body), tid = (s32)cursor__u32(&body);
	const struct thread *thread = recording__thread(trace->recording, pid, tid);

	thread_stack__flush(thread_stacks__find(&trace->stacks, thread, record->cpu));
}

static void notice_poke(struct trace *trace, const struct sideband *record)
{
	if (!trace->streams.len || trace->event->attr.exclude_kernel)
		return;
	/* Without times, nothing says which part of the trace ran the old code. */
	if (trace->is_timeless) {
		recording__warn(
			trace->recording,
			"the kernel rewrote its code during the trace, which has no timestamps to say when, so the kernel is left out; record without --per-thread");
		kernel_code__deinit(&trace->code.kernel);
		return;
	}
	code_reader__poke(&trace->streams.items[0]->code, record->body);
}

static int sideband(void *state, const struct sideband *record, struct error *error __maybe_unused)
{
	struct trace *trace = state;

	if (record->type == PERF_RECORD_TEXT_POKE)
		notice_poke(trace, record);
	if (trace->is_timeless)
		return 0;
	if (record->type == PERF_RECORD_COMM && (record->misc & PERF_RECORD_MISC_COMM_EXEC))
		notice_exec(trace, record);
	if (trace->format->sideband) {
		vec__for_each(stream, &trace->streams)
			trace->format->sideband(*stream, record);
		trace->earliest = 0;
	}
	return 0;
}

static int amend(void *state, struct sample *sample, struct error *error __maybe_unused)
{
	struct trace *trace = state;
	const struct itrace_options *options = &trace->options;
	const struct thread_stack *stack =
		thread_stacks__find(&trace->stacks, sample->thread, sample->cpu);

	if (options->add_callchain && !sample->nr_callchain) {
		sample->callchain = trace->callchain;
		sample->nr_callchain = thread_stack__interrupted_callchain(
			stack, sample->ip, trace->callchain, options->nr_frames);
	}
	if (options->add_last_branches && !sample->nr_branches) {
		sample->branches = trace->last_branches;
		sample->nr_branches = thread_stack__last_branches(stack, trace->last_branches,
								  options->nr_last_branches);
	}
	return 0;
}

static const struct aux_decoder intel_pt = {
	AUX_INTEL_PT, create_intel_pt, destroy, advance, sideband, amend,
};

static const struct aux_decoder coresight = {
	AUX_CORESIGHT, create_coresight, destroy, advance, sideband, amend,
};

const struct aux_decoder *const trace_decoders[] = { &intel_pt, &coresight, NULL };
