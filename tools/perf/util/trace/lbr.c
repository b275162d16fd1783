// SPDX-License-Identifier: GPL-2.0-only
#include "util/trace/lbr.h"

#include <string.h>

#include "util/thread-stack.h"

struct lbr_stack {
	VEC(struct branch_entry) calls; /* the outermost first */
	u32 nr_recorded;		/* of the innermost; the others were stitched on */
	u64 top_register;
};

void lbr_frames__deinit(struct lbr_frames *lbr)
{
	vec__for_each(stack, &lbr->stacks)
		vec__deinit(&stack->calls);
	vec__deinit(&lbr->stacks);
	vec__deinit(&lbr->chain);
	vec__deinit(&lbr->history);
}

static bool is_same_branch(const struct branch_entry *a, const struct branch_entry *b)
{
	return a->from == b->from && a->to == b->to;
}

/*
 * The registers are a ring, so a deep stack overwrites its outermost calls. If the sample's oldest
 * call is still in the register where the thread's last sample had it, with the same cycle count,
 * it is taken to be the same call, and so to have the same callers. Gives how many of those there
 * are.
 */
static size_t count_lost_calls(const struct lbr_stack *last, const struct sample *sample,
			       u32 nr_registers)
{
	u32 count = sample->nr_branches;

	if (!count || count > nr_registers || sample->branch_hw_index >= nr_registers)
		return 0;

	u64 oldest_register = (sample->branch_hw_index + nr_registers - (count - 1)) % nr_registers;
	u64 from_top = (last->top_register + nr_registers - oldest_register) % nr_registers;

	if (from_top >= last->nr_recorded)
		return 0;

	const struct branch_entry *then = vec__last(&last->calls) - from_top;
	const struct branch_entry *now = &sample->branches[count - 1];

	if (!is_same_branch(then, now) || then->cycles != now->cycles)
		return 0;
	return then - last->calls.items;
}

static const struct lbr_stack *update_stack(struct lbr_frames *lbr, const struct sample *sample)
{
	struct lbr_stack *stack;

	while (lbr->stacks.len <= sample->thread->index)
		vec__push(&lbr->stacks, (struct lbr_stack){ 0 });
	stack = &lbr->stacks.items[sample->thread->index];

	stack->calls.len = lbr->stitch ? count_lost_calls(stack, sample, lbr->nr_registers) : 0;
	if (stack->calls.len > MAX_STITCHED_CALLS) {
		memmove(stack->calls.items,
			stack->calls.items + stack->calls.len - MAX_STITCHED_CALLS,
			MAX_STITCHED_CALLS * sizeof(*stack->calls.items));
		stack->calls.len = MAX_STITCHED_CALLS;
	}
	for (u32 i = sample->nr_branches; i--;)
		vec__push(&stack->calls, sample->branches[i]);
	stack->nr_recorded = sample->branch_hw_index < lbr->nr_registers ? sample->nr_branches : 0;
	stack->top_register = sample->branch_hw_index;
	return stack;
}

static void add_frame(struct lbr_frames *lbr, u64 address)
{
	if (address >= (u64)PERF_CONTEXT_MAX)
		address = 0; /* it would read as a marker */
	if (!lbr->chain.len ||
	    is_kernel_address(*vec__last(&lbr->chain)) != is_kernel_address(address))
		vec__push(&lbr->chain,
			  is_kernel_address(address) ? PERF_CONTEXT_KERNEL : PERF_CONTEXT_USER);
	vec__push(&lbr->chain, address);
}

static void add_call_stack(struct lbr_frames *lbr, const struct sample *sample)
{
	const struct lbr_stack *stack = update_stack(lbr, sample);
	struct frame_walk walk = sample__frames(sample);
	struct frame frame = { .cpumode = CPUMODE_KERNEL };

	/* The kernel's frames, and where user space was. */
	while (frame.cpumode != CPUMODE_USER && frame_walk__next(&walk, &frame))
		add_frame(lbr, frame.address);
	if (!lbr->chain.len)
		add_frame(lbr, sample->ip);
	if (frame.cpumode != CPUMODE_USER && sample->cpumode != CPUMODE_USER)
		add_frame(lbr, sample->branches[0].to);
	for (size_t i = stack->calls.len; i--;)
		add_frame(lbr, stack->calls.items[i].from);
}

/* How many of the last entries repeat those just before them, or 0. */
static size_t find_repeat(const struct branch_entry *entries, size_t len)
{
	for (size_t period = 1; 2 * period <= len; period++) {
		size_t same = 0;

		while (same < period &&
		       is_same_branch(&entries[len - 1 - same], &entries[len - 1 - same - period]))
			same++;
		if (same == period)
			return period;
	}
	return 0;
}

static void add_history(struct lbr_frames *lbr, const struct sample *sample)
{
	struct frame_walk walk = sample__frames(sample);
	struct frame frame;

	/* A loop is shown once, so that paths merge however often it went round. */
	lbr->history.len = 0;
	for (u32 i = 0; i < sample->nr_branches; i++) {
		vec__push(&lbr->history, sample->branches[i]);
		lbr->history.len -= find_repeat(lbr->history.items, lbr->history.len);
	}
	vec__for_each(branch, &lbr->history) {
		add_frame(lbr, branch->to);
		add_frame(lbr, branch->from);
	}
	lbr->amended.branches = lbr->history.items;
	lbr->amended.nr_branches = lbr->history.len;

	for (bool is_leaf = true; frame_walk__next(&walk, &frame); is_leaf = false) {
		if (!is_leaf)
			add_frame(lbr, frame.address);
	}
}

const struct sample *lbr_frames__amend(struct lbr_frames *lbr, const struct sample *sample)
{
	bool is_call_stack = event__has_lbr_call_stacks(sample->event);

	if (!sample->nr_branches || !(is_call_stack || lbr->branch_history))
		return sample;
	lbr->amended = *sample;
	lbr->chain.len = 0;
	if (is_call_stack)
		add_call_stack(lbr, sample);
	else
		add_history(lbr, sample);
	lbr->amended.callchain = lbr->chain.items;
	lbr->amended.nr_callchain = lbr->chain.len;
	lbr->amended.chain_kind = is_call_stack ? CHAIN_OF_CALLS : CHAIN_OF_BRANCHES;
	return &lbr->amended;
}
