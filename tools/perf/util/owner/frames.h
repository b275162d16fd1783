/* SPDX-License-Identifier: GPL-2.0-only */
/* The calls that a trace goes up and down through. */
#ifndef UTIL_OWNER_FRAMES_H
#define UTIL_OWNER_FRAMES_H

#include "util/owner/questions.h"

struct call_place {
	struct trace_frame *frame;
	u32 insn;
};

/* One activation of a function. */
struct trace_frame {
	struct traced_function *function; /* NULL: a routine that cannot be analysed */
	const struct call_frame *chain;	  /* its callers, as they were recorded */
	u32 depth;			  /* frames of the chain that lie before `chain` */
	u8 nr_unrecorded;		  /* steps up from the sample that no chain showed */
	u8 nr_descents;			  /* steps down into callees */
	bool may_skip_caller;		  /* `chain` may start at its caller's caller */

	/* Set by frames__find_callers(): the calls that may have made it, or why there are none. */
	bool has_callers;
	u8 nr_callers;
	struct call_place callers[MAX_CALL_SITES];
	const struct heuristic *guess;
	const struct failure_text *failure;
};

/* The frames of one trace. */
struct frames {
	struct function_cache *cache;
	struct arena *arena;
	u32 chain_used; /* how many frames of the chain, or its end, have been looked at */
};

/* Fill in the frame's callers, once. */
void frames__find_callers(struct frames *frames, struct trace_frame *frame);
/* The frame that a direct call in this one makes, or NULL if it cannot be followed. */
struct trace_frame *frames__descend(struct frames *frames, struct trace_frame *frame, u32 call);

/* The call that the chain has next, whatever it goes to; or no frame, and why in `*failure`. */
struct call_place frames__recorded_call(struct frames *frames, const struct trace_frame *frame,
					const struct failure_text **failure);

/* What a call has in `reg`; with REG_NONE, the stack pointer that its callee starts with. */
struct term call_place__passed(struct call_place call, u8 reg);

#endif
