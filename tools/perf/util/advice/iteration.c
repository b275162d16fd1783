// SPDX-License-Identifier: GPL-2.0-only
#include "util/advice/iteration.h"

#include <string.h>

/* In blocks, from a seeming exit of a loop to its head. */
#define LONGEST_WAY_BACK 4

static bool is_in_iteration(const struct trail *trail, u32 frame, u32 insn)
{
	const struct cfg *cfg = &trail->frames[frame].flow->cfg;

	return cfg__is_reached(cfg, insn) &&
	       (frame < trail->outermost || cfg__is_in_loop(cfg, insn, trail->loop));
}

/* A loop with two entries is no natural loop, so some of its blocks seem to lie outside it. */
static bool comes_back(const struct cfg *cfg, u32 block, u32 head, int steps)
{
	if (block == head || !steps || block == cfg->blocks[head].dominator)
		return block == head;
	for_each_edge(next, cfg->blocks[block].successors) {
		if (cfg->blocks[block].successors.len <= 2 &&
		    comes_back(cfg, *next, head, steps - 1))
			return true;
	}
	return false;
}

/* A branch that may be mispredicted. One that leaves the loop, as a bounds check does, is not. */
static bool forks(const struct trail *trail, u32 frame, u32 insn)
{
	const struct cfg *cfg = &trail->frames[frame].flow->cfg;
	const struct block *block = cfg__block(cfg, insn);
	u32 nr_ways = 0;

	if (insn != block->last)
		return false;
	for_each_edge(next, block->successors)
		nr_ways += is_in_iteration(trail, frame, cfg->blocks[*next].first) ||
			   (frame == trail->outermost &&
			    comes_back(cfg, *next, trail->loop, LONGEST_WAY_BACK));
	return nr_ways > 1;
}

/* Go has no prefetch of its own, and unoptimized code inlines nothing: both call a function. */
static bool is_prefetch(const struct code *code, u32 at)
{
	const struct insn *insn = &code->insns.items[at];
	const struct call *call = code__call(code, at);

	return (insn->nr_mems && insn->mems[0].flags & MEM_PREFETCH) ||
	       (call && call->name && strcasestr(call->name, "prefetch"));
}

static bool is_in_inner_loop(const struct trail *trail, u32 frame, u32 insn)
{
	return cfg__block(&trail->frames[frame].flow->cfg, insn)->loop !=
	       (frame == trail->outermost ? trail->loop : NO_INDEX);
}

static void add_samples(const struct trail *trail, u32 frame, struct iteration *iteration)
{
	const struct type_view *view = trail->finder->view;
	const struct flow *flow = trail->frames[frame].flow;
	const struct symbol *function = flow__function(flow);

	vec__for_each(viewed, &view->types) {
		vec__for_each(site, &viewed->sites) {
			u32 insn = site->place->symbol == function ?
					   code__find(&flow->code, site->code.address) :
					   NO_INDEX;
			double percent;

			if (insn == NO_INDEX || !is_in_iteration(trail, frame, insn))
				continue;
			percent = type_view__share_of_tally(view, &site->tally);
			iteration->percent += percent;
			iteration->own_percent +=
				is_in_inner_loop(trail, frame, insn) ? 0 : percent;
		}
	}
}

static struct term unextended(const struct flow *flow, struct term term)
{
	const struct value *value;

	term = flow__before_reloads(flow, term);
	value = flow__value(flow, term.value);
	return value->kind == VALUE_EXTENDED ? term__plus(value->a, term.offset) : term;
}

/* The steps that a loop's counter takes to a limit which is its first value plus a constant. */
static u64 count_steps(const struct flow *flow, u32 loop, struct term counter, struct term limit)
{
	const struct value *merge = flow__value(flow, unextended(flow, counter).value);
	s64 stride;

	if (merge->kind != VALUE_MERGE || flow->cfg.block_of[merge->insn] != loop)
		return 0;
	stride = flow__motion_at(flow, counter, merge->insn).stride;
	for_each_input(first, &flow->execution.values, merge) {
		if (stride && first->term.value == limit.value &&
		    !cfg__is_in_loop(&flow->cfg, first->insn, loop))
			return magnitude(wrapping_difference(limit.offset, first->term.offset)) /
			       magnitude(stride);
	}
	return 0;
}

/* Only a test that ends an iteration counts: `if (i == 3)` in the body does not. */
static u64 count_iterations(const struct flow *flow, u32 loop)
{
	for_each_edge(from, flow->cfg.blocks[loop].predecessors) {
		const struct block *latch = &flow->cfg.blocks[*from];
		u32 at = latch->last - 1;
		const struct op *test;
		struct term a, b;

		if (latch->first == latch->last || latch->successors.len < 2 ||
		    !cfg__is_in_loop(&flow->cfg, at, loop) ||
		    flow->code.insns.items[at].nr_ops != 1)
			continue;
		test = flow->code.insns.items[at].ops;
		if (test->kind != OP_COMPARE || test->src >= flow->code.arch->nr_regs ||
		    (test->src2 != REG_NONE && test->src2 >= flow->code.arch->nr_regs))
			continue;
		a = flow__register_before(flow, at, test->src);
		b = test->src2 == REG_NONE ? term__of(VALUE_ZERO, test->imm) :
					     flow__register_before(flow, at, test->src2);
		return count_steps(flow, loop, a, b) ?: count_steps(flow, loop, b, a);
	}
	return 0;
}

struct iteration trail__iteration(const struct trail *trail)
{
	struct iteration iteration = { .is_straight = true };

	for (u32 frame = 0; frame <= trail->outermost; frame++) {
		const struct flow *flow = trail->frames[frame].flow;

		for (u32 at = 0; at < flow->code.nr_decoded; at++) {
			bool calls = flow->code.insns.items[at].class == INSN_CALL &&
				     at != trail->frames[frame].insn;

			if (!is_in_iteration(trail, frame, at))
				continue;
			iteration.length++;
			iteration.prefetches |= is_prefetch(&flow->code, at);
			iteration.is_straight &= !calls && !forks(trail, frame, at);
			iteration.is_open |= calls || is_in_inner_loop(trail, frame, at);
		}
		add_samples(trail, frame, &iteration);
	}
	iteration.count = count_iterations(trail->frames[trail->outermost].flow, trail->loop);
	return iteration;
}

/* As a failed bounds check does. */
static bool aborts(const struct flow *flow, const struct block *block)
{
	for (int steps = 0; steps < LONGEST_WAY_BACK && block->successors.len == 1; steps++)
		block = &flow->cfg.blocks[block->successors.items[0]];
	return !block->successors.len && flow->code.insns.items[block->last].class != INSN_RETURN &&
	       flow->code.insns.items[block->last].class != INSN_JUMP;
}

/* Whether an iteration, or in a callee the call, may end with this block. */
static bool ends_pass(const struct trail *trail, u32 frame, const struct block *block, u32 since)
{
	const struct flow *flow = trail->frames[frame].flow;

	if (!is_in_iteration(trail, frame, block->first))
		return false;
	if (frame < trail->outermost)
		return flow->code.insns.items[block->last].class == INSN_RETURN;
	for_each_edge(next, block->successors) {
		if (*next == trail->loop ||
		    (cfg__dominates(&flow->cfg, since, block->last) &&
		     !is_in_iteration(trail, frame, flow->cfg.blocks[*next].first) &&
		     !aborts(flow, &flow->cfg.blocks[*next])))
			return true;
	}
	return false;
}

bool trail__may_skip(const struct trail *trail, u32 frame, u32 insn, u32 since)
{
	const struct cfg *cfg = &trail->frames[frame].flow->cfg;

	for (u32 block = 0; block < cfg->nr_blocks; block++) {
		if (ends_pass(trail, frame, &cfg->blocks[block], since) &&
		    !cfg__dominates(cfg, insn, cfg->blocks[block].last))
			return true;
	}
	return frame < trail->outermost &&
	       trail__may_skip(trail, frame + 1, trail->frames[frame + 1].insn, since);
}
