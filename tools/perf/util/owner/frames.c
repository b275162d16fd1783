// SPDX-License-Identifier: GPL-2.0-only
#include "util/owner/frames.h"

#include <string.h>

#include "util/owner/call-sites.h"
#include "util/owner/calls.h"

#define MAX_TAIL_CALLS 2
#define MAX_UNOPTIMIZED_DESCENTS (3 * MAX_OWNER_DESCENTS)
#define MAX_RESOLVING_STEPS 256
#define LARGEST_STUB 128 /* bytes of a function that may only lead on to another */

static struct trace_frame *add_frame(struct frames *frames, struct trace_frame frame)
{
	return arena__copy(frames->arena, &frame, sizeof(frame));
}

static bool calls(const struct inference *infer, const struct call *call,
		  const struct traced_function *callee)
{
	const struct symbol *symbol = callee->symbol;
	const struct symbol *called = call__callee_in(infer, call->insn, callee->object);
	struct routine wanted, found;

	if (!cfg__is_reached(&infer->flow.cfg, call->insn))
		return false;
	if (called && called == symbol)
		return true;
	/* `operator delete` goes on to free() by a jump, from a third object. */
	if (callee->allocation && callee->allocation != COPIES)
		return call__allocation(infer, call->insn) == callee->allocation;
	/* A routine has a variant for each CPU, and a stripped library names none of them. */
	if (!call__is_routine(infer, call->insn, &found))
		return false;
	if (!symbol)
		return called;
	return routine__of_function(callee->object, symbol, &wanted) &&
	       memcmp(&wanted, &found, sizeof(found)) == 0;
}

struct term call_place__passed(struct call_place call, u8 reg)
{
	const struct code *code = &call.frame->function->infer->flow.code;
	struct term passed = traced_function__in_cell(
		call.frame->function, reg == REG_NONE ? code->arch->stack_pointer : reg, call.insn);

	if (reg == REG_NONE && code->insns.items[call.insn].class == INSN_CALL)
		return term__plus(passed, -(u64)code->arch->cfa_offset);
	return passed;
}

static struct trace_frame *frame_at(struct frames *frames, struct call_place call,
				    struct object *object, const struct symbol *symbol)
{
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

static struct trace_frame *frame_of_callee(struct frames *frames, struct call_place call,
					   struct object *object)
{
	return frame_at(frames, call, object,
			call__callee_in(call.frame->function->infer, call.insn, object));
}

/* A term of one frame, as it is at an instruction. */
struct framed_term {
	struct call_place place;
	struct term term;
};

static bool resolve(struct frames *frames, struct framed_term *framed, unsigned int *budget);

static bool resolve_in_caller(struct frames *frames, struct framed_term *framed, u8 reg)
{
	struct trace_frame *frame = framed->place.frame;

	frames__find_callers(frames, frame);
	if (frame->failure || frame->nr_callers != 1)
		return false;
	framed->place = frame->callers[0];
	framed->term = term__plus(call_place__passed(framed->place, reg), framed->term.offset);
	return true;
}

static bool resolve_load(struct frames *frames, struct framed_term *framed,
			 const struct value *load, unsigned int *budget)
{
	struct framed_term address = { { framed->place.frame, load->insn }, load->a };
	struct traced_function *function;
	struct slot_value slot;

	if (load->size != POINTER_SIZE || !resolve(frames, &address, budget))
		return false;
	function = address.place.frame->function;
	if (address.term.value == VALUE_IMAGE) {
		if (!object__read_slot(function->object, address.term.offset, &slot) ||
		    slot.kind != SLOT_ADDRESS)
			return false;
		address.term = term__of(VALUE_IMAGE, (s64)slot.value);
	} else {
		address.term = traced_function__in_cell(
			function,
			execution__find_slot(&function->infer->flow.execution, address.term),
			address.place.insn);
	}
	address.term = term__plus(address.term, framed->term.offset);
	*framed = address;
	return true;
}

/* Paths that join must bring the same pointer. What comes round a loop adds nothing. */
static bool resolve_merge(struct frames *frames, struct framed_term *framed,
			  const struct value *merge, unsigned int *budget)
{
	struct framed_term agreed = { .term = { 0 } };

	for_each_input(input, &framed->place.frame->function->infer->flow.execution.values, merge) {
		struct framed_term each = { framed->place,
					    term__plus(input->term, framed->term.offset) };

		if (input->term.value >= framed->term.value)
			continue;
		if (!resolve(frames, &each, budget) ||
		    (agreed.term.value && (agreed.place.frame != each.place.frame ||
					   !term__equal(agreed.term, each.term))))
			return false;
		agreed = each;
	}
	*framed = agreed;
	return agreed.term.value;
}

/*
 * Take a pointer back through arguments, tables and slots, until it is an address in an object or
 * in a frame. A function pointer that is passed down, as to qsort(), ends at its function.
 */
static bool resolve(struct frames *frames, struct framed_term *framed, unsigned int *budget)
{
	for (bool goes_on = true; goes_on && *budget;) {
		const struct inference *infer = framed->place.frame->function->infer;
		const struct value *value = infer__value(infer, framed->term.value);

		--*budget;
		/* Code that is not position-independent has addresses as plain numbers. */
		if (value->kind == VALUE_ZERO)
			framed->term.value = VALUE_IMAGE;
		if (framed->term.value == VALUE_IMAGE || value->is_stack)
			return true;
		if (value->kind == VALUE_ENTRY)
			goes_on = resolve_in_caller(frames, framed, value->number);
		else if (value->kind == VALUE_MERGE)
			goes_on = resolve_merge(frames, framed, value, budget);
		else
			goes_on = value->kind == VALUE_LOAD &&
				  resolve_load(frames, framed, value, budget);
	}
	return false;
}

static struct trace_frame *frame_of_indirect_callee(struct frames *frames, struct call_place call)
{
	struct framed_term target = { call, call__target(call.frame->function->infer, call.insn) };
	unsigned int budget = MAX_RESOLVING_STEPS;
	const struct symbol *symbol;
	struct object *object;

	if (!resolve(frames, &target, &budget) || target.term.value != VALUE_IMAGE)
		return NULL;
	object = target.place.frame->function->object;
	symbol = object__find_function(object, target.term.offset);
	return symbol && symbol->address == (u64)target.term.offset ?
		       frame_at(frames, call, object, symbol) :
		       NULL;
}

struct trace_frame *frames__descend(struct frames *frames, struct trace_frame *frame, u32 call)
{
	/* Unoptimized code has a call for each of a library's layers. */
	unsigned int limit = frame->function->infer->flow.execution.separates_reloads ?
				     MAX_UNOPTIMIZED_DESCENTS :
				     MAX_OWNER_DESCENTS;
	struct trace_frame *callee =
		frame->nr_descents < limit ?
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
	const struct symbol *symbol = callee->symbol;
	struct type *prototype = callee->infer->function.prototype;
	struct routine routine;

	return cfg__is_reached(&infer->flow.cfg, call->insn) && !call__name(infer, call->insn) &&
	       !call__callee_in(infer, call->insn, infer->object) &&
	       (!symbol || !routine__of_function(callee->object, symbol, &routine)) &&
	       (callee->infer->function.language != LANGUAGE_GO ||
		(prototype && type__members(prototype)->nr_members));
}

static struct trace_frame *frame_between(struct frames *frames, const struct trace_frame *frame,
					 struct call_place call)
{
	if (!call__name(call.frame->function->infer, call.insn))
		return frame_of_indirect_callee(frames, call);
	return frame_of_callee(frames, call, call.frame->function->object) ?:
		       frame_of_callee(frames, call, frame->function->object);
}

/* A chain leaves out each function that went on by a tail call. `call` leads to the first. */
static void look_past_tail_calls(struct frames *frames, struct trace_frame *frame,
				 struct call_place call, unsigned int levels)
{
	struct trace_frame *between = frame_between(frames, frame, call);
	const struct inference *infer = between ? between->function->infer : NULL;

	if (between && between->function == frame->function)
		return add_caller(frame, call);
	for (size_t i = 0; infer && i < infer->flow.code.calls.len; i++) {
		const struct call *each = &infer->flow.code.calls.items[i];
		struct call_place place = { between, each->insn };

		if (infer->flow.code.insns.items[each->insn].class == INSN_CALL ||
		    !cfg__is_reached(&infer->flow.cfg, each->insn))
			continue;
		if (calls(infer, each, frame->function))
			add_caller(frame, place);
		else if (levels > 1 && call__name(infer, each->insn))
			look_past_tail_calls(frames, frame, place, levels - 1);
	}
}

/* By frame pointers, it leaves out the caller of a function with no frame. `call` leads to that. */
static void look_in_skipped_caller(struct frames *frames, struct trace_frame *frame,
				   struct call_place call)
{
	struct trace_frame *skipped = frame_between(frames, frame, call);
	const struct inference *infer = skipped ? skipped->function->infer : NULL;
	u8 nr_direct;

	if (!skipped || skipped->function == frame->function)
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
	nr_direct = frame->nr_callers;
	vec__for_each(each, &infer->flow.code.calls) {
		if (!nr_direct && cfg__is_reached(&infer->flow.cfg, each->insn) &&
		    !call__name(infer, each->insn))
			look_past_tail_calls(frames, frame,
					     (struct call_place){ skipped, each->insn },
					     MAX_TAIL_CALLS);
	}
	if (frame->nr_callers)
		return;
	frame->guess = owner_habit__heuristic(HABIT_INDIRECT_CALL);
	vec__for_each(each, &infer->flow.code.calls) {
		if (may_call(infer, each, frame->function))
			add_caller(frame, (struct call_place){ skipped, each->insn });
	}
}

static struct call_place recorded_call(struct frames *frames, const struct trace_frame *frame,
				       const struct return_place *place,
				       const struct failure_text **failure)
{
	struct trace_frame *caller;

	if (!place->function) {
		*failure = frame->chain->object ? failure__text(place->failure) :
						  owner_failure__text(OWNER_CHAIN_ENDS);
		return (struct call_place){ NULL, NO_INDEX };
	}
	*failure = owner_failure__text(OWNER_OTHER_CALLEE);
	if (place->call == NO_INDEX)
		return (struct call_place){ NULL, NO_INDEX };
	caller = arena__take(frames->arena, sizeof(*caller));
	*caller = (struct trace_frame){ place->function, frame->chain->caller,
					.depth = frame->depth + 1 };
	return (struct call_place){ caller, place->call };
}

static struct return_place *next_in_chain(struct frames *frames, const struct trace_frame *frame)
{
	/* The trace is likely to go on there, and a long recording's frames are in no cache. */
	__builtin_prefetch(frame->chain->caller);
	return function_cache__find_call(frames->cache, frame->chain->object,
					 frame->chain->return_address);
}

struct call_place frames__recorded_call(struct frames *frames, const struct trace_frame *frame,
					const struct failure_text **failure)
{
	return recorded_call(frames, frame, next_in_chain(frames, frame), failure);
}

static const struct failure_text *take_from_chain(struct frames *frames, struct trace_frame *frame)
{
	struct return_place *known = next_in_chain(frames, frame);
	const struct failure_text *failure;
	struct call_place place = recorded_call(frames, frame, known, &failure);
	const struct inference *infer;

	if (!place.frame)
		return failure;
	infer = place.frame->function->infer;
	if (known->callee == frame->function ||
	    calls(infer, code__call(&infer->flow.code, place.insn), frame->function)) {
		known->callee = frame->function;
		add_caller(frame, place);
	} else if (!frame->may_skip_caller &&
		   may_call(infer, code__call(&infer->flow.code, place.insn), frame->function)) {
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
		u64map__get_pointer(frames->cache->shared->objects, (uintptr_t)object);
	const struct symbol *symbol = frame->function->symbol;
	struct traced_function *callee = frame->function;
	const u64 *sites = callee->sites;
	struct routine routine;

	if (!symbol || !known->program || frame->nr_unrecorded == MAX_UNRECORDED_CALLS ||
	    routine__of_function(object, symbol, &routine))
		return false;
	if (!callee->has_sites)
		callee->nr_sites =
			call_sites__find(known->calls, symbol, callee->sites, MAX_CALL_SITES);
	callee->has_sites = true;
	for (size_t i = 0; i < callee->nr_sites; i++) {
		struct return_place place =
			*function_cache__find_call(frames->cache, object, sites[i]);
		struct trace_frame caller = { place.function,
					      .nr_unrecorded = frame->nr_unrecorded + 1 };

		if (place.call == NO_INDEX)
			return false;
		/* A function that calls itself makes a loop, which a trace folds as any other. */
		frame->callers[frame->nr_callers++] = (struct call_place){
			place.function == callee ? frame : add_frame(frames, caller), place.call
		};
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
