/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Where the trace formats meet. A recording has one `struct trace_stream` for each traced CPU or
 * thread. Its decoder tells it of instructions, branches and gaps; it keeps the thread's stack, and
 * turns them into samples.
 *
 *	pt.c, etm.c -> stream.c -> thread-stack.c, and recording__deliver()
 *
 * schedule.c runs the decoders in turn, in time order with each other and with the sideband
 * records.
 */
#ifndef UTIL_TRACE_STREAM_H
#define UTIL_TRACE_STREAM_H

#include "util/recording/aux.h"
#include "util/trace/code.h"
#include "util/trace/options.h"

struct trace;
struct trace_stream;

struct trace_format {
	/* Set the trace's `event` and what it says of time, and add its streams. */
	int (*init)(struct trace *trace, struct error *error);
	void (*destroy_decoder)(void *decoder);
	/* Go on while the stream's time is before `until`, and it has neither ended nor to wait. */
	void (*decode)(struct trace_stream *stream, u64 until);
	/* Optional. Each stream is told of each record. */
	void (*sideband)(struct trace_stream *stream, const struct sideband *record);
};

struct trace {
	struct recording *recording;
	const struct aux_trace *aux;
	const struct trace_format *format;
	struct itrace_options options;

	const struct event *event; /* the one that was traced */
	bool is_timeless;	   /* its streams' times are not the sideband's: decode it last */
	bool times_instructions;   /* they are fine enough for a period in nanoseconds */
	VEC(struct trace_stream *) streams;
	u64 now;      /* the sideband has come this far */
	u64 earliest; /* no stream has work before this time */

	struct code_cache code;
	struct u64map missing_dsos; /* by index, those that have been warned of */
	struct thread_stacks stacks;
	bool keeps_stacks;

	const struct event *instructions, *branches; /* NULL unless they are wanted */
	u32 branch_filter;			     /* the flags of those that are */
	u64 nr_to_skip;
	u64 nr_errors;
	bool is_stopped; /* the consumer wants no more */

	/* Room for one sample's. */
	u64 callchain[THREAD_STACK_CHAIN_SIZE(ITRACE_MAX_FRAMES)];
	struct branch_entry last_branches[ITRACE_MAX_LAST_BRANCHES];
};

struct trace_stream {
	struct trace *trace;
	void *decoder;
	s32 cpu;  /* -1 if it follows a thread */
	u64 time; /* of what comes next */
	/* It needs a sideband record to go on, and gives up on that at this time; or 0. */
	u64 waits_until;
	bool has_ended;

	struct code_reader code;    /* and in it, the running thread */
	struct thread_stack *stack; /* that thread's; NULL unless the trace keeps stacks */

	u64 nr_unsampled;   /* instructions since the last sample of them */
	u64 next_sample_at; /* for a period in nanoseconds */
};

/* Instructions that ran one after another. */
struct insn_run {
	u64 address;
	u32 count;
	const u8 *lengths; /* of each; NULL if all are `fixed_length` */
	u8 fixed_length;
	u32 last_flags; /* enum sample_flag, if the last is a taken branch */
};

extern const struct trace_format intel_pt_format, coresight_format;
/* For `struct read_options`. Their options are a `struct itrace_options`. */
extern const struct aux_decoder *const trace_decoders[];

/* Add a stream, which runs an unknown thread. The trace owns it, and destroys `decoder` with it. */
struct trace_stream *trace__add_stream(struct trace *trace, s32 cpu, void *decoder);
/* The recorded event with this attr.type, or NULL. */
const struct event *trace__find_event(const struct trace *trace, u64 pmu_type);

/* Whether a decoder that was told to go on to `until` may take another step. */
static inline bool trace_stream__may_run(const struct trace_stream *stream, u64 until)
{
	return stream->time < until && !stream->has_ended && !stream->waits_until &&
	       !stream->trace->is_stopped;
}

/* From now on this thread runs, with its maps and its stack. `pid` is -1 if it is not known. */
void trace_stream__set_thread(struct trace_stream *stream, s32 pid, s32 tid);
/* These instructions ran: deliver those that the period picks. */
void trace_stream__run(struct trace_stream *stream, const struct insn_run *run);
/* This branch was taken: update the thread's stack, and deliver it if its kind is wanted. */
void trace_stream__branch(struct trace_stream *stream, const struct branch *branch);
/* Branches were missed, so the thread's stack is no longer known. */
void trace_stream__gap(struct trace_stream *stream);
/* A gap, since the code at `ip` cannot be read. Warns once for each file. */
void trace_stream__pass_missing_code(struct trace_stream *stream, u64 ip);
/* A gap that is counted and reported. */
void trace_stream__error(struct trace_stream *stream, enum trace_error_code code, u64 ip);

#endif
