// SPDX-License-Identifier: GPL-2.0-only
/* The stages that find the facts about one function, in order. */
#include "util/infer/propagate.h"
#include "util/infer/untracked.h"

void infer__read_code(struct inference *infer, struct object *object, struct debug_reader *reader,
		      u64 address)
{
	bool is_new_object = infer->object != object;

	infer->object = object;
	infer->reader = reader;
	if (is_new_object)
		infer__enter_object(infer);
	infer->failure = infer__load_function(infer, address);
	infer->has_claims = false;
}

void infer__find_facts(struct inference *infer)
{
	infer->has_claims = true;
	infer->settled = NULL;
	infer->are_guesses_past_limit = false;
	infer->known = arena__array(&infer->flow.arena, struct value_claims,
				    infer->flow.execution.values.len);
	infer->statements.len = infer->spans.len = infer->derived.len = 0;
	vec__reserve(&infer->stack_objects, 1);
	infer->stack_objects.len = infer->nr_sorted_objects = 0;
	infer->has_passed_types = false;
	infer->clock = infer->uses_stated_at = 0;
	infer->is_past_limit = infer->flow.execution.nr_slots == MAX_SLOTS;
	u64map__clear(&infer->stack_guesses);
	u64map__clear(&infer->stack_searches);
	u64map__clear(&infer->callee_arguments);
	infer__mark_wanted(infer);
	infer__find_untracked(infer);
	infer__seed_variables(infer);
	infer__seed_conventions(infer);
	infer__propagate(infer);
}

struct inference *infer__analyse_other(struct inference *infer, u64 address)
{
	/* Entering another unit could end the life of this function's types. */
	if (!debug_reader__is_in_unit(infer->reader, address))
		return NULL;
	if (!infer->other) {
		infer->other = xcalloc(1, sizeof(*infer->other));
		infer->other->is_other = true;
	}
	infer__read_code(infer->other, infer->object, infer->reader, address);
	if (!infer->other->failure)
		infer__find_facts(infer->other);
	/* Under LTO, the two functions may see the declarations of different source files. */
	debug_reader__return_to(infer->reader, &infer->function);
	return infer->other->failure ? NULL : infer->other;
}
