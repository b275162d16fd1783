// SPDX-License-Identifier: GPL-2.0-only
/* Dominators, by the iterative method of Cooper, Harvey and Kennedy, and natural loops. */
#include "util/flow/cfg.h"

static u32 common_dominator(const struct cfg *cfg, u32 a, u32 b)
{
	while (a != b && a != NO_INDEX && b != NO_INDEX) {
		if (cfg->blocks[a].rank > cfg->blocks[b].rank)
			a = cfg->blocks[a].dominator;
		else
			b = cfg->blocks[b].dominator;
	}
	return a == b ? a : NO_INDEX;
}

/* An orphan's way back into the function must not hide what dominates the code there. */
static bool update_dominator(struct cfg *cfg, struct block *block, bool with_back_edges)
{
	u32 dominator, old = block->dominator;

	if (!block->predecessors.len ||
	    cfg->blocks[block->predecessors.items[0]].rank >= block->rank)
		return false;
	dominator = block->predecessors.items[0];
	for_each_edge(from, block->predecessors) {
		const struct block *source = &cfg->blocks[*from];

		if (source->is_orphan == block->is_orphan &&
		    (with_back_edges || source->rank < block->rank))
			dominator = common_dominator(cfg, dominator, *from);
	}
	block->dominator = dominator;
	return dominator != old;
}

void cfg__find_dominators(struct cfg *cfg, struct arena *arena)
{
	u32 *sizes = arena__array(arena, u32, cfg->nr_blocks), next_root = 1;
	bool changed = cfg->has_back_edges;

	for_each_edge(index, cfg->order)
		update_dominator(cfg, &cfg->blocks[*index], false);
	while (changed) {
		changed = false;
		for_each_edge(index, cfg->order)
			changed |= update_dominator(cfg, &cfg->blocks[*index], true);
	}

	/* A dominator precedes its children in `order`, so two sweeps number the tree. */
	for (u32 rank = cfg->order.len; rank--;) {
		u32 index = cfg->order.items[rank], parent = cfg->blocks[index].dominator;

		sizes[index]++;
		if (parent != NO_INDEX)
			sizes[parent] += sizes[index];
	}
	for_each_edge(index, cfg->order) {
		struct block *block = &cfg->blocks[*index];
		u32 *next = block->dominator == NO_INDEX ? &next_root :
							   &cfg->blocks[block->dominator].tree_end;

		block->tree_start = *next;
		block->tree_end = *next + 1;
		*next += sizes[*index];
	}
}

static u32 outermost_known_loop(const struct cfg *cfg, u32 index)
{
	if (cfg->blocks[index].loop == NO_INDEX)
		return index;
	index = cfg->blocks[index].loop;
	while (cfg->blocks[index].outer_loop != NO_INDEX)
		index = cfg->blocks[index].outer_loop;
	return index;
}

/* Walk back from the head's back edges, stepping over inner loops, which are already marked. */
static void mark_loop(struct cfg *cfg, u32 head, u32 *stack)
{
	u32 depth = 0;

	stack[depth++] = head;
	while (depth) {
		const struct block *block = &cfg->blocks[stack[--depth]];

		for_each_edge(from, block->predecessors) {
			u32 index;

			if (!block__dominates(&cfg->blocks[head], &cfg->blocks[*from]))
				continue;
			cfg->blocks[head].loop = head;
			index = outermost_known_loop(cfg, *from);
			if (index == head)
				continue;
			if (cfg->blocks[index].loop == NO_INDEX)
				cfg->blocks[index].loop = head;
			else
				cfg->blocks[index].outer_loop = head;
			stack[depth++] = index;
		}
	}
}

void cfg__find_loops(struct cfg *cfg, struct arena *arena)
{
	u32 *stack = arena__array(arena, u32, cfg->nr_blocks + 1);

	for (u32 rank = cfg->order.len; cfg->has_back_edges && rank--;)
		mark_loop(cfg, cfg->order.items[rank], stack);
}

bool cfg__is_in_loop(const struct cfg *cfg, u32 insn, u32 loop_head)
{
	u32 loop = cfg__block(cfg, insn)->loop;

	while (loop != NO_INDEX && loop != loop_head)
		loop = cfg->blocks[loop].outer_loop;
	return loop != NO_INDEX;
}
