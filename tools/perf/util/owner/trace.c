// SPDX-License-Identifier: GPL-2.0-only
#include "util/owner/trace.h"

#include "util/owner/keepers.h"
#include "util/owner/pointer.h"
#include "util/owner/receiver.h"
#include "util/owner/stores.h"

static struct finding follow_bytes(struct trace *trace, struct trace_frame *frame,
				   struct target target);

/* What a pointer on the stack leads to, leaving aside the variable that it is in. */
static struct finding follow_on_stack(struct trace *trace, struct trace_frame *frame,
				      const struct target *target)
{
	struct finding found;

	if (target->is_indexed ||
	    !infer__value(frame->function->infer, target->address.value)->is_stack)
		return finding__lost(OWNER_LIBRARY_STACK);
	if (target->is_destination)
		return keepers__of_contents(trace, frame, target);
	if (!trace__visit(trace, frame, target->address))
		return NOTHING_NEW;
	found = stores__follow_contents(trace, frame, target);
	/* A container may start with its first elements beside it, and then grow. */
	return found.kind == FOUND_NO_OWNER && found.name == owner__temporary ?
		       finding__lost(OWNER_LIBRARY_STACK) :
		       found;
}

static struct finding in_frame(struct trace *trace, struct trace_frame *frame,
			       const struct target *target, const struct holder *holder)
{
	bool is_own = holder->variable && holder->variable_home == HOME_OWN;
	bool is_pointer =
		holder->variable && target->then &&
		(holder->is_parameter || type__size(holder->variable_type) <= 2L * POINTER_SIZE) &&
		holder->variable_type->bare->kind != TYPE_ARRAY;
	struct finding found =
		target->then ? finding__lost(OWNER_LIBRARY_STACK) : finding__none(owner__temporary);

	if (target->then && !(is_own && !is_pointer && target->is_destination) &&
	    !(trace->is_for_path && is_own && (holder->is_parameter || !is_pointer)))
		found = follow_on_stack(trace, frame, target);
	/* A short string points into itself, but may have grown since. */
	if (holder->variable && found.holder && found.name == holder->variable &&
	    found.frame == frame)
		found = finding__lost(OWNER_LIBRARY_STACK);
	if (!holder->variable)
		return finding__failed(&found, OWNER_LIBRARY_STACK) &&
				       (!found.frame || found.frame == frame) &&
				       !frame->nr_descents ?
			       receiver__follow(trace, frame, found) :
			       found;
	if (found.kind == FOUND_OWNER ||
	    (!is_own && (found.is_member || found.kind == FOUND_POINTER)) ||
	    (is_pointer &&
	     (found.kind == FOUND_POINTER || finding__failed(&found, OWNER_NEEDS_CHAIN))))
		return found;
	return finding__in_holder(frame, target, holder,
				  !is_own    ? FOUND_LIBRARY :
				  is_pointer ? FOUND_POINTER :
					       FOUND_OWNER,
				  false);
}

static struct finding in_image(struct trace_frame *frame, const struct target *target,
			       const struct holder *holder)
{
	const struct inference *infer = frame->function->infer;

	if (holder->variable && holder->variable_home == HOME_STANDARD)
		return finding__none(owner__runtime);
	if (holder->variable)
		return finding__in_holder(
			frame, target, holder,
			holder->variable_home == HOME_OWN ? FOUND_OWNER : FOUND_LIBRARY, false);
	/* BTF describes few globals, and a kernel keeps some of its variables read-only. */
	if (infer->debug_failure != FAILURE_ONLY_BTF && holder->place.value == VALUE_IMAGE &&
	    object__region(infer->object, holder->place.offset) == REGION_READ_ONLY)
		return finding__none(data_type__pseudo(PSEUDO_LITERAL_POOL)->name);
	return (struct finding){
		FOUND_LOST, .failure = failure__text(infer->debug_failure ?: FAILURE_UNKNOWN_GLOBAL)
	};
}

static struct finding follow_load(struct trace *trace, struct trace_frame *frame,
				  const struct target *target, const struct value *load)
{
	return trace__noted(
		trace, frame, load->insn, "through a pointer that is loaded",
		follow_bytes(trace, frame, target__pointer(load->a, load->insn, target)));
}

static struct finding follow_merge(struct trace *trace, struct trace_frame *frame,
				   struct target target)
{
	const struct inference *infer = frame->function->infer;
	u32 id = target.address.value;
	const struct value *merge = infer__value(infer, id);
	struct finding found = NOTHING_NEW;
	bool has_walk = false;

	/* A node may be the header in the container, past whose end lie other members. */
	if (target.address.offset > 0 && infer->function.language == LANGUAGE_CXX &&
	    traced_function__is_node(frame->function, id)) {
		target.address.offset = 0;
		target.size = 1;
		has_walk = true;
	}
	for_each_input(input, &infer->flow.execution.values, merge) {
		if (input->term.value == id && input->term.offset)
			target = target__indexed(target);
	}
	for_each_input(input, &infer->flow.execution.values, merge) {
		bool is_walk = input->term.value != id &&
			       pointer__comes_from(infer, input->term.value, id);

		has_walk |= is_walk;
		if (found.kind != FOUND_CONFLICT && input->term.value != id &&
		    !(is_walk && trace->is_for_path))
			found = finding__either(
				found,
				follow_bytes(trace, frame,
					     target__moved(&target, input->term, input->insn)));
	}
	/* A callee may have filled a stack slot that, in this function, is only ever cleared. */
	if (found.kind <= FOUND_LOST && merge->number >= FIRST_SLOT) {
		struct term slot = infer->flow.execution.slots[merge->number - FIRST_SLOT];
		struct finding in_slot =
			follow_bytes(trace, frame, target__pointer(slot, merge->insn, &target));

		found = in_slot.kind == FOUND_OWNER ? in_slot : found;
	}
	/* A walk that starts at a head in the owner itself goes on behind it. */
	found.nr_pointers = MAX(found.nr_pointers, has_walk && !target.is_indexed);
	found.is_indexed |= has_walk || target.is_indexed;
	return found;
}

static struct finding unnamed_result(bool is_new)
{
	struct finding found = finding__lost(OWNER_UNNAMED_RESULT);

	found.is_new = is_new;
	return found;
}

/* What a callee returns: a lookup that was not inlined, or an accessor. */
static struct finding follow_returned(struct trace *trace, struct trace_frame *frame, u32 call,
				      u8 number, const struct target *target)
{
	bool is_new = call__allocation(frame->function->infer, call) == ALLOCATES;
	struct trace_frame *callee = is_new ? NULL : frames__descend(&trace->frames, frame, call);
	struct finding found = NOTHING_NEW;
	const struct insn_list *exits;
	const struct code *code;

	if (!callee)
		return unnamed_result(is_new);
	code = &callee->function->infer->flow.code;
	exits = traced_function__exits(callee->function);
	for (u32 i = 0; i < exits->len && found.kind != FOUND_CONFLICT; i++) {
		u32 exit = exits->items[i];
		struct term result = traced_function__in_cell(callee->function,
							      code->abi->results[number], exit);

		found = finding__either(
			found,
			code__call(code, exit) ?
				follow_returned(trace, callee, exit, number, target) :
				follow_bytes(trace, callee, target__moved(target, result, exit)));
	}
	return found;
}

/* The argument that the result of a call that cannot be followed points into, or NO_ARGUMENT. */
static u8 argument_returned(const struct inference *infer, u32 call, const struct heuristic **guess)
{
	struct type *prototype = infer->prototypes.items[infer->flow.code.places.items[call].call];
	struct type *result = prototype ? type__pointee(prototype->target) : NULL, *first;
	struct routine routine;

	*guess = NULL;
	if (call__is_routine(infer, call, &routine))
		return routine.size ? NO_ARGUMENT : 0;
	if (infer->function.language > LANGUAGE_CXX || !result || !type__is_aggregate(result) ||
	    !type__members(prototype)->nr_members)
		return NO_ARGUMENT;
	first = type__pointee(prototype->members[0].type);
	*guess = owner_habit__heuristic(HABIT_SAME_STRUCTURE);
	return first && type__same(first, result) ? 0 : NO_ARGUMENT;
}

static struct finding follow_result(struct trace *trace, struct trace_frame *frame,
				    const struct target *target, const struct value *result)
{
	const struct inference *infer = traced_function__enter(frame->function);
	const struct heuristic *guess;
	u8 argument = argument_returned(infer, result->insn, &guess);
	struct finding found;

	if (argument != NO_ARGUMENT && !result->number) {
		struct target start = target__indexed(*target);

		found = follow_bytes(trace, frame,
				     target__moved(&start,
						   pointer__passed(infer, result->insn, argument),
						   result->insn));
		found.guess = found.guess ?: guess;
		found.is_indexed = true;
	} else {
		found = follow_returned(trace, frame, result->insn, result->number, target);
		/* What an allocator keeps for itself says nothing of whose the memory now is. */
		if (found.kind && found.kind <= FOUND_LIBRARY &&
		    (found.kind == FOUND_LOST || found.frame->nr_descents > frame->nr_descents))
			found = unnamed_result(found.is_new);
	}
	return trace__noted(trace, frame, result->insn, "returned by the call", found);
}

static struct finding follow_pointer(struct trace *trace, struct trace_frame *frame,
				     const struct target *target);

/* In code with no types, `data + position` shows which is the pointer only where they come from. */
static struct finding follow_sum(struct trace *trace, struct trace_frame *frame,
				 struct target target)
{
	struct sum_pointers pointers = pointer__in_sum(traced_function__enter(frame->function),
						       target.address.value, target.at);
	struct finding found = finding__lost(OWNER_COMPUTED);

	for (unsigned int i = 0; i < pointers.len; i++) {
		struct finding each;

		target.address.value = pointers.items[i];
		each = follow_pointer(trace, frame, &target);
		if (pointers.len == 1)
			return each;
		if (each.kind > FOUND_LOST && !finding__is_number(&each))
			found = finding__either(found, each);
	}
	return found;
}

/* What a call returns may be new memory, whose owner is where the pointer is put. */
static struct finding follow_maybe_new(struct trace *trace, struct trace_frame *frame,
				       const struct target *target, const struct value *result)
{
	struct finding found = follow_result(trace, frame, target, result), kept = NOTHING_NEW;
	struct target wanted = *target;

	if (!found.kind || found.kind >= FOUND_OWNER || found.is_member)
		return found;
	wanted.is_new = found.is_new;
	if (!trace->is_kept)
		kept = keepers__of_pointer(trace, frame, &wanted);
	/* A callee may return memory that only carries a pointer, as a boxed slice does. */
	if (frame->nr_descents && kept.kind < FOUND_POINTER && found.kind <= FOUND_LOST &&
	    target->then && !target->is_indexed && !target->is_destination)
		kept = finding__guessed(stores__follow_all(trace, frame, target), HABIT_LAST_STORE);
	return kept.kind > MAX(found.kind, FOUND_NO_OWNER) ||
			       (kept.is_member && found.kind == FOUND_LIBRARY) ?
		       kept :
		       found;
}

static struct finding follow_source(struct trace *trace, struct trace_frame *frame,
				    const struct target *target)
{
	const struct inference *infer = frame->function->infer;
	const struct value *value = infer__value(infer, target->address.value);
	struct target start = target__indexed(*target);
	struct finding found;

	switch (value->kind) {
	case VALUE_CURRENT:
		return infer->function.language == LANGUAGE_GO ? finding__none(owner__runtime) :
								 finding__lost(OWNER_COMPUTED);
	case VALUE_ZERO:
		return NOTHING_NEW;
	case VALUE_LOAD:
		return value->size == POINTER_SIZE ? follow_load(trace, frame, target, value) :
						     finding__lost(OWNER_COMPUTED);
	case VALUE_MERGE:
		return follow_merge(trace, frame, *target);
	case VALUE_ENTRY:
		/* A callee that sets up an iterator reads back what it has just put there. */
		if (frame->nr_descents && target->then && !target->is_indexed &&
		    !target->is_destination) {
			found = stores__follow_all(trace, frame, target);
			if (found.kind > FOUND_LIBRARY)
				return finding__guessed(found, HABIT_LAST_STORE);
		}
		/* By register, not by argument: a Go closure's context is in one of its own. */
		return trace__in_callers(trace, frame, trace__passed, target, value->number);
	case VALUE_SUM:
		return follow_sum(trace, frame, start);
	case VALUE_AND:
	case VALUE_OR:
		return value__is_integer(value) ?
			       finding__lost(OWNER_COMPUTED) :
			       follow_bytes(trace, frame,
					    target__moved(&start, value->a, target->at));
	case VALUE_RESULT:
		return follow_maybe_new(trace, frame, target, value);
	default:
		/* A vector of zeros clears an object on the stack, and then stands for its
		 * pointers. */
		found = keepers__of_stores(trace, frame, target);
		return found.kind == FOUND_OWNER ? finding__guessed(found, HABIT_LAST_STORE) :
						   finding__lost(OWNER_COMPUTED);
	}
}

/* Whether a variable that holds the pointer says more than what was found behind it. */
static bool names_better(const struct named_value *variable, enum value_kind kind,
			 const struct finding *found)
{
	if (variable->home != HOME_OWN)
		return found->kind == FOUND_LOST;
	return found->kind != FOUND_POINTER ||
	       (!found->is_container && type__is_aggregate(variable->location->type) &&
		kind != VALUE_ENTRY);
}

static struct finding follow_pointer(struct trace *trace, struct trace_frame *frame,
				     const struct target *target)
{
	u32 id = target->address.value;
	enum value_kind kind = infer__value(frame->function->infer, id)->kind;
	const struct named_value *variable = NULL;
	struct finding found;

	if (++trace->nr_steps > MAX_OWNER_STEPS)
		return finding__lost(OWNER_TOO_FAR);
	/* An argument has no loop to go round, and each of its fields may have another source. */
	if (id >= NR_FIXED_VALUES &&
	    !trace__visit(trace, frame,
			  term__of(id, kind == VALUE_ENTRY ? target->address.offset : 0)))
		return (struct finding){ FOUND_NOTHING_NEW, .is_indexed = true };
	/* A callee's name for what it returns says less than the caller's. */
	if (frame->nr_descents)
		return follow_source(trace, frame, target);
	if (trace->is_for_path && (kind == VALUE_ENTRY || kind == VALUE_RESULT))
		variable = traced_function__variable(frame->function, id);
	if (variable && variable->home == HOME_OWN)
		return finding__behind_variable(frame, target, variable);
	found = follow_source(trace, frame, target);
	if (!found.kind || found.kind == FOUND_OWNER || finding__failed(&found, OWNER_NEEDS_CHAIN))
		return found;
	variable = traced_function__variable(frame->function, id);
	return variable && names_better(variable, kind, &found) ?
		       finding__behind_variable(frame, target, variable) :
		       found;
}

static struct finding in_member(struct trace *trace, struct trace_frame *frame,
				const struct target *target, const struct holder *holder)
{
	struct finding found = finding__in_holder(frame, target, holder, FOUND_OWNER, true), joined;

	/* A string's bytes are in it if it is short and else behind it, and the code takes either.
	 */
	if (!target->is_indexed || trace->is_for_path ||
	    !type__is_aggregate(holder->member->type) ||
	    infer__value(frame->function->infer, target->address.value)->kind != VALUE_MERGE)
		return found;
	joined = follow_pointer(trace, frame, target);
	return joined.kind == FOUND_OWNER && finding__same_owner(&joined, &found) ? joined : found;
}

/* Whether a trace through a closure has come to more than the closure's own variable. */
static bool is_outer_variable(const struct finding *found, const struct holder *closure)
{
	if (found->holder == closure)
		return false;
	return found->kind == FOUND_OWNER || (found->kind == FOUND_POINTER && found->is_container);
}

/* Go on from bytes that are in no member of the program's own. */
static struct finding follow_past(struct trace *trace, struct trace_frame *frame,
				  const struct target *target, const struct holder *holder)
{
	struct finding found;

	if (holder->storage == STORAGE_STACK)
		found = in_frame(trace, frame, target, holder);
	else if (holder->storage == STORAGE_GLOBAL)
		found = in_image(frame, target, holder);
	else
		found = follow_pointer(trace, frame, target);
	/* A thread's closure is all that is left of its maker's variables. */
	if (holder->captured && target->then && found.kind && !is_outer_variable(&found, holder))
		found = finding__in_closure(frame, target, holder);
	if (!found.frame)
		found.frame = frame;
	return found;
}

static struct finding follow_bytes(struct trace *trace, struct trace_frame *frame,
				   struct target target)
{
	const struct holder *holder;
	struct finding found, member;
	bool was_kept = trace->is_kept;

	if (++trace->nr_steps > MAX_OWNER_STEPS)
		return finding__lost(OWNER_TOO_FAR);
	holder = traced_function__holder(frame->function, &target);
	target.is_plain_pointer = holder->in_array && holder->outer->bare->kind == TYPE_POINTER &&
				  !type__is_aggregate(holder->outer->bare->target);
	if (!holder->member ||
	    (trace->is_for_path && !target.then && type__same(holder->outer, trace->passed_over)))
		return follow_past(trace, frame, &target, holder);
	if (holder->home == HOME_OWN && !holder->is_vtable_pointer)
		return in_member(trace, frame, &target, holder);

	member = finding__in_holder(frame, &target, holder,
				    holder->home == HOME_OWN ? FOUND_OWNER : FOUND_LIBRARY, true);
	if (!trace->library_member.holder && !frame->nr_descents)
		trace->library_member = member;
	trace->nr_fallbacks++;
	trace->is_kept |= target.is_destination;
	found = follow_past(trace, frame, &target, holder);
	trace->is_kept = was_kept;
	trace->nr_fallbacks--;
	return !found.kind || found.kind == FOUND_OWNER ||
			       (found.kind == FOUND_POINTER && member.kind == FOUND_LIBRARY) ?
		       found :
		       member;
}

static void start(struct trace *trace)
{
	u64map__clear(&trace->seen);
	trace->follow = follow_bytes;
	trace->nr_steps = 0;
	trace->library_member = finding__lost(OWNER_COMPUTED);
}

static struct finding finish(const struct trace *trace, struct finding found)
{
	return found.kind ? found : trace->library_member;
}

struct finding trace__bytes(struct trace *trace, struct trace_frame *frame,
			    const struct target *target)
{
	start(trace);
	return finish(trace, follow_bytes(trace, frame, *target));
}

struct finding trace__pointer(struct trace *trace, struct trace_frame *frame,
			      const struct target *target)
{
	start(trace);
	return finish(trace, follow_pointer(trace, frame, target));
}

static struct finding follow_given_back(struct trace *trace, struct call_place call,
					const struct target *target, u8 argument)
{
	return trace__passed(trace, call, target,
			     call.frame->function->infer->flow.code.abi->arguments[argument]);
}

struct finding trace__allocation(struct trace *trace, const struct allocator_work *work)
{
	struct target memory = { .size = 0, .is_indexed = true, .is_new = true };
	struct finding found = NOTHING_NEW;

	start(trace);
	if (work->allocation >= RESIZES)
		found = trace__in_callers(trace, work->frame, follow_given_back, &memory, 0);
	start(trace);
	if (work->allocation != FREES && !finding__has_owner(&found))
		found = trace__in_callers(trace, work->frame, keepers__of_result, &memory, 0);
	found.nr_pointers = MAX(found.nr_pointers, 1);
	return found;
}
