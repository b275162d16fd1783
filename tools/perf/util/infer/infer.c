// SPDX-License-Identifier: GPL-2.0-only
/* The stages of one function's analysis, in order. */
#include "util/infer/propagate.h"

#include <string.h>

#include "util/infer/heuristics/heuristic.h"

static struct inference *analyse_caller(struct inference *infer, u64 address)
{
	/* Entering another unit could end the life of this function's types. */
	if (!debug_reader__is_in_unit(infer->reader, address))
		return NULL;
	if (!infer->caller) {
		infer->caller = infer__create(infer->registry);
		infer->caller->is_caller = true;
	}
	infer->caller->object = NULL;
	infer__analyse(infer->caller, infer->object, infer->reader, address);
	return infer->caller->failure ? NULL : infer->caller;
}

struct inference *infer__create(struct type_registry *registry)
{
	struct inference *infer = xcalloc(1, sizeof(*infer));

	infer->registry = registry;
	infer->analyse_caller = analyse_caller;
	return infer;
}

void infer__destroy(struct inference *infer)
{
	if (infer->caller)
		infer__destroy(infer->caller);
	debug_function__deinit(&infer->function);
	flow__deinit(&infer->flow);
	vec__deinit(&infer->prototypes);
	vec__deinit(&infer->statements);
	vec__deinit(&infer->spans);
	vec__deinit(&infer->derived);
	vec__deinit(&infer->stack_variables);
	vec__deinit(&infer->stack_hints);
	textbuf__deinit(&infer->text);
	free(infer);
}

/* A kernel that keeps a pointer to its per-CPU area in a register has the CPU's offset in there. */
static void enter_object(struct inference *infer)
{
	const struct object_traits *traits = object__traits(infer->object);
	struct type *cpu_area = NULL;

	flow__enter_object(&infer->flow, infer->object);
	if (traits->kind != OBJECT_USER && traits->arch->cpu_area_type && infer->reader)
		cpu_area = debug_reader__struct_named(infer->reader, traits->arch->cpu_area_type);
	if (!cpu_area)
		return;
	for_each_member(member, cpu_area) {
		if (member->name && strcmp(member->name, traits->arch->cpu_offset_member) == 0)
			infer->flow.special.cpu_offset_in_cpu_area = member->offset;
	}
}

static void find_types(struct inference *infer)
{
	infer->known = arena__array(&infer->flow.arena, struct value_claims,
				    infer->flow.execution.values.len);
	infer->statements.len = infer->spans.len = infer->derived.len = 0;
	infer->stack_variables.len = infer->stack_hints.len = 0;
	infer->clock = infer->uses_stated_at = 0;
	infer__mark_wanted(infer);
	infer__seed_variables(infer);
	infer__seed_conventions(infer);
	infer__propagate(infer);
	infer__guess(infer);
}

void infer__analyse(struct inference *infer, struct object *object, struct debug_reader *reader,
		    u64 address)
{
	bool is_new_object = infer->object != object;

	/* Questions often come one at a time about the same function. */
	if (!is_new_object && !infer->failure && code__find(&infer->flow.code, address) != NO_INDEX)
		return;
	infer->object = object;
	infer->reader = reader;
	if (is_new_object)
		enter_object(infer);
	infer->failure = infer__load_function(infer, address);
	if (!infer->failure)
		find_types(infer);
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
