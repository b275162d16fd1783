// SPDX-License-Identifier: GPL-2.0-only
#include "util/trace/stream.h"

struct trace_stream *trace__add_stream(struct trace *trace, s32 cpu, void *decoder)
{
	struct trace_stream *stream = xcalloc(1, sizeof(*stream));

	*stream = (struct trace_stream){
		.trace = trace,
		.decoder = decoder,
		.cpu = cpu,
	};
	trace_stream__set_thread(stream, -1, -1);
	vec__push(&trace->streams, stream);
	return stream;
}

const struct event *trace__find_event(const struct trace *trace, u64 pmu_type)
{
	for (size_t i = 0; i < recording__nr_events(trace->recording); i++) {
		const struct event *event = recording__event(trace->recording, i);

		if (event->attr.type == pmu_type)
			return event;
	}
	return NULL;
}

void trace_stream__set_thread(struct trace_stream *stream, s32 pid, s32 tid)
{
	struct trace *trace = stream->trace;
	const struct thread *thread = recording__thread(trace->recording, pid, tid);

	code_reader__init(&stream->code, &trace->code, thread);
	if (trace->keeps_stacks)
		stream->stack = thread_stacks__find_or_add(&trace->stacks, thread, stream->cpu);
}

static u64 sample_time(const struct trace_stream *stream)
{
	return stream->trace->is_timeless ? 0 : stream->time;
}

static bool skips_sample(struct trace *trace)
{
	if (!trace->nr_to_skip)
		return trace->is_stopped;
	trace->nr_to_skip--;
	return true;
}

/* Fill in what all samples have in common, and hand it over. */
static void deliver(const struct trace_stream *stream, struct sample *sample)
{
	sample->time = sample_time(stream);
	sample->pid = stream->code.thread->pid;
	sample->tid = stream->code.thread->tid;
	sample->cpu = stream->cpu;
	sample->cpumode =
		is_kernel_address(sample->ip ?: sample->addr) ? CPUMODE_KERNEL : CPUMODE_USER;
	sample->exact_ip = true;
	sample->branch_hw_index = UINT64_MAX;
	if (recording__deliver(stream->trace->recording, sample))
		stream->trace->is_stopped = true;
}

static void sample_instruction(struct trace_stream *stream, u64 ip, u8 length, u32 flags)
{
	struct trace *trace = stream->trace;
	const struct itrace_options *options = &trace->options;
	struct sample sample = {
		.event = trace->instructions,
		.ip = ip,
		.period = stream->nr_unsampled,
		.flags = flags,
		.insn_length = length,
		.stack_depth = thread_stack__depth(stream->stack),
	};

	stream->nr_unsampled = 0;
	if (skips_sample(trace))
		return;
	if (options->callchain) {
		sample.callchain = trace->callchain;
		sample.nr_callchain = thread_stack__callchain(stream->stack, ip, trace->callchain,
							      options->nr_frames);
	}
	if (options->last_branches) {
		sample.branches = trace->last_branches;
		sample.nr_branches = thread_stack__last_branches(
			stream->stack, trace->last_branches, options->nr_last_branches);
	}
	deliver(stream, &sample);
}

/* How many more instructions must run for a sample to be due: at least 1. */
static u64 instructions_to_sample(struct trace_stream *stream)
{
	u64 period = stream->trace->options.period;

	if (stream->trace->options.period_unit == PERIOD_INSTRUCTIONS)
		return period - stream->nr_unsampled;
	if (stream->time < stream->next_sample_at)
		return UINT64_MAX;
	if (__builtin_add_overflow(stream->time - stream->time % period, period,
				   &stream->next_sample_at))
		stream->next_sample_at = UINT64_MAX;
	return 1;
}

static u8 length_at(const struct insn_run *run, u32 index)
{
	return run->lengths ? run->lengths[index] : run->fixed_length;
}

void trace_stream__run(struct trace_stream *stream, const struct insn_run *run)
{
	u64 address = run->address;
	u32 done = 0;

	if (!stream->trace->instructions)
		return;
	while (done < run->count) {
		u64 due = instructions_to_sample(stream);

		if (due > run->count - done)
			break;
		stream->nr_unsampled += due;
		while (--due)
			address += length_at(run, done++);

		u8 length = length_at(run, done++);

		sample_instruction(stream, address, length,
				   done == run->count ? run->last_flags : 0);
		address += length;
	}
	stream->nr_unsampled += run->count - done;
}

void trace_stream__branch(struct trace_stream *stream, const struct branch *branch)
{
	struct trace *trace = stream->trace;
	u32 depth = thread_stack__depth(stream->stack);

	if (stream->stack)
		thread_stack__branch(
			stream->stack, branch,
			&(struct function_finder){ code_reader__function, &stream->code });
	if (!(branch->flags & trace->branch_filter) || skips_sample(trace))
		return;

	struct sample sample = {
		.event = trace->branches,
		.ip = branch->from,
		.addr = branch->to,
		.period = 1,
		.flags = branch->flags,
		.insn_length = branch->interrupted ? 0 : branch->insn_length,
		.stack_depth = thread_stack__depth(stream->stack),
	};

	/* A return is as deep as the call that it ends. */
	if (branch->flags & SAMPLE_RETURN)
		sample.stack_depth = MIN(depth, sample.stack_depth + 1);
	deliver(stream, &sample);
}

void trace_stream__gap(struct trace_stream *stream)
{
	thread_stack__flush(stream->stack);
}

static const char *error_message(enum trace_error_code code)
{
	switch (code) {
	case TRACE_ERROR_BAD_PACKET:
		return "Bad packet";
	case TRACE_ERROR_NO_CODE:
		return "Failed to get instruction";
	case TRACE_ERROR_MISMATCH:
		return "Trace doesn't match instruction";
	case TRACE_ERROR_OVERFLOW:
		return "Overflow packet";
	case TRACE_ERROR_LOST:
		return "Lost trace data";
	default:
		return "Never-ending loop";
	}
}

static void warn_of_missing_code(struct trace_stream *stream, u64 ip)
{
	const struct map *map = code_reader__map(&stream->code, ip);
	const char *why = "no file has its instructions";
	struct object *object;

	if (!map || u64map__get(&stream->trace->missing_dsos, map->dso->index))
		return;
	u64map__set(&stream->trace->missing_dsos, map->dso->index, true);
	object = dso__object(map->dso);
	if (dso__is_rewritten(map->dso) ||
	    (map->dso->kind == DSO_KERNEL && !object__traits(object)->has_file))
		why = "the kernel rewrites its code as it runs, so a trace needs the copy that `perf record --kcore` makes";
	else if (object && !object__traits(object)->arch)
		object__problem(object, &why);
	recording__warn(stream->trace->recording, "the trace cannot be followed through %s: %s",
			map->dso->name, why);
}

void trace_stream__pass_missing_code(struct trace_stream *stream, u64 ip)
{
	warn_of_missing_code(stream, ip);
	/* However much of the kernel is missed, the trace shows where user space goes on. */
	if (is_kernel_address(ip))
		thread_stack__flush_kernel(stream->stack);
	else
		trace_stream__gap(stream);
}

void trace_stream__error(struct trace_stream *stream, enum trace_error_code code, u64 ip)
{
	struct trace *trace = stream->trace;
	const struct trace_error error = {
		.code = code,
		.message = error_message(code),
		.time = sample_time(stream),
		.ip = ip,
		.cpu = stream->cpu,
		.pid = stream->code.thread->pid,
		.tid = stream->code.thread->tid,
	};

	if (code == TRACE_ERROR_NO_CODE)
		trace_stream__pass_missing_code(stream, ip);
	else
		trace_stream__gap(stream);
	trace->nr_errors++;
	if ((trace->options.errors & BIT(code)) && trace->options.report_error &&
	    !trace->is_stopped)
		trace->options.report_error(trace->options.context, &error);
}
