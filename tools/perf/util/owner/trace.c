// SPDX-License-Identifier: GPL-2.0-only
#include "util/owner/trace.h"

#include <inttypes.h>
#include <string.h>

#include "util/infer/statements.h"
#include "util/owner/pointer.h"

/* How far into a temporary a pointer may lie, from the address that a callee is given to fill. */
#define LARGEST_TEMPORARY 256
#define MAX_FILLING_CALLS 3

static const char temporary[] = "(temporary)";

static struct finding follow_bytes(struct trace *trace, struct trace_frame *frame,
				   struct target target);

static struct inference *enter(struct trace *trace, const struct trace_frame *frame)
{
	return function_cache__enter(trace->frames.cache, frame->function);
}

static struct finding lost(enum owner_failure failure)
{
	return (struct finding){ FOUND_LOST, .failure = owner_failure__text(failure) };
}

static struct finding guessed(struct finding finding, const struct heuristic *guess)
{
	finding.guess = finding.guess ?: guess;
	return finding;
}

static bool is_settled(const struct finding *finding)
{
	return finding->kind >= FOUND_OWNER;
}

static struct finding noted(struct trace *trace, const struct trace_frame *frame, u32 insn,
			    const char *what, struct finding finding)
{
	const struct traced_function *function = frame->function;
	const struct symbol *symbol;
	struct trace_note note;

	if (!trace->explains)
		return finding;
	symbol = object__find_function(function->object, function->entry);
	note.text = arena__printf(trace->frames.arena, "%s at 0x%" PRIx64 " in %s", what,
				  function->infer->flow.code.insns.items[insn].address,
				  symbol ? object__symbol_name(function->object, symbol) :
					   object__path(function->object));
	note.next = finding.notes;
	finding.notes = arena__copy(trace->frames.arena, &note, sizeof(note));
	return finding;
}

/* The same bytes, by way of another pointer that has the value of the target's. */
static struct target moved(const struct target *target, struct term pointer, u32 at)
{
	struct target next = *target;

	next.address = term__plus(pointer, target->address.offset);
	next.at = at;
	return next;
}

static struct target indexed(struct target target)
{
	target.address.offset = 0;
	target.is_indexed = true;
	return target;
}

static bool same_text(const char *a, const char *b)
{
	return strcmp(a ?: "", b ?: "") == 0;
}

static bool same_owner(const struct finding *a, const struct finding *b)
{
	if (a->is_member || b->is_member)
		return a->is_member && b->is_member && holder__same_member(a->holder, b->holder);
	return same_text(a->name, b->name) && same_text(a->function, b->function);
}

/* What holds if the pointer is the one or the other. */
static struct finding either(struct finding a, struct finding b)
{
	struct finding best = b.kind > a.kind ? b : a, other = b.kind > a.kind ? a : b;

	if (other.kind == FOUND_NOTHING_NEW || best.kind == FOUND_CONFLICT ||
	    best.kind <= FOUND_LOST) {
		best.is_indexed |= other.is_indexed;
		return best;
	}
	/* A library's global is often only what it falls back on. */
	if (best.kind <= FOUND_LIBRARY && !best.is_member && other.kind == FOUND_LOST)
		return other;
	if (other.kind != best.kind)
		return guessed(best, owner_habit__heuristic(HABIT_ONE_SOURCE));
	if (!same_owner(&a, &b))
		return (struct finding){ best.kind == FOUND_OWNER ? FOUND_CONFLICT : FOUND_LOST,
					 .failure = owner_failure__text(OWNER_PATHS_DIFFER) };
	/* A container's end is often in the container itself, and its elements are behind it. */
	best = guessed(b.nr_pointers && !a.nr_pointers ? b : a, a.guess ?: b.guess);
	best.is_indexed = a.is_indexed || b.is_indexed;
	return best;
}

/* Count the pointers that lead from the target to the bytes that were asked about. */
static struct finding counted(struct finding finding, const struct target *target)
{
	for (; target->then && finding.nr_pointers < UINT8_MAX; target = target->then) {
		finding.nr_plain_pointers += finding.nr_pointers && target->is_plain_pointer;
		finding.nr_pointers++;
	}
	return finding;
}

static struct finding in_holder(struct trace *trace, struct trace_frame *frame,
				const struct target *target, const struct holder *holder,
				enum finding_kind kind, bool is_member)
{
	struct finding found = {
		kind,
		.holder = arena__copy(trace->frames.arena, holder, sizeof(*holder)),
		.name = is_member ? NULL : holder->variable,
		.function = is_member ? NULL : holder->function,
		.guess = is_member ? holder->guess : NULL,
		.frame = frame,
		.target = *target,
		.is_member = is_member,
		.is_container = !is_member && type__is_aggregate(holder->variable_type),
	};

	found.target.then = NULL;
	return counted(found, target);
}

/* Go on in each caller. The pointer comes in `reg`, or with REG_NONE is to the caller's frame. */
static struct finding follow_callers(struct trace *trace, struct trace_frame *frame,
				     const struct target *target, u8 reg)
{
	struct finding found = { .kind = FOUND_NOTHING_NEW };

	frames__find_callers(&trace->frames, frame);
	if (frame->failure)
		return (struct finding){ frame->failure == owner_failure__text(OWNER_NEEDS_CHAIN) ?
						 FOUND_CONFLICT :
						 FOUND_LOST,
					 .failure = frame->failure };
	for (u8 i = 0; i < frame->nr_callers && found.kind != FOUND_CONFLICT; i++) {
		struct call_place call = frame->callers[i];
		const struct inference *infer = call.frame->function->infer;
		const struct arch *arch = infer->flow.code.arch;
		struct term passed = pointer__in_cell(
			infer, reg == REG_NONE ? arch->stack_pointer : reg, call.insn);
		struct finding each;

		if (reg == REG_NONE && infer->flow.code.insns.items[call.insn].class == INSN_CALL)
			passed = term__plus(passed, -(u64)arch->cfa_offset);
		each = noted(trace, call.frame, call.insn, "passed",
			     follow_bytes(trace, call.frame, moved(target, passed, call.insn)));
		/* Unlike paths within a function, two callers have no reason to agree. */
		if (found.kind && each.kind &&
		    (found.kind != each.kind ||
		     (each.kind > FOUND_LOST && !same_owner(&found, &each))))
			each = (struct finding){ FOUND_CONFLICT,
						 .failure = owner_failure__text(
							 call.frame->nr_unrecorded ?
								 OWNER_NEEDS_CHAIN :
								 OWNER_OTHER_CALLEE) };
		found = either(found, each);
	}
	return guessed(found, frame->guess);
}

/* What a store leaves at the target, which is a pointer that lies within the bytes stored. */
static struct finding follow_stored(struct trace *trace, struct trace_frame *frame,
				    const struct access *store, const struct target *target)
{
	const struct value *source = infer__value(frame->function->infer, store->stored.value);
	s64 within = wrapping_difference(target->address.offset, store->address.offset);
	struct target copied = *target;

	if (!within)
		return follow_bytes(trace, frame, moved(target->then, store->stored, store->insn));
	/* Of a copy through a vector register, only the first word is followed as a value. */
	if (source->kind != VALUE_LOAD)
		return lost(OWNER_LIBRARY_STACK);
	copied.address = term__plus(source->a, within);
	copied.at = source->insn;
	return follow_bytes(trace, frame, copied);
}

static bool stores_to(const struct access *access, struct term address)
{
	u64 within = wrapping_difference(address.offset, access->address.offset);

	return access->flags & MEM_WRITE && access->address.value == address.value &&
	       within < access->size && access->size - within >= POINTER_SIZE;
}

/* In a callee that is given the temporary's address: all that it puts there. */
static struct finding follow_all_stores(struct trace *trace, struct trace_frame *frame,
					const struct target *target)
{
	const struct inference *infer = frame->function->infer;
	struct finding found = { .kind = FOUND_NOTHING_NEW };

	for_each_access(access, &infer->flow, target->address.value) {
		if (stores_to(access, target->address))
			found = either(found, noted(trace, frame, access->insn, "stored",
						    follow_stored(trace, frame, access, target)));
	}
	return found;
}

static struct finding follow_filling_call(struct trace *trace, struct trace_frame *frame, u32 call,
					  const struct target *target, unsigned int *nr_calls)
{
	const struct inference *infer = frame->function->infer;
	const struct abi *abi = infer->flow.code.abi;
	struct target inside = *target;
	struct trace_frame *callee;
	struct routine routine;
	u8 argument = NO_ARGUMENT;
	unsigned int nr_inner_calls = 0;
	struct finding found;

	inside.address.offset = LARGEST_TEMPORARY;
	for_each_use(use, &infer->flow.execution, call) {
		u64 within = wrapping_difference(target->address.offset, use->term.offset);

		if (use->kind == USE_ARGUMENT && use->term.value == target->address.value &&
		    within < (u64)inside.address.offset) {
			argument = use->number;
			inside.address.offset = (s64)within;
		}
	}
	if (argument == NO_ARGUMENT || ++*nr_calls > MAX_FILLING_CALLS)
		return (struct finding){ .kind = FOUND_NOTHING_NEW };
	if (call__is_routine(infer, call, &routine)) {
		struct term length = pointer__passed(infer, call, routine.length);

		if (argument != routine.written || routine.read == routine.written ||
		    length.value != VALUE_ZERO || length.offset <= inside.address.offset)
			return (struct finding){ .kind = FOUND_NOTHING_NEW };
		return follow_bytes(
			trace, frame,
			moved(&inside, pointer__passed(infer, call, routine.read), call));
	}
	callee = frames__descend(&trace->frames, frame, call);
	if (!callee)
		return (struct finding){ .kind = FOUND_NOTHING_NEW };
	inside.address.value =
		flow__entry_term(&callee->function->infer->flow, argument < abi->nr_arguments ?
									 abi->arguments[argument] :
									 abi->indirect_result)
			.value;
	if (inside.address.value < NR_FIXED_VALUES)
		return (struct finding){ .kind = FOUND_NOTHING_NEW };
	found = follow_all_stores(trace, callee, &inside);
	infer = callee->function->infer;
	vec__for_each(inner, &infer->flow.code.calls) {
		if (found.kind <= FOUND_LOST && cfg__is_reached(&infer->flow.cfg, inner->insn))
			found = either(found, follow_filling_call(trace, callee, inner->insn,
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
	const struct inference *infer = frame->function->infer;
	const struct flow *flow = &infer->flow;
	unsigned int nr_calls = 0;

	for (u32 insn = target->at; (insn = dominating_insn(&flow->cfg, insn)) != NO_INDEX;) {
		if (code__call(&flow->code, insn)) {
			*found = noted(trace, frame, insn, "filled by the call",
				       follow_filling_call(trace, frame, insn, target, &nr_calls));
			if (found->kind > FOUND_LIBRARY)
				return true;
		}
		for (const struct access *access = infer__access(infer, insn);
		     access && access < flow->accesses.items + flow->accesses.len &&
		     access->insn == insn;
		     access++) {
			if (!stores_to(access, target->address))
				continue;
			*found = noted(trace, frame, insn, "stored",
				       follow_stored(trace, frame, access, target));
			return true;
		}
	}
	return false;
}

/* Iterators, slices and closures carry a pointer on the stack. Find what was put there. */
static struct finding follow_contents(struct trace *trace, struct trace_frame *frame,
				      const struct target *target)
{
	const struct inference *infer = frame->function->infer;
	const struct flow *flow = &infer->flow;
	struct term held = pointer__in_cell(
		infer, execution__find_slot(&flow->execution, target->address), target->at);
	const struct value *value = infer__value(infer, held.value);
	struct finding found;

	if (held.value > VALUE_ZERO &&
	    !(value->kind == VALUE_LOAD && term__equal(value->a, target->address))) {
		found = follow_bytes(trace, frame, moved(target->then, held, target->at));
		if (found.kind > FOUND_LOST)
			return found;
	}
	if (follow_last_store(trace, frame, target, &found))
		return guessed(found, owner_habit__heuristic(HABIT_LAST_STORE));
	if (target->address.value == VALUE_FRAME &&
	    target->address.offset >= flow->code.arch->cfa_offset)
		return follow_callers(trace, frame, target, REG_NONE);
	return lost(OWNER_LIBRARY_STACK);
}

/* Whether the trace comes here for the first time. A loop, or a second path, adds nothing. */
static bool visit(struct trace *trace, const struct trace_frame *frame, struct term term)
{
	u64 key = hash__add(hash__add((uintptr_t)frame, term.value), term.offset);

	if (u64map__get(&trace->seen, key))
		return false;
	u64map__set(&trace->seen, key, true);
	return true;
}

static struct finding in_frame(struct trace *trace, struct trace_frame *frame,
			       const struct target *target, const struct holder *holder)
{
	const struct inference *infer = frame->function->infer;
	struct finding found = { FOUND_NO_OWNER, .name = temporary };
	bool is_pointer =
		holder->variable && target->then &&
		(holder->is_parameter || type__size(holder->variable_type) <= 2L * POINTER_SIZE) &&
		holder->variable_type->bare->kind != TYPE_ARRAY;

	if (target->then)
		found = lost(OWNER_LIBRARY_STACK);
	if (target->then && !target->is_indexed &&
	    infer__value(infer, target->address.value)->is_stack &&
	    !(trace->is_for_path && holder->variable && (holder->is_parameter || !is_pointer)))
		found = visit(trace, frame, target->address) ?
				follow_contents(trace, frame, target) :
				(struct finding){ .kind = FOUND_NOTHING_NEW };
	/* A container may start with its first elements beside it, and then grow. */
	if (target->then && found.kind == FOUND_NO_OWNER && found.name == temporary)
		found = lost(OWNER_LIBRARY_STACK);
	/* A short string points into itself, but may have grown since. */
	if (holder->variable && found.holder && found.name == holder->variable &&
	    found.frame == frame)
		found = lost(OWNER_LIBRARY_STACK);
	if (!holder->variable || found.kind == FOUND_OWNER ||
	    (is_pointer && (found.kind == FOUND_POINTER ||
			    found.failure == owner_failure__text(OWNER_NEEDS_CHAIN))))
		return found;
	return in_holder(trace, frame, target, holder, is_pointer ? FOUND_POINTER : FOUND_OWNER,
			 false);
}

static struct finding in_image(struct trace *trace, struct trace_frame *frame,
			       const struct target *target, const struct holder *holder)
{
	struct inference *infer = enter(trace, frame);
	struct claim region;

	if (holder->variable && holder->variable_home == HOME_STANDARD)
		return (struct finding){ FOUND_NO_OWNER, .name = RUNTIME_OWNER };
	if (holder->variable)
		return in_holder(trace, frame, target, holder,
				 holder->variable_home == HOME_OWN ? FOUND_OWNER : FOUND_LIBRARY,
				 false);
	/* BTF describes few globals, and a kernel keeps some of its variables read-only. */
	if (infer->debug_failure != FAILURE_ONLY_BTF &&
	    infer__region_of(infer, target->address, &region) && region.region == VALUE_IMAGE &&
	    object__region(infer->object, region.offset) == REGION_READ_ONLY)
		return (struct finding){ FOUND_NO_OWNER,
					 .name = data_type__pseudo(PSEUDO_LITERAL_POOL)->name };
	return (struct finding){
		FOUND_LOST, .failure = failure__text(infer->debug_failure ?: FAILURE_UNKNOWN_GLOBAL)
	};
}

static struct finding follow_load(struct trace *trace, struct trace_frame *frame,
				  const struct target *target, const struct value *load)
{
	struct finding found = follow_bytes(
		trace, frame, (struct target){ load->a, POINTER_SIZE, load->insn, .then = target });

	return noted(trace, frame, load->insn, "through a pointer that is loaded", found);
}

static struct finding follow_merge(struct trace *trace, struct trace_frame *frame,
				   struct target target)
{
	const struct inference *infer = frame->function->infer;
	u32 id = target.address.value;
	const struct value *merge = infer__value(infer, id);
	struct finding found = { .kind = FOUND_NOTHING_NEW };
	bool has_walk = false;

	for_each_input(input, &infer->flow.execution.values, merge) {
		if (input->term.value == id && input->term.offset)
			target = indexed(target);
	}
	for_each_input(input, &infer->flow.execution.values, merge) {
		bool is_walk = input->term.value != id &&
			       pointer__comes_from(infer, input->term.value, id);

		has_walk |= is_walk;
		if (found.kind != FOUND_CONFLICT && input->term.value != id &&
		    !(is_walk && trace->is_for_path))
			found = either(found,
				       follow_bytes(trace, frame,
						    moved(&target, input->term, input->insn)));
	}
	/* A callee may have filled a stack slot that, in this function, is only ever cleared. */
	if (found.kind <= FOUND_LOST && merge->number >= FIRST_SLOT) {
		struct term slot = infer->flow.execution.slots[merge->number - FIRST_SLOT];
		struct finding in_slot = follow_bytes(
			trace, frame,
			(struct target){ slot, POINTER_SIZE, merge->insn, .then = &target });

		found = in_slot.kind == FOUND_OWNER ? in_slot : found;
	}
	/* A walk that starts at a head in the owner itself goes on behind it. */
	found.nr_pointers = MAX(found.nr_pointers, has_walk && !target.is_indexed);
	found.is_indexed |= has_walk || target.is_indexed;
	return found;
}

/* What a callee returns: a lookup that was not inlined, or an accessor. */
static struct finding follow_returned(struct trace *trace, struct trace_frame *frame, u32 call,
				      u8 number, const struct target *target)
{
	struct trace_frame *callee = call__is_allocation(frame->function->infer, call) ?
					     NULL :
					     frames__descend(&trace->frames, frame, call);
	struct finding found = { .kind = FOUND_NOTHING_NEW };
	const struct inference *infer;
	const struct code *code;

	if (!callee)
		return lost(OWNER_UNNAMED_RESULT);
	infer = callee->function->infer;
	code = &infer->flow.code;
	for (u32 insn = 0; insn < code->nr_decoded && found.kind != FOUND_CONFLICT; insn++) {
		u8 class = code->insns.items[insn].class;

		if (class == INSN_RETURN && cfg__is_reached(&infer->flow.cfg, insn))
			found = either(
				found,
				follow_bytes(trace, callee,
					     moved(target,
						   pointer__in_cell(
							   infer, code->abi->results[number], insn),
						   insn)));
		else if (class == INSN_JUMP && code__call(code, insn) &&
			 cfg__is_reached(&infer->flow.cfg, insn))
			found = either(found, follow_returned(trace, callee, insn, number, target));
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
	const struct inference *infer = enter(trace, frame);
	const struct heuristic *guess;
	u8 argument = argument_returned(infer, result->insn, &guess);
	struct finding found;

	if (argument != NO_ARGUMENT && !result->number) {
		struct target start = indexed(*target);

		found = follow_bytes(trace, frame,
				     moved(&start, pointer__passed(infer, result->insn, argument),
					   result->insn));
		found = guessed(found, guess);
		found.is_indexed = true;
	} else {
		found = follow_returned(trace, frame, result->insn, result->number, target);
		/* What an allocator keeps for itself says nothing of whose the memory now is. */
		if (found.kind && found.kind <= FOUND_LIBRARY &&
		    (found.kind == FOUND_LOST || found.frame->nr_descents > frame->nr_descents))
			found = lost(OWNER_UNNAMED_RESULT);
	}
	return noted(trace, frame, result->insn, "returned by the call", found);
}

/* New memory has no past. Its owner is where the pointer to it is put. */
static struct finding follow_to_store(struct trace *trace, struct trace_frame *frame,
				      const struct target *target)
{
	const struct inference *infer = frame->function->infer;
	struct finding found = { .kind = FOUND_NOTHING_NEW };
	u32 id = target->address.value, merged = infer->flow.usage[id].merged_into;

	vec__for_each(use, &infer->flow.execution.uses) {
		struct target place = { use->address, POINTER_SIZE, use->insn, .then = target };
		struct finding each;

		if (use->kind != USE_STORE || use->number != POINTER_SIZE ||
		    (use->term.value != id && (!merged || use->term.value != merged)) ||
		    use->address.value == id)
			continue;
		each = follow_bytes(trace, frame, place);
		if (each.kind >= FOUND_LIBRARY)
			found = either(found,
				       noted(trace, frame, use->insn, "kept by the store", each));
	}
	return found;
}

static struct finding follow_pointer(struct trace *trace, struct trace_frame *frame,
				     const struct target *target);

/* Whether the pointer that was followed turned out to be loaded from a member that is a number. */
static bool is_number(const struct finding *found)
{
	return found->is_member &&
	       type__element(found->holder->member->type)->bare->kind == TYPE_INTEGER &&
	       found->nr_pointers;
}

/* In code with no types, `data + position` shows which is the pointer only where they come from. */
static struct finding follow_sum(struct trace *trace, struct trace_frame *frame,
				 struct target target)
{
	struct sum_pointers pointers =
		pointer__in_sum(enter(trace, frame), target.address.value, target.at);
	struct finding found = lost(OWNER_COMPUTED);

	for (unsigned int i = 0; i < pointers.len; i++) {
		struct finding each;

		target.address.value = pointers.items[i];
		each = follow_pointer(trace, frame, &target);
		if (pointers.len == 1)
			return each;
		if (each.kind > FOUND_LOST && !is_number(&each))
			found = either(found, each);
	}
	return found;
}

static struct finding follow_source(struct trace *trace, struct trace_frame *frame,
				    const struct target *target)
{
	struct inference *infer = enter(trace, frame);
	u32 id = target->address.value;
	const struct value *value = infer__value(infer, id);
	struct target start = indexed(*target);
	struct finding found, kept;

	switch (value->kind) {
	case VALUE_CURRENT:
		return infer->function.language == LANGUAGE_GO ?
			       (struct finding){ FOUND_NO_OWNER, .name = RUNTIME_OWNER } :
			       lost(OWNER_COMPUTED);
	case VALUE_ZERO:
		return (struct finding){ .kind = FOUND_NOTHING_NEW };
	case VALUE_LOAD:
		return value->size == POINTER_SIZE ? follow_load(trace, frame, target, value) :
						     lost(OWNER_COMPUTED);
	case VALUE_MERGE:
		return follow_merge(trace, frame, *target);
	case VALUE_ENTRY:
		/* A callee that sets up an iterator reads back what it has just put there. */
		if (frame->nr_descents && target->then && !target->is_indexed) {
			found = follow_all_stores(trace, frame, target);
			if (found.kind > FOUND_LIBRARY)
				return guessed(found, owner_habit__heuristic(HABIT_LAST_STORE));
		}
		/* By register, not by argument: a Go closure's context is in one of its own. */
		return follow_callers(trace, frame, target, value->number);
	case VALUE_SUM:
		return follow_sum(trace, frame, start);
	case VALUE_AND:
	case VALUE_OR:
		return value__is_integer(value) ?
			       lost(OWNER_COMPUTED) :
			       follow_bytes(trace, frame, moved(&start, value->a, target->at));
	case VALUE_RESULT:
		found = follow_result(trace, frame, target, value);
		if (!found.kind || is_settled(&found))
			return found;
		kept = follow_to_store(trace, frame, target);
		/* A callee may return memory that only carries a pointer, as a boxed slice does. */
		if (frame->nr_descents && kept.kind < FOUND_POINTER && found.kind <= FOUND_LOST &&
		    target->then && !target->is_indexed)
			kept = guessed(follow_all_stores(trace, frame, target),
				       owner_habit__heuristic(HABIT_LAST_STORE));
		return kept.kind > MAX(found.kind, FOUND_NO_OWNER) ? kept : found;
	default:
		/* A vector of zeros clears an object on the stack, and then stands for its
		 * pointers. */
		kept = id >= NR_FIXED_VALUES ? follow_to_store(trace, frame, target) :
					       lost(OWNER_COMPUTED);
		return kept.kind == FOUND_OWNER ?
			       guessed(kept, owner_habit__heuristic(HABIT_LAST_STORE)) :
			       lost(OWNER_COMPUTED);
	}
}

static struct finding in_variable(struct trace *trace, struct trace_frame *frame,
				  const struct location *location)
{
	struct finding found = { FOUND_POINTER, .name = local__name(location), .nr_pointers = 1,
				 .is_container = type__is_aggregate(location->type) };

	home__of_local(trace->rules, frame->function->infer, location, &found.function);
	return found;
}

static struct finding follow_pointer(struct trace *trace, struct trace_frame *frame,
				     const struct target *target)
{
	u32 id = target->address.value;
	enum value_kind kind = infer__value(frame->function->infer, id)->kind;
	const struct location *variable;
	struct finding found = { .kind = FOUND_LOST };

	if (++trace->nr_steps > MAX_OWNER_STEPS)
		return lost(OWNER_TOO_FAR);
	/* An argument has no loop to go round, and each of its fields may have another source. */
	if (id >= NR_FIXED_VALUES &&
	    !visit(trace, frame, term__of(id, kind == VALUE_ENTRY ? target->address.offset : 0)))
		return (struct finding){ FOUND_NOTHING_NEW, .is_indexed = true };
	enter(trace, frame);
	if (!trace->is_for_path || frame->nr_descents ||
	    (kind != VALUE_ENTRY && kind != VALUE_RESULT) ||
	    !traced_function__variable(frame->function, trace->rules, id))
		found = follow_source(trace, frame, target);
	if (!found.kind || found.kind == FOUND_OWNER ||
	    found.failure == owner_failure__text(OWNER_NEEDS_CHAIN))
		return found;
	enter(trace, frame);
	variable = traced_function__variable(frame->function, trace->rules, id);
	/* A callee's name for what it returns says less than the caller's. */
	if (!variable || frame->nr_descents ||
	    (found.kind == FOUND_POINTER &&
	     (found.is_container || !type__is_aggregate(variable->type) || kind == VALUE_ENTRY)))
		return found;
	return counted(in_variable(trace, frame, variable), target);
}

static struct finding in_member(struct trace *trace, struct trace_frame *frame,
				const struct target *target, const struct holder *holder)
{
	struct finding found = in_holder(trace, frame, target, holder, FOUND_OWNER, true), joined;

	/* A string's bytes are in it if it is short and else behind it, and the code takes either.
	 */
	if (!target->is_indexed || trace->is_for_path ||
	    !type__is_aggregate(holder->member->type) ||
	    infer__value(frame->function->infer, target->address.value)->kind != VALUE_MERGE)
		return found;
	joined = follow_pointer(trace, frame, target);
	return joined.kind == FOUND_OWNER && same_owner(&joined, &found) ? joined : found;
}

static struct finding follow_bytes(struct trace *trace, struct trace_frame *frame,
				   struct target target)
{
	struct holder *holder = arena__new(trace->frames.arena, struct holder);
	struct finding found;

	if (++trace->nr_steps > MAX_OWNER_STEPS)
		return lost(OWNER_TOO_FAR);
	holder__find(holder, trace->rules, enter(trace, frame), &target);
	target.is_plain_pointer = holder->in_array && holder->outer->bare->kind == TYPE_POINTER &&
				  !type__is_aggregate(holder->outer->bare->target);
	if (trace->is_for_path && holder->member && !target.then &&
	    type__same(holder->outer, trace->passed_over))
		holder->member = NULL;
	if (holder->member && holder->home == HOME_OWN)
		return in_member(trace, frame, &target, holder);
	if (holder->member && !trace->library_member.holder && !frame->nr_descents)
		trace->library_member =
			in_holder(trace, frame, &target, holder, FOUND_LIBRARY, true);
	if (holder->storage == STORAGE_STACK)
		found = in_frame(trace, frame, &target, holder);
	else if (holder->storage == STORAGE_GLOBAL)
		found = in_image(trace, frame, &target, holder);
	else
		found = follow_pointer(trace, frame, &target);
	if (!found.frame)
		found.frame = frame;
	if (holder->member && found.kind && found.kind != FOUND_OWNER &&
	    found.kind != FOUND_POINTER)
		return in_holder(trace, frame, &target, holder, FOUND_LIBRARY, true);
	return found;
}

static struct finding run(struct trace *trace, struct trace_frame *frame,
			  const struct target *target, bool of_bytes)
{
	struct finding found;

	u64map__clear(&trace->seen);
	trace->nr_steps = 0;
	trace->library_member = lost(OWNER_COMPUTED);
	found = of_bytes ? follow_bytes(trace, frame, *target) :
			   follow_pointer(trace, frame, target);
	return found.kind ? found : trace->library_member;
}

struct finding trace__bytes(struct trace *trace, struct trace_frame *frame,
			    const struct target *target)
{
	return run(trace, frame, target, true);
}

struct finding trace__pointer(struct trace *trace, struct trace_frame *frame,
			      const struct target *target)
{
	return run(trace, frame, target, false);
}
