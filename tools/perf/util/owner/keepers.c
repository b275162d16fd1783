// SPDX-License-Identifier: GPL-2.0-only
#include "util/owner/keepers.h"

#include "util/infer/statements.h"
#include "util/owner/calls.h"
#include "util/owner/pointer.h"
#include "util/owner/receiver.h"

#define MAX_TAKING_CALLS 3 /* that are searched for a store of one pointer */
#define MAX_LINKED_ARGUMENTS 4

/* Marks a forward step in `trace->seen`, apart from the backward ones. */
#define FORWARD INT64_MIN

/* The search for one pointer's keeper in one function. */
struct search {
	struct trace *trace;
	struct trace_frame *frame;
	const struct target *wanted; /* through the pointer */
	struct finding found;
	u32 kept_at; /* the instruction that `found` comes from */
	unsigned int nr_calls;
	bool has_left; /* the pointer goes to a caller, so it is not this function's alone */
};

static struct search search__start(struct trace *trace, struct trace_frame *frame,
				   const struct target *wanted)
{
	return (struct search){ trace, frame, wanted, finding__lost(OWNER_UNNAMED_RESULT),
				.kept_at = NO_INDEX };
}

/* Whether the search has more than a name for the pointer. */
static bool is_kept(const struct finding *found)
{
	return found->is_member || found->kind >= FOUND_OWNER;
}

static unsigned int rank(const struct finding *found)
{
	return 2 * found->kind + found->is_member;
}

/* Of two keepers on one path, the first has the memory and the second a copy of the pointer. */
static bool is_open(const struct search *search, u32 insn)
{
	return search->found.kind != FOUND_OWNER ||
	       !cfg__dominates(&search->frame->function->infer->flow.cfg, search->kept_at, insn);
}

static void add_keeper(struct search *search, u32 insn, const char *what, struct finding each)
{
	const struct trace_frame *frame = search->frame;

	search->has_left |=
		each.frame && each.frame != frame && each.frame->nr_descents <= frame->nr_descents;
	if (each.kind < FOUND_LIBRARY || finding__is_number(&each))
		return;
	each = trace__noted(search->trace, frame, insn, what, each);
	if (is_kept(&each) && each.kind == search->found.kind && is_kept(&search->found) &&
	    !cfg__dominates(&frame->function->infer->flow.cfg, search->kept_at, insn)) {
		if (!finding__same_owner(&each, &search->found))
			search->found = (struct finding){
				FOUND_CONFLICT, .failure = owner_failure__text(OWNER_PATHS_DIFFER)
			};
	} else if (rank(&each) > rank(&search->found)) {
		search->found = each;
		search->kept_at = insn;
	}
}

static void add_store(struct search *search, struct term address, u32 insn)
{
	struct target place = target__pointer(address, insn, search->wanted);

	place.is_destination = true;
	if (is_open(search, insn))
		add_keeper(search, insn, "kept by the store",
			   search->trace->follow(search->trace, search->frame, place));
}

static struct trace_frame *descend(struct search *search, u32 call)
{
	const struct inference *infer = search->frame->function->infer;
	struct routine routine;

	/* Each callee takes an analysis, so this is only for new memory with no member so far. */
	if (!search->wanted->is_new || search->trace->nr_fallbacks ||
	    call__is_routine(infer, call, &routine) || call__allocation(infer, call) ||
	    ++search->nr_calls > MAX_TAKING_CALLS)
		return NULL;
	return frames__descend(&search->trace->frames, search->frame, call);
}

static bool points_to_struct(struct inference *infer, struct term pointer, u32 at)
{
	struct claims claims;

	infer__gather(infer, pointer, at, &claims);
	for (u32 i = 0; i < claims.len; i++) {
		if (claim__is_aggregate(&claims.items[i]))
			return true;
	}
	return false;
}

/* libstdc++ links a new node into a tree or list in its shared library, next to another node. */
static void add_linking_call(struct search *search, const struct use *node)
{
	struct trace *trace = search->trace;
	struct inference *infer = traced_function__enter(search->frame->function);

	if (!call__imports_from_std(infer, node->insn) || node->number >= MAX_LINKED_ARGUMENTS ||
	    !points_to_struct(infer, node->term, node->insn))
		return;
	for (u8 i = node->number + 1; i < MAX_LINKED_ARGUMENTS; i++) {
		struct target other =
			target__pointer(pointer__passed(infer, node->insn, i), node->insn, NULL);
		struct finding each;

		if (!points_to_struct(traced_function__enter(search->frame->function),
				      other.address, other.at))
			return;
		each = trace->follow(trace, search->frame, other);
		each.nr_pointers = 1;
		each.is_indexed = true;
		if (finding__has_owner(&each))
			return add_keeper(search, node->insn, "linked in by the call",
					  finding__guessed(each, HABIT_CALLED_ON));
	}
}

static void add_call(struct search *search, const struct use *argument, bool stays)
{
	struct trace_frame *callee = NULL;
	struct target inside;

	add_linking_call(search, argument);
	if (stays && !is_kept(&search->found) && search->found.kind != FOUND_LIBRARY)
		callee = descend(search, argument->insn);
	if (!callee)
		return;
	inside = *search->wanted;
	inside.address.value = pointer__received(callee->function->infer, argument->number);
	/* What a callee is only given to read, it makes no part of its container. */
	inside.is_new = receiver__may_write(callee->function->infer, inside.address.value);
	add_keeper(search, argument->insn, "handed to the call",
		   keepers__of_pointer(search->trace, callee, &inside));
}

/* What is stored on some paths and returned on others has a keeper only if the two agree. */
static void add_callers(struct search *search, u8 number)
{
	struct finding each;

	search->has_left = true;
	/* After a descent, the caller goes on by itself. */
	if (search->frame->nr_descents)
		return;
	each = trace__in_callers(search->trace, search->frame, keepers__of_result, search->wanted,
				 number);
	if (each.kind && is_kept(&search->found) && !finding__same_owner(&each, &search->found))
		search->found = finding__lost(OWNER_PATHS_DIFFER);
	else if (finding__has_owner(&each) && rank(&each) >= rank(&search->found))
		search->found = each;
}

/* The variable that holds the pointer, if it says more than `found`. */
static struct finding named(struct search *search, const struct pointer_uses *uses,
			    struct finding found)
{
	struct traced_function *function = search->frame->function;
	const struct named_value *variable = NULL, *declared = NULL;
	struct finding each;

	if (search->frame->nr_descents)
		return found;
	for (u32 i = 0; i < uses->nr_copies && !variable; i++)
		variable = traced_function__variable(function, uses->copies[i]);
	if (search->wanted->is_new && !search->has_left &&
	    !(variable && type__is_aggregate(variable->location->type)))
		declared = traced_function__declared_at(
			function, infer__value(function->infer, uses->copies[0])->insn);
	if (declared && (!variable || type__is_aggregate(declared->location->type)))
		each = finding__guessed(
			finding__behind_variable(search->frame, search->wanted, declared),
			HABIT_DECLARED_HERE);
	else if (variable)
		each = finding__behind_variable(search->frame, search->wanted, variable);
	else
		return found;
	/* A caller's name for the pointer says less than the container that it was made in. */
	return each.kind > found.kind || (each.kind == FOUND_POINTER && each.is_container &&
					  !found.is_container) ?
		       each :
		       found;
}

/* The uses of the pointer, or NULL if the trace has been here. */
static const struct pointer_uses *visit(struct search *search)
{
	struct trace *trace = search->trace;
	u32 id = search->wanted->address.value;

	if (!trace__visit(trace, search->frame, term__of(id, FORWARD)))
		return NULL;
	return traced_function__uses(search->frame->function, id);
}

static void add_stores(struct search *search, const struct pointer_uses *uses, bool to_stack)
{
	for (const struct use *use = uses->items; use < uses->items + uses->len; use++) {
		if (use->kind == USE_STORE &&
		    infer__value(search->frame->function->infer, use->address.value)->is_stack ==
			    to_stack)
			add_store(search, use->address, use->insn);
	}
}

struct finding keepers__of_stores(struct trace *trace, struct trace_frame *frame,
				  const struct target *target)
{
	struct search search = search__start(trace, frame, target);
	const struct pointer_uses *uses =
		target->address.value < NR_FIXED_VALUES ? NULL : visit(&search);

	if (uses) {
		add_stores(&search, uses, false);
		add_stores(&search, uses, true);
	}
	return search.found;
}

struct finding keepers__of_pointer(struct trace *trace, struct trace_frame *frame,
				   const struct target *target)
{
	struct search search = search__start(trace, frame, target);
	const struct pointer_uses *uses;
	bool is_returned;

	if (target->address.value < NR_FIXED_VALUES || ++trace->nr_steps > MAX_OWNER_STEPS)
		return search.found;
	uses = visit(&search);
	if (!uses)
		return NOTHING_NEW;
	is_returned = uses->result != NO_ARGUMENT;
	add_stores(&search, uses, false);
	if (is_returned && search.found.kind != FOUND_CONFLICT &&
	    !(is_kept(&search.found) && uses->is_always_stored))
		add_callers(&search, uses->result);
	/* What is returned is only spilled to the stack on its way. */
	if (!is_returned && !is_kept(&search.found))
		add_stores(&search, uses, true);
	if (finding__failed(&search.found, OWNER_PATHS_DIFFER))
		return named(&search, uses, finding__lost(OWNER_PATHS_DIFFER));
	if (!is_kept(&search.found))
		search.found = named(&search, uses, search.found);
	for (u32 i = 0; i < uses->len && !is_kept(&search.found) && !search.found.is_container;
	     i++) {
		if (uses->items[i].kind == USE_ARGUMENT)
			add_call(&search, &uses->items[i], !is_returned);
	}
	if (search.found.kind >= FOUND_LIBRARY || search.has_left || !target->is_new)
		return search.found;
	return receiver__follow(trace, frame, search.found);
}

struct finding keepers__of_result(struct trace *trace, struct call_place call,
				  const struct target *target, u8 number)
{
	const struct inference *infer = call.frame->function->infer;
	struct target result = target__indexed(*target);
	struct finding found;

	if (++trace->nr_steps > MAX_OWNER_STEPS)
		return finding__lost(OWNER_TOO_FAR);
	result.address.value = pointer__result(infer, call.insn, number);
	result.at = call.insn;
	if (infer->flow.code.insns.items[call.insn].class == INSN_CALL)
		found = keepers__of_pointer(trace, call.frame, &result);
	else
		found = trace__in_callers(trace, call.frame, keepers__of_result, target, number);
	found.frame = found.frame ?: call.frame;
	return trace__noted(trace, call.frame, call.insn, "returned to the call", found);
}

/* A load of the pointer at `place`, alone or as a part of a copy through a vector register. */
static void add_load(struct search *search, const struct access *load, struct term place)
{
	const struct flow *flow = &search->frame->function->infer->flow;
	s64 within = wrapping_difference(place.offset, load->address.offset);
	struct target loaded = *search->wanted;

	loaded.address.value = load->loaded;
	if (!within && load->size == POINTER_SIZE)
		return add_keeper(search, load->insn, "read back",
				  keepers__of_pointer(search->trace, search->frame, &loaded));
	vec__for_each(store, &flow->accesses) {
		if (store->stored.value == load->loaded && store->size == load->size)
			add_store(search, term__plus(store->address, within), store->insn);
	}
}

/* A callee that is given the temporary may move the pointer out of it. */
static void add_reading_call(struct search *search, u32 call, struct term place)
{
	const struct inference *infer = search->frame->function->infer;
	s64 within;
	u8 argument = uses__argument_around(infer, call, place, &within);
	struct trace_frame *callee;
	struct routine routine;

	if (call__is_routine(infer, call, &routine)) {
		struct term length = pointer__passed(infer, call, routine.length);

		if (argument == routine.read && routine.read != routine.written &&
		    length.value == VALUE_ZERO && length.offset > within)
			add_store(search,
				  term__plus(pointer__passed(infer, call, routine.written), within),
				  call);
		return;
	}
	callee = descend(search, call);
	if (callee) {
		const struct inference *inside = callee->function->infer;
		struct target given =
			target__pointer(term__of(pointer__received(inside, argument), within),
					NO_INDEX, search->wanted);

		add_keeper(search, call, "handed to the call",
			   keepers__of_contents(search->trace, callee, &given));
	}
}

/* With `place->at` at NO_INDEX, it is there when the function starts. */
struct finding keepers__of_contents(struct trace *trace, struct trace_frame *frame,
				    const struct target *place)
{
	const struct flow *flow = &frame->function->infer->flow;
	struct search search = search__start(trace, frame, place->then);
	const struct insn_list *readers;

	if (++trace->nr_steps > MAX_OWNER_STEPS ||
	    !trace__visit(trace, frame, term__plus(place->address, FORWARD)))
		return search.found;
	readers = traced_function__readers(frame->function, place->address, place->at);
	for (u32 i = 0; i < readers->len && !is_kept(&search.found); i++) {
		if (code__call(&flow->code, readers->items[i]))
			add_reading_call(&search, readers->items[i], place->address);
		for_each_access_of_insn(access, flow, readers->items[i]) {
			if (access->loaded && access__covers_pointer(access, place->address))
				add_load(&search, access, place->address);
		}
	}
	if (search.found.kind < FOUND_LIBRARY && !search.has_left && place->then->is_new &&
	    place->at != NO_INDEX)
		return receiver__follow(trace, frame, search.found);
	return finding__guessed(search.found, HABIT_LAST_STORE);
}
