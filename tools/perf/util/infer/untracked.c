// SPDX-License-Identifier: GPL-2.0-only
#include "util/infer/untracked.h"

/* For each instruction, how many of those before it write `reg`. */
static u32 *count_writes(struct flow *flow, u8 reg)
{
	const struct code *code = &flow->code;
	u32 *writes = arena__array(&flow->arena, u32, code->nr_decoded + 1);

	for (u32 i = 0; i < code->nr_decoded; i++) {
		const struct insn *insn = &code->insns.items[i];
		u64 written = insn->written |
			      (insn->class == INSN_CALL ? code__call(code, i)->clobbers : 0);

		writes[i + 1] = writes[i] + (written & BIT(reg) && code__falls_through(code, i));
	}
	return writes;
}

static bool is_one_register(const struct inference *infer, const struct location *location)
{
	return !location->is_listed && location->is_value && !location->is_loaded &&
	       location->base == BASE_REGISTER &&
	       location->reg != infer->flow.code.arch->stack_pointer;
}

/* A variable has one location for each range of its scope. */
static bool is_same_variable(const struct location *a, const struct location *b)
{
	return a->name == b->name && a->type == b->type && a->scope == b->scope &&
	       a->depth == b->depth && a->reg == b->reg && a->is_listed == b->is_listed;
}

void infer__find_untracked(struct inference *infer)
{
	const struct location *locations = infer->function.locations.items;
	size_t count = infer->function.locations.len;
	const struct code *code = &infer->flow.code;
	u32 *writes_of[NR_REGS] = { 0 };

	infer->is_untracked = arena__array(&infer->flow.arena, bool, count);
	infer->has_untracked = false;
	for (size_t first = 0, end; first < count && !infer->function.is_all_tracked; first = end) {
		bool is_written = false;
		u32 *writes;

		end = first + 1;
		if (!is_one_register(infer, &locations[first]))
			continue;
		writes = writes_of[locations[first].reg] ?:
				 count_writes(&infer->flow, locations[first].reg);
		writes_of[locations[first].reg] = writes;
		for (end = first;
		     end < count && is_same_variable(&locations[first], &locations[end]); end++) {
			u32 low = code__count_below(code, locations[end].code.low);
			u32 high = code__count_below(code, locations[end].code.high);

			/* What the scope's last instruction writes is seen only outside it. */
			is_written |= low < high && writes[high - 1] != writes[low];
		}
		for (size_t i = first; i < end; i++)
			infer->is_untracked[i] = is_written;
		infer->has_untracked |= is_written;
	}
}
