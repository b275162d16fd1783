// SPDX-License-Identifier: GPL-2.0-only
#include "util/flow/flow.h"

static struct address_range range_of_symbol(struct object *object, const char *name)
{
	const struct symbol *symbol = object__find_named(object, name);

	return symbol ? (struct address_range){ symbol->address,
						symbol->address + MAX(symbol->size, WORD_SIZE) } :
			(struct address_range){ 0 };
}

void flow__enter_object(struct flow *flow, struct object *object)
{
	const struct object_traits *traits = object__traits(object);
	struct special_addresses *special = &flow->special;

	flow->code.object = object;
	flow->code.arch = traits->arch;
	flow->execution.code = &flow->code;
	flow->execution.cfg = &flow->cfg;
	flow->execution.special = special;
	*special = (struct special_addresses){ .cpu_offset_in_cpu_area = -1 };
	if (!traits->arch->canary_offset || traits->kind != OBJECT_USER)
		special->canary = range_of_symbol(object, CANARY_SYMBOL);
	if (traits->kind == OBJECT_USER)
		return;
	if (!special->canary.high)
		special->canary = range_of_symbol(object, "__ref_stack_chk_guard");
	special->cpu_offset = range_of_symbol(object, "this_cpu_off");
	special->cpu_offsets = range_of_symbol(object, "__per_cpu_offset");
}

/*
 * A jump table is read from the values, and then adds edges to the graph that they came from. Gives
 * whether it has. Most tables show after one pass, and the rest of that run would be wasted.
 */
static bool run_and_extend(struct flow *flow, bool may_extend)
{
	struct execution *execution = &flow->execution;

	arena__deinit(&flow->arena);
	cfg__build(&flow->cfg, &flow->arena, &flow->code, &flow->computed_jumps);
	cfg__find_dominators(&flow->cfg, &flow->arena);
	execution__start(execution);
	if (may_extend && flow->cfg.has_back_edges &&
	    execution__find_jump_tables(execution, &flow->code, &flow->computed_jumps))
		return true;
	execution__finish(execution);
	return may_extend &&
	       (execution__find_jump_tables(execution, &flow->code, &flow->computed_jumps) ||
		execution__find_computed_gotos(execution, &flow->code, &flow->computed_jumps));
}

void flow__solve(struct flow *flow)
{
	flow->computed_jumps.len = flow->accesses.len = 0;
	for (unsigned int round = 1; run_and_extend(flow, round < MAX_JUMP_TABLE_ROUNDS); round++)
		;
	cfg__find_loops(&flow->cfg, &flow->arena);
	values__find_strides(&flow->execution.values);
	flow__index_accesses(flow);
	flow__trace_bits(flow);
}

void flow__deinit(struct flow *flow)
{
	arena__deinit(&flow->arena);
	if (flow->is_packed)
		return;
	code__deinit(&flow->code);
	execution__deinit(&flow->execution);
	vec__deinit(&flow->computed_jumps);
	vec__deinit(&flow->accesses);
}

struct term flow__before_reloads(const struct flow *flow, struct term term)
{
	const struct value *value = flow__value(flow, term.value);

	for (int copies = 0;
	     copies < MAX_RELOADS && value->kind == VALUE_LOAD && value->b.value != VALUE_NONE;
	     copies++) {
		term = term__plus(value->b, term.offset);
		value = flow__value(flow, term.value);
	}
	return term;
}
