// SPDX-License-Identifier: GPL-2.0-only
#include "util/owner/frames.h"

#include <string.h>

#include "util/owner/call-sites.h"

#define MAX_TAIL_CALLS 2
#define LARGEST_STUB 128 /* bytes of a function that may only lead on to another */

static struct trace_frame *add_frame(struct frames *frames, struct trace_frame frame)
{
	return arena__copy(frames->arena, &frame, sizeof(frame));
}

/* A loop may load an imported function's address once, and call it through a register. */
static const char *name_of_callee(const struct inference *infer, u32 call)
{
	for_each_use(use, &infer->flow.execution, call) {
		const struct value *target = infer__value(infer, use->term.value);

		if (use->kind == USE_CALL_TARGET && target->kind == VALUE_IMPORT)
			return target->name;
	}
	return code__call(&infer->flow.code, call)->name;
}

bool call__is_allocation(const struct inference *infer, u32 call)
{
	static const char *const allocators[] = { "malloc", "calloc", "aligned_alloc",
						  "_Znwm",  "_Znam",  "runtime.mallocgc" };
	const char *name = name_of_callee(infer, call);

	for (size_t i = 0; name && i < ARRAY_SIZE(allocators); i++) {
		if (symbol_name__is(name, allocators[i]))
			return true;
	}
	return false;
}

bool call__is_routine(const struct inference *infer, u32 call, struct routine *routine)
{
	const char *name = name_of_callee(infer, call);

	return name && routine__find(infer->flow.code.arch, name, routine);
}

/* The function of `object` that a call goes to, directly or through the PLT or GOT; or NULL. */
static const struct symbol *callee_in(const struct inference *infer, const struct call *call,
				      const struct object *object)
{
	const struct symbol *symbol = call->symbol;
	const char *name = name_of_callee(infer, call->insn);
	char *plain __autofree = NULL;

	if (symbol && !symbol->is_import && !strchr(symbol->name, '@'))
		return object == infer->object ? symbol : NULL;
	for_each_use(use, &infer->flow.execution, call->insn) {
		if (use->kind == USE_CALL_TARGET && use->term.value == VALUE_IMAGE)
			return object == infer->object ?
				       object__find_function(object, use->term.offset) :
				       NULL;
	}
	if (!name)
		return NULL;
	plain = xstrndup(name, strcspn(name, "@"));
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

static void add_caller(struct trace_frame *frame, struct call_place place)
{
	if (frame->nr_callers < MAX_CALL_SITES)
		frame->callers[frame->nr_callers] = place;
	frame->nr_callers = MIN(frame->nr_callers + 1, MAX_CALL_SITES + 1);
}

/* Routines are called by name, and pieces of assembly with no parameters are only jumped to. */
static bool may_call(const struct inference *infer, const struct call *call,
		     const struct traced_function *callee)
{
	const struct symbol *symbol = object__find_function(callee->object, callee->entry);
	struct type *prototype = callee->infer->function.prototype;
	struct routine routine;

	return cfg__is_reached(&infer->flow.cfg, call->insn) &&
	       !name_of_callee(infer, call->insn) && !callee_in(infer, call, infer->object) &&
	       (!symbol || !routine__of_function(callee->object, symbol, &routine)) &&
	       (callee->infer->function.language != LANGUAGE_GO ||
		(prototype && type__members(prototype)->nr_members));
}

static struct trace_frame *frame_between(struct frames *frames, const struct trace_frame *frame,
					 struct call_place call)
{
	return frame_of_callee(frames, call, call.frame->function->object) ?:
		       frame_of_callee(frames, call, frame->function->object);
}

/* A chain leaves out each function that went on by a tail call. `call` leads to the first. */
static void look_past_tail_calls(struct frames *frames, struct trace_frame *frame,
				 struct call_place call, unsigned int levels)
{
	struct trace_frame *between = frame_between(frames, frame, call);
	const struct inference *infer = between ? between->function->infer : NULL;

	for (size_t i = 0; infer && i < infer->flow.code.calls.len; i++) {
		const struct call *each = &infer->flow.code.calls.items[i];
		struct call_place place = { between, each->insn };

		if (infer->flow.code.insns.items[each->insn].class == INSN_CALL ||
		    !cfg__is_reached(&infer->flow.cfg, each->insn))
			continue;
		if (calls(infer, each, frame->function))
			add_caller(frame, place);
		else if (levels > 1)
			look_past_tail_calls(frames, frame, place, levels - 1);
	}
}

/* By frame pointers, it leaves out the caller of a function with no frame. `call` leads to that. */
static void look_in_skipped_caller(struct frames *frames, struct trace_frame *frame,
				   struct call_place call)
{
	struct trace_frame *skipped = frame_between(frames, frame, call);
	const struct inference *infer = skipped ? skipped->function->infer : NULL;

	if (!skipped)
		return;
	vec__for_each(each, &infer->flow.code.calls) {
		struct call_place place = { skipped, each->insn };

		if (infer->flow.code.insns.items[each->insn].class != INSN_CALL)
			continue;
		if (calls(infer, each, frame->function))
			add_caller(frame, place);
		else if (each->symbol && each->symbol->size <= LARGEST_STUB &&
			 cfg__is_reached(&infer->flow.cfg, each->insn))
			look_past_tail_calls(frames, frame, place, MAX_TAIL_CALLS);
	}
	if (frame->nr_callers)
		return;
	frame->guess = owner_habit__heuristic(HABIT_INDIRECT_CALL);
	vec__for_each(each, &infer->flow.code.calls) {
		if (may_call(infer, each, frame->function))
			add_caller(frame, (struct call_place){ skipped, each->insn });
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
	struct call_place place;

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
		add_caller(frame, place);
	} else if (!frame->may_skip_caller && may_call(infer, call, frame->function)) {
		add_caller(frame, place);
		frame->guess = owner_habit__heuristic(HABIT_INDIRECT_CALL);
	} else {
		look_past_tail_calls(frames, frame, place, MAX_TAIL_CALLS);
		if (frame->may_skip_caller)
			look_in_skipped_caller(frames, frame, place);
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
	struct traced_function *callee = frame->function;
	const u64 *sites = callee->sites;
	struct routine routine;
	enum failure failure;

	if (!symbol || !known->program || frame->nr_unrecorded == MAX_UNRECORDED_CALLS ||
	    routine__of_function(object, symbol, &routine))
		return false;
	if (!callee->has_sites)
		callee->nr_sites =
			call_sites__find(known->calls, symbol, callee->sites, MAX_CALL_SITES);
	callee->has_sites = true;
	for (size_t i = 0; i < callee->nr_sites; i++) {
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
	return callee->nr_sites;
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
