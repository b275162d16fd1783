// SPDX-License-Identifier: GPL-2.0-only
/* The list of accesses, and what the code does with each value. */
#include "util/flow/flow.h"

static void add_access(struct flow *flow, u32 insn, struct term address, u32 size, u8 flags)
{
	u32 *last = &flow->usage[address.value].accesses;

	*vec__push_blank(&flow->accesses) = (struct access){ address, .insn = insn, .next = *last,
							     .size = size, .flags = flags };
	*last = flow->accesses.len;
}

static void index_insn(struct flow *flow, u32 index)
{
	const struct insn *insn = &flow->code.insns.items[index];
	const struct step *step = &flow->execution.steps.items[index];

	for (u8 i = 0; i < insn->nr_mems; i++) {
		const struct mem_operand *operand = &insn->mems[i];
		bool is_pair = operand->flags & MEM_PAIR;
		u32 size = MAX(operand->size >> is_pair, 1);

		if (!i)
			flow->first_access[index] = flow->accesses.len + 1;
		add_access(flow, index, step->addresses[i], size, operand->flags);
		if (is_pair)
			add_access(flow, index, term__plus(step->addresses[i], size), size,
				   operand->flags);
	}
}

static struct access *find_access(const struct flow *flow, u32 insn, struct term address)
{
	struct access *access = &flow->accesses.items[flow->first_access[insn] - 1];

	while (!term__equal(access->address, address) && access < vec__last(&flow->accesses) &&
	       access[1].insn == insn)
		access++;
	return access;
}

const struct access *flow__access_at(const struct flow *flow, u32 insn, struct term address)
{
	const struct access *access =
		flow->first_access[insn] ? find_access(flow, insn, address) : NULL;

	return access && term__equal(access->address, address) ? access : NULL;
}

static void note_operands(struct flow *flow, u32 id)
{
	const struct value *value = flow__value(flow, id);

	if (value->kind == VALUE_LOAD)
		find_access(flow, value->insn, value->a)->loaded = id;

	if (value->kind == VALUE_SUM && flow->usage[id].accesses &&
	    flow__value(flow, value->b.value)->modulus > 1 &&
	    value__is_integer(flow__value(flow, value->b.value)))
		flow->usage[value->a.value].indexed = flow->usage[id].accesses;
	if (value->kind == VALUE_SCALED ?
		    value->number != -1 :
		    value->kind == VALUE_PRODUCT || value->kind == VALUE_SHIFTED)
		flow->usage[value->a.value].is_number = true;
	for_each_input(input, &flow->execution.values, value) {
		if (!input->term.offset && input->term.value != id)
			flow->usage[input->term.value].merged_into = id;
	}
}

void flow__index_accesses(struct flow *flow)
{
	flow->usage = arena__array(&flow->arena, struct usage, flow->execution.values.len);
	flow->first_access = arena__array(&flow->arena, u32, flow->code.insns.len);
	for (u32 insn = 0; insn < flow->code.insns.len; insn++) {
		if (cfg__is_reached(&flow->cfg, insn))
			index_insn(flow, insn);
	}
	vec__for_each(use, &flow->execution.uses) {
		if (use->kind == USE_STORE)
			find_access(flow, use->insn, use->address)->stored = use->term;
		else if (use->kind == USE_CALL_TARGET)
			flow->usage[use->term.value].is_called = true;
	}
	for (u32 id = NR_FIXED_VALUES; id < flow->execution.values.len; id++)
		note_operands(flow, id);
}
