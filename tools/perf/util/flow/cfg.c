// SPDX-License-Identifier: GPL-2.0-only
#include "util/flow/cfg.h"

#define DIRECT_SUCCESSORS 2 /* a jump's target, and the next instruction */

static bool ends_block(const struct code *code, u32 index)
{
	enum insn_class class = code->insns.items[index].class;

	return class == INSN_JUMP || class == INSN_RETURN || !code__falls_through(code, index);
}

static void split_into_blocks(struct cfg *cfg, struct arena *arena, const struct code *code,
			      const struct edges *computed_jumps)
{
	u32 nr_insns = code->insns.len, block = 0;
	bool *starts = arena__array(arena, bool, nr_insns + 1);

	starts[0] = starts[code->entry] = true;
	vec__for_each(jump, computed_jumps)
		starts[jump->to] = true;
	for (u32 i = 0; i < nr_insns; i++) {
		if (code->places.items[i].target != NO_INDEX)
			starts[code->places.items[i].target] = true;
		if (ends_block(code, i))
			starts[i + 1] = true;
	}
	cfg->nr_blocks = 0;
	for (u32 i = 0; i < nr_insns; i++)
		cfg->nr_blocks += starts[i];
	cfg->blocks = arena__array(arena, struct block, cfg->nr_blocks);
	cfg->block_of = arena__array(arena, u32, nr_insns);
	for (u32 i = 0; i < nr_insns; i++) {
		if (starts[i]) {
			block += i > 0;
			cfg->blocks[block] = (struct block){ .first = i,
							     .rank = NO_INDEX,
							     .dominator = NO_INDEX,
							     .loop = NO_INDEX,
							     .outer_loop = NO_INDEX };
		}
		cfg->blocks[block].last = i;
		cfg->block_of[i] = block;
	}
}

static void link_successors(struct cfg *cfg, struct arena *arena, const struct code *code,
			    const struct edges *computed_jumps)
{
	vec__for_each(jump, computed_jumps)
		cfg__block(cfg, jump->from)->successors.len++;
	for (u32 i = 0; i < cfg->nr_blocks; i++) {
		struct block_list *successors = &cfg->blocks[i].successors;
		u32 last = cfg->blocks[i].last, target = code->places.items[last].target;

		successors->items = arena__array(arena, u32, successors->len + DIRECT_SUCCESSORS);
		successors->len = 0;
		if (target != NO_INDEX)
			successors->items[successors->len++] = cfg->block_of[target];
		if (code__falls_through(code, last))
			successors->items[successors->len++] = i + 1;
	}
	vec__for_each(jump, computed_jumps) {
		struct block_list *successors = &cfg__block(cfg, jump->from)->successors;

		successors->items[successors->len++] = cfg->block_of[jump->to];
	}
}

struct dfs_frame {
	u32 block, next_successor;
};

/* Append the blocks that only `root` reaches, in reverse post-order. */
static void order_from(struct cfg *cfg, u32 root, struct dfs_frame *stack)
{
	u32 start = cfg->order.len, depth = 0;

	stack[depth++] = (struct dfs_frame){ root, 0 };
	cfg->blocks[root].rank = 0;
	while (depth) {
		struct dfs_frame *top = &stack[depth - 1];
		struct block_list *successors = &cfg->blocks[top->block].successors;
		u32 next;

		if (top->next_successor == successors->len) {
			cfg->order.items[cfg->order.len++] = stack[--depth].block;
			continue;
		}
		next = successors->items[top->next_successor++];
		if (cfg->blocks[next].rank == NO_INDEX) {
			cfg->blocks[next].rank = 0;
			stack[depth++] = (struct dfs_frame){ next, 0 };
		}
	}
	for (u32 low = start, high = cfg->order.len - 1; low < high; low++, high--) {
		u32 swapped = cfg->order.items[low];

		cfg->order.items[low] = cfg->order.items[high];
		cfg->order.items[high] = swapped;
	}
	for (u32 rank = start; rank < cfg->order.len; rank++) {
		cfg->blocks[cfg->order.items[rank]].rank = rank;
		cfg->blocks[cfg->order.items[rank]].is_orphan = start > 0;
	}
}

static bool is_padding(const struct code *code, const struct block *block)
{
	for (u32 i = block->first; i <= block->last; i++) {
		enum insn_class class = code->insns.items[i].class;

		if (class != INSN_NOP && class != INSN_TRAP && class != INSN_INVALID)
			return false;
	}
	return true;
}

static void order_blocks(struct cfg *cfg, struct arena *arena, const struct code *code)
{
	struct dfs_frame *stack = arena__array(arena, struct dfs_frame, cfg->nr_blocks);

	cfg->order = (struct block_list){ arena__array(arena, u32, cfg->nr_blocks), 0 };
	order_from(cfg, cfg->block_of[code->entry], stack);
	for (u32 i = 0; i < cfg->nr_blocks; i++) {
		if (cfg->blocks[i].rank == NO_INDEX && !is_padding(code, &cfg->blocks[i]))
			order_from(cfg, i, stack);
	}
}

/* In `order`, so that the edges that come from earlier blocks are first. */
static void link_predecessors(struct cfg *cfg, struct arena *arena)
{
	cfg->has_back_edges = false;
	for_each_edge(from, cfg->order) {
		for_each_edge(to, cfg->blocks[*from].successors) {
			cfg->blocks[*to].predecessors.len++;
			cfg->has_back_edges |= cfg->blocks[*to].rank <= cfg->blocks[*from].rank;
		}
	}
	for (u32 i = 0; i < cfg->nr_blocks; i++)
		cfg->blocks[i].predecessors = (struct block_list){
			arena__array(arena, u32, cfg->blocks[i].predecessors.len), 0
		};
	for_each_edge(from, cfg->order) {
		for_each_edge(to, cfg->blocks[*from].successors) {
			struct block_list *predecessors = &cfg->blocks[*to].predecessors;

			predecessors->items[predecessors->len++] = *from;
		}
	}
}

static u64 register_bit(u8 reg)
{
	return (u64)(reg < NR_REGS) << reg % NR_REGS;
}

static u64 registers_read(const struct code *code, u32 index, u64 arguments)
{
	const struct insn *insn = &code->insns.items[index];
	u64 read = code__call(code, index) ? arguments : 0;

	for (u8 i = 0; i < insn->nr_mems; i++)
		read |= register_bit(insn->mems[i].base) | register_bit(insn->mems[i].index);
	for (const struct op *op = insn->ops; op < insn->ops + insn->nr_ops; op++) {
		bool reads_src =
			!(BIT(op->kind) & (BIT(OP_LOAD) | BIT(OP_ADDRESS) | BIT(OP_SPECIAL)));

		read |= register_bit(op->src) * reads_src |
			register_bit(op->src2) * (op->kind != OP_COMPARE);
	}
	if (insn->flags & INSN_INDIRECT)
		read |= register_bit(insn->target_reg);
	if (insn->class == INSN_RETURN)
		read |= register_bit(code->abi->results[0]);
	return read;
}

static void find_live_registers(struct cfg *cfg, struct arena *arena, const struct code *code)
{
	u64 *written = arena__array(arena, u64, cfg->nr_blocks);
	bool changed = true;
	u64 arguments = 0;

	for (u8 i = 0; i < code->abi->nr_arguments; i++)
		arguments |= register_bit(code->abi->arguments[i]);
	for_each_edge(index, cfg->order) {
		struct block *block = &cfg->blocks[*index];

		block->live = BIT(code->arch->stack_pointer);
		for (u32 i = block->first; i <= block->last; i++) {
			block->live |= registers_read(code, i, arguments) & ~written[*index];
			written[*index] |= code->insns.items[i].written;
			if (code->insns.items[i].class == INSN_CALL)
				written[*index] |= code__call(code, i)->clobbers;
		}
	}
	while (changed) {
		changed = false;
		for (u32 rank = cfg->order.len; rank--;) {
			u32 index = cfg->order.items[rank];
			u64 live = cfg->blocks[index].live;

			for_each_edge(next, cfg->blocks[index].successors)
				live |= cfg->blocks[*next].live & ~written[index];
			changed |= live != cfg->blocks[index].live && cfg->has_back_edges;
			cfg->blocks[index].live = live;
		}
	}
}

void cfg__build(struct cfg *cfg, struct arena *arena, const struct code *code,
		const struct edges *computed_jumps)
{
	split_into_blocks(cfg, arena, code, computed_jumps);
	link_successors(cfg, arena, code, computed_jumps);
	order_blocks(cfg, arena, code);
	link_predecessors(cfg, arena);
	find_live_registers(cfg, arena, code);
}
