// SPDX-License-Identifier: GPL-2.0-only
/* The stages of one function's analysis, in order. */
#include "util/infer/answer.h"
#include "util/infer/propagate.h"

static void lasting_results__deinit(struct lasting_results *results)
{
	u64map__deinit(&results->by_question);
	arena__deinit(&results->arena);
}

struct inference *infer__create(struct type_registry *registry, struct arena *arena)
{
	struct inference *infer = arena__new(arena, struct inference);

	infer->registry = registry;
	return infer;
}

void infer__leave_out_motion(struct inference *infer)
{
	infer->leaves_out_motion = true;
}

void infer__deinit(struct inference *infer)
{
	if (infer->other)
		infer__deinit(infer->other);
	free(infer->other);
	debug_function__deinit(&infer->function);
	flow__deinit(&infer->flow);
	vec__deinit(&infer->prototypes);
	vec__deinit(&infer->to_derive);
	u64map__deinit(&infer->callee_arguments);
	lasting_results__deinit(&infer->field_names);
	vec__deinit(&infer->statements);
	vec__deinit(&infer->spans);
	vec__deinit(&infer->derived);
	vec__deinit(&infer->stack_objects);
	u64map__deinit(&infer->stack_guesses);
	u64map__deinit(&infer->stack_searches);
	vec__deinit(&infer->source.scopes);
	vec__deinit(&infer->source.variables);
	vec__deinit(&infer->source.ranges);
	u64map__deinit(&infer->searches);
	lasting_results__deinit(&infer->replies);
	debug_function__deinit(&infer->callee);
	textbuf__deinit(&infer->text);
}

void infer__begin(struct inference *infer, struct object *object, struct debug_reader *reader,
		  u64 address)
{
	/* Questions often come one at a time about the same function. */
	if (infer->object == object && !infer->failure &&
	    code__find(&infer->flow.code, address) != NO_INDEX)
		return;
	infer__read_code(infer, object, reader, address);
}

void infer__analyse(struct inference *infer, struct object *object, struct debug_reader *reader,
		    u64 address)
{
	infer__begin(infer, object, reader, address);
	infer__make_claims(infer);
}

const struct address_range *infer__ranges(const struct inference *infer, size_t *count)
{
	*count = infer->function.ranges.len;
	return infer->function.ranges.items;
}

bool infer__next_insn(const struct inference *infer, u64 *address)
{
	u32 index = infer->failure ? NO_INDEX : code__count_below(&infer->flow.code, *address);

	if (index >= infer->flow.code.nr_decoded)
		return false;
	*address = infer->flow.code.places.items[index].address;
	return true;
}
