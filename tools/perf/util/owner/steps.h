/* SPDX-License-Identifier: GPL-2.0-only */
/* The state of one trace, and the steps that all its parts take. trace.h explains the whole. */
#ifndef UTIL_OWNER_STEPS_H
#define UTIL_OWNER_STEPS_H

#include "util/owner/finding.h"

/* Set `frames` and `rules`, and zero the rest. */
struct trace {
	struct frames frames;
	const struct owner_rules *rules;
	/* The owner of some bytes. The parts that trace.c calls go on through this. */
	struct finding (*follow)(struct trace *trace, struct trace_frame *frame,
				 struct target target);
	bool explains;	  /* findings have notes */
	bool is_for_path; /* any variable ends the trace, and a walk's own steps are left out */
	struct type *passed_over; /* for a path: the struct whose pointer is being followed */
	struct u64map seen;	  /* frames and values */
	/* The first that was passed, for a trace that finds only nulls. */
	struct finding library_member;
	unsigned int nr_steps;
	/* Members of a library that the trace has come through, and would fall back on. */
	unsigned int nr_fallbacks;
	bool is_kept; /* one of them keeps new memory, so what keeps its struct is not sought */
};

/* Whether the trace comes to this term for the first time. A loop or a second path adds nothing. */
bool trace__visit(struct trace *trace, const struct trace_frame *frame, struct term term);
/* The line "`what` at this instruction", before `next`. */
const struct trace_note *trace__add_note(struct trace *trace, const struct trace_frame *frame,
					 u32 insn, const char *what, const struct trace_note *next);

/* The finding, with such a line first in its explanation. */
static inline struct finding trace__noted(struct trace *trace, const struct trace_frame *frame,
					  u32 insn, const char *what, struct finding finding)
{
	if (trace->explains)
		finding.notes = trace__add_note(trace, frame, insn, what, finding.notes);
	return finding;
}

typedef struct finding caller_step(struct trace *trace, struct call_place call,
				   const struct target *target, u8 reg);

/* Take `step` in each caller of the frame. They must agree. */
struct finding trace__in_callers(struct trace *trace, struct trace_frame *frame, caller_step *step,
				 const struct target *target, u8 reg);
/* The step for a pointer that comes in `reg`, or with REG_NONE is to the caller's frame. */
caller_step trace__passed;

/* The same bytes, by way of another pointer that has the value of the target's. */
static inline struct target target__moved(const struct target *target, struct term pointer, u32 at)
{
	struct target next = *target;

	next.address = term__plus(pointer, target->address.offset);
	next.at = at;
	return next;
}

/* Any bytes that are reached from the target's pointer. */
static inline struct target target__indexed(struct target target)
{
	target.address.offset = 0;
	target.is_indexed = true;
	return target;
}

/* The pointer at `address`, through which `then` is wanted. */
static inline struct target target__pointer(struct term address, u32 at, const struct target *then)
{
	return (struct target){ address, POINTER_SIZE, at, .then = then };
}

#endif
