// SPDX-License-Identifier: GPL-2.0-only
#include "util/owner/frames.h"

#include <string.h>

#include "util/owner/call-sites.h"

static struct trace_frame *add_frame(struct frames *frames, struct trace_frame frame)
{
	return arena__copy(frames->arena, &frame, sizeof(frame));
}

bool call__is_routine(const struct inference *infer, u32 call, struct routine *routine)
{
	const char *name = code__call(&infer->flow.code, call)->name;

	return name && routine__find(infer->flow.code.arch, name, routine);
}

/* The function of `object` that a call goes to, directly or through the PLT or GOT; or NULL. */
static const struct symbol *callee_in(const struct inference *infer, const struct call *call,
				      const struct object *object)
{
	const struct symbol *symbol = call->symbol;
	char *plain __autofree = NULL;

	if (symbol && !symbol->is_import && !strchr(symbol->name, '@'))
		return object == infer->object ? symbol : NULL;
	for_each_use(use, &infer->flow.execution, call->insn) {
		if (use->kind == USE_CALL_TARGET && use->term.value == VALUE_IMAGE)
			return object == infer->object ?
				       object__find_function(object, use->term.offset) :
				       NULL;
	}
	if (!call->name)
		return NULL;
	plain = xstrndup(call->name, strcspn(call->name, "@"));
	symbol = object__find_named(object, plain);
	return symbol && !symbol->is_import ? symbol : NULL;
}

static bool calls(const struct inference *infer, const struct call *call,
		  const struct traced_function *callee)
{
	const struct symbol *symbol = object__find_function(callee->object, callee->entry);
	const struct symbol *called = callee_in(infer, call, callee->object);
	struct routine wanted, found;

	if (!cfg__is_reached(&infer->flow.cfg, call->insn))
		return false;
	if (called && called == symbol)
		return true;
	/* A routine has a variant for each CPU, and a stripped library names none of them. */
	if (!call__is_routine(infer, call->insn, &found))
		return false;
	if (!symbol)
		return called;
	return routine__of_function(callee->object, symbol, &wanted) &&
	       memcmp(&wanted, &found, sizeof(found)) == 0;
}

static struct trace_frame *frame_of_callee(struct frames *frames, struct call_place call,
					   struct object *object)
{
	const struct inference *infer = call.frame->function->infer;
	const struct symbol *symbol =
		callee_in(infer, code__call(&infer->flow.code, call.insn), object);
	enum failure failure;
	struct traced_function *function =
		symbol ? function_cache__find(frames->cache, object, symbol->address, &failure) :
			 NULL;

	return function ? add_frame(frames, (struct trace_frame){ .function = function,
								  .has_callers = true,
								  .nr_callers = 1,
								  .callers = { call } }) :
			  NULL;
}

struct trace_frame *frames__descend(struct frames *frames, struct trace_frame *frame, u32 call)
{
	struct trace_frame *callee =
		frame->nr_descents < MAX_OWNER_DESCENTS ?
			frame_of_callee(frames, (struct call_place){ frame, call },
					frame->function->object) :
			NULL;

	if (callee)
		callee->nr_descents = frame->nr_descents + 1;
	return callee;
}

/*
 * A chain leaves out a function that made a tail call and, by frame pointers, the caller of one
 * that has no frame. The call that it does show leads to that function.
 */
static void look_between(struct frames *frames, struct trace_frame *frame, struct call_place call,
			 unsigned int levels)
{
	struct trace_frame *between =
		frame_of_callee(frames, call, call.frame->function->object) ?:
			frame_of_callee(frames, call, frame->function->object);
	const struct inference *infer = between ? between->function->infer : NULL;

	if (!between)
		return;
	vec__for_each(each, &infer->flow.code.calls) {
		struct call_place place = { between, each->insn };

		if (calls(infer, each, frame->function)) {
			if (frame->nr_callers < MAX_CALL_SITES)
				frame->callers[frame->nr_callers] = place;
			frame->nr_callers = MIN(frame->nr_callers + 1, MAX_CALL_SITES + 1);
		} else if (levels && infer->flow.code.insns.items[each->insn].class != INSN_CALL &&
			   cfg__is_reached(&infer->flow.cfg, each->insn)) {
			look_between(frames, frame, place, levels - 1);
		}
	}
}

static const struct failure_text *take_from_chain(struct frames *frames, struct trace_frame *frame)
{
	const struct call_frame *recorded = frame->chain;
	enum failure failure;
	struct traced_function *function = function_cache__find(
		frames->cache, recorded->object, recorded->return_address - 1, &failure);
	const struct inference *infer = function ? function->infer : NULL;
	const struct call *call =
		infer ? code__call_before(&infer->flow.code, recorded->return_address) : NULL;
	const struct symbol *symbol =
		object__find_function(frame->function->object, frame->function->entry);
	struct call_place place;
	struct routine routine;

	if (!function)
		return recorded->object ? failure__text(failure) :
					  owner_failure__text(OWNER_CHAIN_ENDS);
	if (!call || !cfg__is_reached(&infer->flow.cfg, call->insn))
		return owner_failure__text(OWNER_OTHER_CALLEE);
	place = (struct call_place){ add_frame(frames,
					       (struct trace_frame){ function, recorded->caller,
								     .depth = frame->depth + 1 }),
				     call->insn };
	if (calls(infer, call, frame->function)) {
		frame->callers[frame->nr_callers++] = place;
	} else if (!call->name && !callee_in(infer, call, infer->object) && symbol &&
		   !frame->may_skip_caller &&
		   !routine__of_function(frame->function->object, symbol, &routine)) {
		frame->callers[frame->nr_callers++] = place;
		frame->guess = owner_habit__heuristic(HABIT_INDIRECT_CALL);
	} else {
		look_between(frames, frame, place, 1);
	}
	return frame->nr_callers && frame->nr_callers <= MAX_CALL_SITES ?
		       NULL :
		       owner_failure__text(OWNER_OTHER_CALLEE);
}

static bool take_call_sites(struct frames *frames, struct trace_frame *frame)
{
	struct object *object = frame->function->object;
	const struct traced_object *known =
		u64map__get_pointer(frames->cache->objects, (uintptr_t)object);
	const struct symbol *symbol = object__find_function(object, frame->function->entry);
	u64 sites[MAX_CALL_SITES];
	struct routine routine;
	enum failure failure;
	size_t count;

	if (!symbol || !known->program || frame->nr_unrecorded == MAX_UNRECORDED_CALLS ||
	    routine__of_function(object, symbol, &routine))
		return false;
	count = call_sites__find(known->calls, symbol, sites, ARRAY_SIZE(sites));
	for (size_t i = 0; i < count; i++) {
		struct traced_function *function =
			function_cache__find(frames->cache, object, sites[i] - 1, &failure);
		const struct call *call =
			function ? code__call_before(&function->infer->flow.code, sites[i]) : NULL;
		struct trace_frame caller = { function, .nr_unrecorded = frame->nr_unrecorded + 1 };

		if (!call || !cfg__is_reached(&function->infer->flow.cfg, call->insn))
			return false;
		frame->callers[frame->nr_callers++] =
			(struct call_place){ add_frame(frames, caller), call->insn };
	}
	frame->guess = owner_habit__heuristic(HABIT_DIRECT_CALLS);
	return count;
}

void frames__find_callers(struct frames *frames, struct trace_frame *frame)
{
	if (frame->has_callers)
		return;
	frame->has_callers = true;
	if (!frame->nr_unrecorded)
		frames->chain_used = MAX(frames->chain_used, frame->depth + 1);
	if (frame->chain)
		frame->failure = take_from_chain(frames, frame);
	else if (frame->depth)
		frame->failure = owner_failure__text(OWNER_CHAIN_ENDS);
	else if (!take_call_sites(frames, frame))
		frame->failure = owner_failure__text(OWNER_NEEDS_CHAIN);
}
