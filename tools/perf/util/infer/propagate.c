// SPDX-License-Identifier: GPL-2.0-only
/*
 * Propagation: the iteration that carries claims forward and backward. In
 *
 *	v2 = load v1		v1 is a `struct queue *`, whose first member is a `void *`
 *	v3 = merge(v2, v4)	the head of a loop
 *	v4 = load v3 + 8
 *	store v3 at v1 + 16	a member of type `struct job *`
 *
 * each round takes three steps. Forward, it derives claims from each value's operands: none in the
 * first round, as v2 is a `void *`. Then it states what typed uses show: the store makes v3 a
 * `struct job *`. Backward, it passes what is stated of a merge to its inputs, here v2 and v4. The
 * second round derives v4 from the member at offset 8 of a job, and the third finds nothing new.
 *
 * A clock stamps each change, so a round looks again only at values whose operands have changed.
 */
#include "util/infer/propagate.h"

static void want(struct inference *infer, u32 id, u32 *pending, u32 *nr_pending)
{
	if (!infer->known[id].is_wanted) {
		infer->known[id].is_wanted = true;
		infer->known[id].is_only_passed = infer->has_passed_types;
		pending[(*nr_pending)++] = id;
	}
}

static void want_operands(struct inference *infer, u32 *pending, u32 nr_pending)
{
	while (nr_pending) {
		const struct value *value = infer__value(infer, pending[--nr_pending]);

		if (value->kind == VALUE_LOAD || value->kind == VALUE_SUM ||
		    (value->kind == VALUE_SCALED && value->number == -1)) {
			want(infer, value->a.value, pending, &nr_pending);
			want(infer, value->b.value, pending, &nr_pending);
		}
		for_each_input(input, &infer->flow.execution.values, value)
			want(infer, input->term.value, pending, &nr_pending);
	}
}

static bool is_to_be_derived(const struct inference *infer, u32 id)
{
	const struct value *value = infer__value(infer, id);

	return value->kind >= VALUE_LOAD && value->kind <= VALUE_SUM &&
	       infer->known[id].is_wanted && !value->is_stack;
}

/* Most values are numbers; only those that lead to an address are worth typing. */
void infer__mark_wanted(struct inference *infer)
{
	u32 *pending = arena__array(&infer->flow.arena, u32, infer->flow.execution.values.len),
	    nr_pending = 0;

	struct routine routine;

	vec__for_each(access, &infer->flow.accesses)
		want(infer, access->address.value, pending, &nr_pending);
	vec__for_each(call, &infer->flow.code.calls) {
		bool is_routine =
			call->name && routine__find(infer->flow.code.arch, call->name, &routine);

		if (!cfg__is_reached(&infer->flow.cfg, call->insn))
			continue;
		for_each_use(use, &infer->flow.execution, call->insn) {
			if (use->kind == USE_CALL_TARGET ||
			    (use->kind == USE_ARGUMENT &&
			     (infer->is_other ||
			      (is_routine &&
			       (use->number == routine.read || use->number == routine.written ||
				use->number == routine.compared)))))
				want(infer, use->term.value, pending, &nr_pending);
		}
	}
	want_operands(infer, pending, nr_pending);
	infer->to_derive.len = 0;
	for (u32 id = NR_FIXED_VALUES; id < infer->flow.execution.values.len; id++) {
		if (is_to_be_derived(infer, id))
			vec__push(&infer->to_derive, id);
	}
}

void infer__type_passed_values(struct inference *infer)
{
	size_t count = infer->flow.execution.values.len;
	u32 *pending, nr_pending = 0;

	if (infer->has_passed_types)
		return;
	infer->has_passed_types = true;
	pending = arena__array(&infer->flow.arena, u32, count);
	vec__for_each(use, &infer->flow.execution.uses)
		want(infer, use->term.value, pending, &nr_pending);
	want_operands(infer, pending, nr_pending);
	for (u32 id = NR_FIXED_VALUES; id < count; id++) {
		if (is_to_be_derived(infer, id) && !infer->known[id].derived_at)
			infer__derive(infer, id);
	}
}

static bool changed_since(const struct inference *infer, u32 id, u32 time)
{
	return infer->known[id].changed_at >= time;
}

static bool operands_changed(const struct inference *infer, u32 id)
{
	const struct value *value = infer__value(infer, id);
	u32 time = infer->known[id].derived_at;

	if (value->kind == VALUE_RESULT) {
		for_each_use(use, &infer->flow.execution, value->insn) {
			if (use->kind == USE_CALL_TARGET &&
			    changed_since(infer, use->term.value, time))
				return true;
		}
	}
	for_each_input(input, &infer->flow.execution.values, value) {
		if (input->term.value != id && changed_since(infer, input->term.value, time))
			return true;
	}
	return changed_since(infer, value->a.value, time) ||
	       changed_since(infer, value->b.value, time);
}

static void derive_all(struct inference *infer)
{
	vec__for_each(id, &infer->to_derive) {
		if (operands_changed(infer, *id))
			infer__derive(infer, *id);
	}
}

/* Whether the variables of a slot in the frame tell nothing of what a store puts there. */
static bool says_nothing(struct inference *infer, const struct use *store)
{
	/* A slot may be shared with whatever else is spilled. */
	if (infer__holds_spill(infer, store->address, store->insn))
		return true;
	/*
	 * Outside their scopes it may be a temporary's, such as a formatting macro's list of
	 * pointers. To type another part of the frame by it would mislead every access there.
	 */
	return infer__value(infer, store->term.value)->is_stack &&
	       !infer__stack_variable(infer, store->address, store->insn);
}

static void state_stored(struct inference *infer, const struct use *store)
{
	struct field_candidates fields;
	struct type *pointee;
	struct choice choice;
	struct claim claim;

	if (infer__value(infer, store->address.value)->is_stack && says_nothing(infer, store))
		return;
	if (!infer__choose(infer, store->address, POINTER_SIZE, store->insn, &choice) ||
	    choice.claim.is_unconfirmed || choice.claim.is_spill || choice.fit != FIT_EXACT)
		return;
	choice__find_fields(&choice, &fields);
	pointee = fields.len == 1 ? field__pointee(&fields.items[0], choice.claim.type) : NULL;
	if (!pointee || pointee->kind == TYPE_VTABLE)
		return;
	claim = claim__to(pointee, ORIGIN_STORED,
			  fields.items[0].depth ? field__leaf(&fields.items[0])->name :
						  choice.claim.name,
			  store->insn);
	claim.trust = MIN(claim.trust, choice.claim.trust);
	claim.guess = choice.claim.guess;
	infer__state(infer, flow__before_reloads(&infer->flow, store->term), claim);
}

static void state_indirect_call(struct inference *infer, u32 insn)
{
	const struct heuristic *guess;
	struct type *prototype = infer__prototype_of_call(infer, insn, &guess);

	infer__state_arguments(infer, insn, prototype, guess);
}

static void state_uses(struct inference *infer, u32 since)
{
	vec__for_each(use, &infer->flow.execution.uses) {
		if (use->kind == USE_STORE && use->number == POINTER_SIZE &&
		    infer->known[flow__before_reloads(&infer->flow, use->term).value].is_wanted &&
		    !term__is_constant(use->term) &&
		    changed_since(infer, use->address.value, since))
			state_stored(infer, use);
		else if (use->kind == USE_CALL_TARGET &&
			 changed_since(infer, use->term.value, since))
			state_indirect_call(infer, use->insn);
	}
}

/* What is stated of a merge was already so of its inputs. */
static void spread_to_inputs(struct inference *infer, u32 id)
{
	const struct value *merge = infer__value(infer, id);
	u32 number = infer->known[id].statements, newest = number;
	/* A conditional move drops one input, which the code before it may have used as anything.
	 */
	bool is_select =
		merge->nr_inputs &&
		infer->flow.execution.values.inputs.items[merge->first_input].insn == merge->insn;

	for (; number > infer->known[id].spread_statements;
	     number = infer->statements.items[number - 1].next) {
		struct claim claim = infer->statements.items[number - 1].claim;
		bool is_certain = infer->flow.cfg.block_of[claim.insn] ==
					  infer->flow.cfg.block_of[merge->insn] &&
				  !is_select;

		if (!claim__is_aggregate(&claim) || claim.guess)
			continue;
		claim.trust = MIN(claim.trust, is_certain ? TRUST_LATER : TRUST_ELSEWHERE);
		claim.is_spread = true;
		for_each_input(input, &infer->flow.execution.values, merge) {
			claim.insn = input->insn;
			if (input->term.value != id && infer->known[input->term.value].is_wanted &&
			    !infer__value(infer, input->term.value)->is_stack &&
			    (!input->term.offset || input->term.value < id ||
			     infer__value(infer, input->term.value)->kind != VALUE_MERGE))
				infer__state(infer, input->term, claim);
		}
	}
	infer->known[id].spread_statements = newest;
}

void infer__propagate(struct inference *infer)
{
	for (unsigned int round = 0; round < MAX_ROUNDS; round++) {
		u32 since = infer->uses_stated_at, changes = infer->nr_changes;

		infer__sort_stack_objects(infer);
		derive_all(infer);
		infer->uses_stated_at = ++infer->clock;
		state_uses(infer, since);
		for (u32 id = infer->flow.execution.values.len; id-- > NR_FIXED_VALUES;) {
			if (infer__value(infer, id)->nr_inputs &&
			    infer->known[id].statements > infer->known[id].spread_statements)
				spread_to_inputs(infer, id);
		}
		if (changes == infer->nr_changes &&
		    infer->nr_sorted_objects == infer->stack_objects.len)
			return;
	}
	infer__sort_stack_objects(infer);
	infer->is_past_limit = true;
}
