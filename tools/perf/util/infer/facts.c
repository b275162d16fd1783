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
	infer->known = arena__array(&infer->flow.arena, struct value_claims,
				    infer->flow.execution.values.len);
	infer->statements.len = infer->spans.len = infer->derived.len = 0;
	infer->stack_objects.len = infer->nr_sorted_objects = 0;
	infer->has_passed_types = false;
	infer->clock = infer->uses_stated_at = 0;
	infer->is_past_limit = infer->flow.execution.nr_slots == MAX_SLOTS;
	u64map__clear(&infer->stack_guesses);
	u64map__clear(&infer->stack_searches);
	infer__mark_wanted(infer);
	infer__find_untracked(infer);
	infer__seed_variables(infer);
	infer__seed_conventions(infer);
	infer__propagate(infer);
}

static bool is_analysis_of(const struct inference *other, const struct inference *infer,
			   u64 address)
{
	return other->asked_at == address && other->reader == infer->reader &&
	       other->generation == infer->reader->generation && !other->has_passed_types;
}

/* Move to the front the analysis of this address, or else a new one or the one unused longest. */
static struct inference *take_other(struct inference *infer, u64 address)
{
	struct inference **link = &infer->other, *other;

	for (unsigned int kept = 1;
	     *link && kept < MAX_OTHERS_KEPT && !is_analysis_of(*link, infer, address); kept++)
		link = &(*link)->other;
	other = *link ?: xcalloc(1, sizeof(*other));
	*link = other->other;
	other->other = infer->other;
	other->is_other = true;
	infer->other = other;
	return other;
}

struct inference *infer__analyse_other(struct inference *infer, u64 address)
{
	struct inference *other;

	/* Entering another unit could end the life of this function's types. */
	if (!debug_reader__is_in_unit(infer->reader, address))
		return NULL;
	other = take_other(infer, address);
	if (!is_analysis_of(other, infer, address)) {
		other->asked_at = address;
		other->generation = infer->reader->generation;
		other->has_passed_types = false;
		other->flow.code.clobbers = infer->flow.code.clobbers;
		infer__read_code(other, infer->object, infer->reader, address);
		infer->flow.code.clobbers = other->flow.code.clobbers;
		other->flow.code.clobbers = (struct u64map){ 0 };
		if (!other->failure)
			infer__find_facts(other);
		/* Under LTO the two see other units, and an answer must not depend on what was
		 * kept. */
		debug_reader__return_to(infer->reader, &infer->function);
	}
	return other->failure ? NULL : other;
}
