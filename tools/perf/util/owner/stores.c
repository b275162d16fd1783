// SPDX-License-Identifier: GPL-2.0-only
#include "util/owner/stores.h"

#include "util/owner/calls.h"
#include "util/owner/pointer.h"
#include "util/owner/receiver.h"

#define MAX_FILLING_CALLS 3

/* What a store leaves at the target, which is a pointer that lies within the bytes stored. */
static struct finding follow_stored(struct trace *trace, struct trace_frame *frame,
				    const struct access *store, const struct target *target)
{
	const struct value *source = infer__value(frame->function->infer, store->stored.value);
	s64 within = wrapping_difference(target->address.offset, store->address.offset);
	struct finding found = finding__lost(OWNER_LIBRARY_STACK);
	struct target copied = *target;

	copied.address = term__plus(source->a, within);
	copied.at = source->insn;
	/* Of a copy through a vector register, only the first word is followed as a value. */
	if (!within)
		found = trace->follow(trace, frame,
				      target__moved(target->then, store->stored, store->insn));
	else if (source->kind == VALUE_LOAD)
		found = trace->follow(trace, frame, copied);
	return trace__noted(trace, frame, store->insn, "stored", found);
}

struct finding stores__follow_all(struct trace *trace, struct trace_frame *frame,
				  const struct target *target)
{
	const struct access_list *stores =
		traced_function__stores(frame->function, target->address);
	struct finding found = NOTHING_NEW;

	for (u32 i = 0; i < stores->len; i++)
		found = finding__either(found,
					follow_stored(trace, frame, &stores->items[i], target));
	return found;
}

static struct finding follow_filling_call(struct trace *trace, struct trace_frame *frame, u32 call,
					  const struct target *target, unsigned int *nr_calls)
{
	const struct inference *infer = frame->function->infer;
	struct target inside = *target;
	s64 within;
	u8 argument = uses__argument_around(infer, call, target->address, &within);
	unsigned int nr_inner_calls = 0;
	struct trace_frame *callee;
	struct routine routine;
	struct finding found;

	if (argument == NO_ARGUMENT || ++*nr_calls > MAX_FILLING_CALLS)
		return NOTHING_NEW;
	inside.address.offset = within;
	if (call__is_routine(infer, call, &routine)) {
		struct term length = pointer__passed(infer, call, routine.length);

		if (argument != routine.written || routine.read == routine.written ||
		    length.value != VALUE_ZERO || length.offset <= within)
			return NOTHING_NEW;
		return trace->follow(
			trace, frame,
			target__moved(&inside, pointer__passed(infer, call, routine.read), call));
	}
	callee = frames__descend(&trace->frames, frame, call);
	if (!callee)
		return NOTHING_NEW;
	infer = callee->function->infer;
	inside.address.value = pointer__received(infer, argument);
	if (inside.address.value < NR_FIXED_VALUES)
		return NOTHING_NEW;
	found = stores__follow_all(trace, callee, &inside);
	/* The variants of a result share their bytes: entry() leaves there a bucket, or the key. */
	if (traced_function__stores(callee->function, inside.address)->len > 1 &&
	    (found.kind == FOUND_CONFLICT || finding__failed(&found, OWNER_PATHS_DIFFER))) {
		u64map__clear(&trace->seen);
		found = receiver__follow(trace, callee, found);
	}
	vec__for_each(inner, &infer->flow.code.calls) {
		if (found.kind <= FOUND_LOST && cfg__is_reached(&infer->flow.cfg, inner->insn))
			found = finding__either(found,
						follow_filling_call(trace, callee, inner->insn,
								    &inside, &nr_inner_calls));
	}
	return found;
}

/* The instruction before this one on every path, or NO_INDEX. */
static u32 dominating_insn(const struct cfg *cfg, u32 insn)
{
	const struct block *block = cfg__block(cfg, insn);

	if (insn > block->first)
		return insn - 1;
	return block->dominator == NO_INDEX ? NO_INDEX : cfg->blocks[block->dominator].last;
}

/* The last store of a pointer to the target, here or in a callee. False if there is none. */
static bool follow_last_store(struct trace *trace, struct trace_frame *frame,
			      const struct target *target, struct finding *found)
{
	const struct flow *flow = &frame->function->infer->flow;
	unsigned int nr_calls = 0;

	for (u32 insn = target->at; (insn = dominating_insn(&flow->cfg, insn)) != NO_INDEX;) {
		if (code__call(&flow->code, insn)) {
			*found = trace__noted(
				trace, frame, insn, "filled by the call",
				follow_filling_call(trace, frame, insn, target, &nr_calls));
			if (found->kind > FOUND_LIBRARY ||
			    (found->kind == FOUND_LIBRARY && found->is_member))
				return true;
		}
		for_each_access_of_insn(access, flow, insn) {
			if (!access__stores_pointer(access, target->address))
				continue;
			*found = follow_stored(trace, frame, access, target);
			return true;
		}
	}
	return false;
}

struct finding stores__follow_contents(struct trace *trace, struct trace_frame *frame,
				       const struct target *target)
{
	const struct inference *infer = frame->function->infer;
	const struct flow *flow = &infer->flow;
	struct term held = traced_function__in_cell(
		frame->function, execution__find_slot(&flow->execution, target->address),
		target->at);
	const struct value *value = infer__value(infer, held.value);
	struct finding found;

	if (held.value > VALUE_ZERO &&
	    !(value->kind == VALUE_LOAD && term__equal(value->a, target->address))) {
		found = trace->follow(trace, frame, target__moved(target->then, held, target->at));
		if (found.kind > FOUND_LOST)
			return found;
	}
	if (follow_last_store(trace, frame, target, &found))
		return finding__guessed(found, HABIT_LAST_STORE);
	if (target->address.value == VALUE_FRAME &&
	    target->address.offset >= flow->code.arch->cfa_offset)
		return trace__in_callers(trace, frame, trace__passed, target, REG_NONE);
	return finding__lost(OWNER_LIBRARY_STACK);
}
