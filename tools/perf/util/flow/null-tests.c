// SPDX-License-Identifier: GPL-2.0-only
/*
 * Where a pointer is known to be null. After `test %rbp,%rbp; je join`, a compiler that needs a
 * null of another type uses %rbp as it is. The type of what was tested must not reach the merge.
 */
#include "util/flow/execution.h"

/* Flags are not tracked, so only these are trusted to leave them alone. */
static bool only_moves(const struct insn *insn)
{
	for (const struct op *op = insn->ops; op < insn->ops + insn->nr_ops; op++) {
		bool is_move = op->kind == OP_ADD && op->src2 == REG_NONE;

		if (!is_move && op->kind != OP_LOAD && op->kind != OP_STORE &&
		    op->kind != OP_ADDRESS && op->kind != OP_EXTEND)
			return false;
	}
	return insn->nr_ops || insn->class == INSN_NOP;
}

static const struct op *find_comparison(const struct insn *insn)
{
	for (const struct op *op = insn->ops; op < insn->ops + insn->nr_ops; op++) {
		if (op->kind == OP_COMPARE)
			return op;
	}
	return NULL;
}

/* The register that holds, at the block's end, what its jump compares with zero; or REG_NONE. */
static u8 tested_register(const struct code *code, const struct block *block)
{
	const struct insn *jump = &code->insns.items[block->last];
	u64 overwritten = 0;

	if (jump->class != INSN_JUMP || !(jump->flags & (INSN_IF_EQUAL | INSN_IF_UNEQUAL)))
		return REG_NONE;
	for (u32 index = block->last + 1; index-- > block->first;) {
		const struct insn *insn = &code->insns.items[index];
		const struct op *comparison = find_comparison(insn);

		if (comparison)
			return insn->condition == jump->condition && comparison->src < NR_REGS &&
					       comparison->src2 == REG_NONE && !comparison->imm &&
					       !(overwritten & BIT(comparison->src)) ?
				       comparison->src :
				       REG_NONE;
		if (insn != jump && (insn->class == INSN_CALL || !only_moves(insn)))
			break;
		overwritten |= insn->written;
	}
	return REG_NONE;
}

/* Whether the edge is followed only if the test at the end of `from` found a null. */
static bool is_null_edge(const struct execution *execution, u32 from, u32 to)
{
	const struct block *source = &execution->cfg->blocks[from];
	const struct insn *insns = execution->code->insns.items, *jump = &insns[source->last];
	u64 address = insns[execution->cfg->blocks[to].first].address;
	bool is_taken = address == jump->target;
	bool falls_through = address == jump->address + jump->length;

	return execution->blocks.items[from].null_if_equal.value != VALUE_NONE &&
	       is_taken != falls_through && is_taken == !!(jump->flags & INSN_IF_EQUAL);
}

static u32 dominating_test(const struct execution *execution, u32 block)
{
	u32 dominator = execution->cfg->blocks[block].dominator;

	return dominator == NO_INDEX ? NO_INDEX : execution->blocks.items[dominator].null_test;
}

void execution__find_null_tests(struct execution *execution)
{
	for_each_edge(index, execution->cfg->order) {
		const struct block *block = &execution->cfg->blocks[*index];
		struct block_state *state = &execution->blocks.items[*index];
		u8 tested = tested_register(execution->code, block);
		bool follows_test = block->predecessors.len == 1 && block->dominator != NO_INDEX &&
				    is_null_edge(execution, block->dominator, *index);

		state->null_test = follows_test ? *index : dominating_test(execution, *index);
		state->null_if_equal = tested == REG_NONE ?
					       term__of(VALUE_NONE, 0) :
					       execution__term(execution, state->after, tested);
	}
}

bool execution__is_null_on_edge(const struct execution *execution, u32 from, u32 to,
				struct term term)
{
	const struct block_state *states = execution->blocks.items;
	u32 test = states[from].null_test;

	if (term__equal(term, states[from].null_if_equal) && is_null_edge(execution, from, to))
		return true;
	for (int i = 0; i < MAX_NULL_TESTS && test != NO_INDEX; i++) {
		if (term__equal(term, states[execution->cfg->blocks[test].dominator].null_if_equal))
			return true;
		test = dominating_test(execution, test);
	}
	return false;
}
