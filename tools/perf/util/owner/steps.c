// SPDX-License-Identifier: GPL-2.0-only
#include "util/owner/steps.h"

#include <inttypes.h>

bool trace__visit(struct trace *trace, const struct trace_frame *frame, struct term term)
{
	u64 key = hash__add(hash__add(hash__add(0, (uintptr_t)frame), term.value), term.offset);

	if (u64map__get(&trace->seen, key))
		return false;
	u64map__set(&trace->seen, key, true);
	return true;
}

const struct trace_note *trace__add_note(struct trace *trace, const struct trace_frame *frame,
					 u32 insn, const char *what, const struct trace_note *next)
{
	const struct traced_function *function = frame->function;
	struct trace_note note;

	note.text = arena__printf(trace->frames.arena, "%s at 0x%" PRIx64 " in %s", what,
				  function->infer->flow.code.insns.items[insn].address,
				  function->symbol ?
					  object__symbol_name(function->object, function->symbol) :
					  object__path(function->object));
	note.next = next;
	return arena__copy(trace->frames.arena, &note, sizeof(note));
}

struct finding trace__in_callers(struct trace *trace, struct trace_frame *frame, caller_step *step,
				 const struct target *target, u8 reg)
{
	struct finding found = NOTHING_NEW;

	frames__find_callers(&trace->frames, frame);
	if (frame->failure)
		return (struct finding){ frame->failure == owner_failure__text(OWNER_NEEDS_CHAIN) ?
						 FOUND_CONFLICT :
						 FOUND_LOST,
					 .failure = frame->failure };
	for (u8 i = 0; i < frame->nr_callers && found.kind != FOUND_CONFLICT; i++) {
		struct call_place call = frame->callers[i];
		struct finding each = step(trace, call, target, reg);

		/* Unlike paths within a function, two callers have no reason to agree. */
		if (found.kind && each.kind &&
		    (found.kind != each.kind ||
		     (each.kind > FOUND_LOST && !finding__same_owner(&found, &each))))
			each = (struct finding){ FOUND_CONFLICT,
						 .failure = owner_failure__text(
							 call.frame->nr_unrecorded ?
								 OWNER_NEEDS_CHAIN :
								 OWNER_OTHER_CALLEE) };
		found = i ? finding__either(found, each) : each;
	}
	found.guess = found.guess ?: frame->guess;
	return found;
}

struct finding trace__passed(struct trace *trace, struct call_place call,
			     const struct target *target, u8 reg)
{
	struct term passed = call_place__passed(call, reg);

	return trace__noted(
		trace, call.frame, call.insn, "passed",
		trace->follow(trace, call.frame, target__moved(target, passed, call.insn)));
}
