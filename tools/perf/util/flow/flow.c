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

/* A jump table is read from the values, and then adds edges to the graph that they came from. */
void flow__solve(struct flow *flow)
{
	unsigned int rounds = 0;

	flow->computed_jumps.len = flow->accesses.len = 0;
	do {
		arena__deinit(&flow->arena);
		cfg__build(&flow->cfg, &flow->arena, &flow->code, &flow->computed_jumps);
		cfg__find_dominators(&flow->cfg, &flow->arena);
		execution__run(&flow->execution);
	} while (++rounds < MAX_JUMP_TABLE_ROUNDS &&
		 execution__find_jump_tables(&flow->execution, &flow->code, &flow->computed_jumps));
	cfg__find_loops(&flow->cfg, &flow->arena);
	values__find_strides(&flow->execution.values);
	flow__index_accesses(flow);
	flow__trace_bits(flow);
}

void flow__deinit(struct flow *flow)
{
	arena__deinit(&flow->arena);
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
