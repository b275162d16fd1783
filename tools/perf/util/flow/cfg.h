/* SPDX-License-Identifier: GPL-2.0-only */
/* A function's control-flow graph: blocks, their order, dominators, loops and live registers. */
#ifndef UTIL_FLOW_CFG_H
#define UTIL_FLOW_CFG_H

#include "lib/arena.h"
#include "util/flow/code.h"

struct edge {
	u32 from, to;
};

struct edges {
	struct edge *items;
	size_t len, capacity;
};

struct block_list {
	u32 *items;
	u32 len;
};

struct block {
	u32 first, last; /* instructions */
	struct block_list successors, predecessors;
	u32 rank;      /* its place in `order`; NO_INDEX for padding that nothing reaches */
	u32 dominator; /* the immediate one; NO_INDEX for a root */
	u32 tree_start, tree_end; /* its subtree of the dominator tree, in pre-order numbers */
	u32 loop;		  /* the head of its innermost loop, or NO_INDEX */
	u32 outer_loop;		  /* of a loop's head */
	u64 live;		  /* registers that may be read before they are written */
	/* Reached only in ways that the code does not show: exceptions, patched jumps, fixups. */
	bool is_orphan;
};

struct cfg {
	struct block *blocks;
	u32 nr_blocks;
	u32 *block_of;		 /* for each instruction */
	struct block_list order; /* reverse post-order from the entry, then from each orphan */
	bool has_back_edges;
};

#define for_each_edge(each, list)                                                                  \
	for (const u32 *each = (list).items; (each) < (list).items + (list).len; (each)++)

/*
 * Split `code` into blocks, and find their edges, order and live registers. `computed_jumps` are
 * the edges between instructions that jump tables give. All memory comes from `arena`.
 */
void cfg__build(struct cfg *cfg, struct arena *arena, const struct code *code,
		const struct edges *computed_jumps);

/* After cfg__build(), set each block's dominator and its place in the dominator tree. */
void cfg__find_dominators(struct cfg *cfg, struct arena *arena);
/* After that, set each block's innermost natural loop. */
void cfg__find_loops(struct cfg *cfg, struct arena *arena);

/* The block that holds an instruction. */
static inline struct block *cfg__block(const struct cfg *cfg, u32 insn)
{
	return &cfg->blocks[cfg->block_of[insn]];
}

/* False for padding between blocks, which has no steps or values. */
static inline bool cfg__is_reached(const struct cfg *cfg, u32 insn)
{
	return cfg__block(cfg, insn)->rank != NO_INDEX;
}

/* Whether every path to `b` runs through `a`; a block dominates itself. */
static inline bool block__dominates(const struct block *a, const struct block *b)
{
	return a->tree_start <= b->tree_start && b->tree_start < a->tree_end;
}

/* Whether every path to instruction `b` runs through instruction `a`. */
static inline bool cfg__dominates(const struct cfg *cfg, u32 a, u32 b)
{
	return cfg->block_of[a] == cfg->block_of[b] ?
		       a <= b :
		       block__dominates(cfg__block(cfg, a), cfg__block(cfg, b));
}

/* Whether an instruction is in the loop that this block heads, at any depth. */
bool cfg__is_in_loop(const struct cfg *cfg, u32 insn, u32 loop_head);

#endif
