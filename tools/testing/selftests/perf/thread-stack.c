// SPDX-License-Identifier: GPL-2.0-only
/* Call stacks from branches, in a made-up program whose functions are 0x100 bytes each. */
#include "unit-test.h"

#include "util/thread-stack.h"

#define KERNEL 0xffffffff81000000
#define ENTRY (KERNEL + 0x100)
#define HANDLER (KERNEL + 0x200)
#define SCHEDULE (KERNEL + 0x300)

enum {
	MAIN = 0x1000,
	WALK = 0x1100,
	LEAF = 0x1200,
	OTHER = 0x1300,
	THUNK = 0x1400,
	LONGJMP = 0x1500,
	ON_SIGNAL = 0x1600,
	RESTORER = 0x1700,
	WALK_COLD = 0x1800,
	UNWIND_RESUME = 0x1900,
	STRIPPED = 0x8000, /* there are no symbols from here to the kernel */

	FUNCTION_SIZE = 0x100,
	LENGTH = 4, /* of every instruction */
	RING_SIZE = 4,
	MAX_FRAMES = 16,

	CALL = SAMPLE_CALL,
	RETURN = SAMPLE_RETURN,
	SYSCALL = SAMPLE_CALL | SAMPLE_SYSCALL,
	SYSRET = SAMPLE_RETURN | SAMPLE_SYSCALL,
	INTERRUPT = SAMPLE_CALL | SAMPLE_ASYNC | SAMPLE_INTERRUPT,
	IRET = SAMPLE_RETURN | SAMPLE_INTERRUPT,
	BEGIN = SAMPLE_TRACE_BEGIN,
	END = SAMPLE_TRACE_END,
	INDIRECT = 1 << 30,
};

static struct code_function find_function(void *context __maybe_unused, u64 address)
{
	u64 entry = address / FUNCTION_SIZE * FUNCTION_SIZE;

	if (address >= STRIPPED && address < KERNEL)
		return (struct code_function){ 0 };
	return (struct code_function){ .id = entry == WALK_COLD ? WALK : entry,
				       .is_entry = address == entry && entry != WALK_COLD,
				       .ends_caller = entry == UNWIND_RESUME,
				       .unwinds = entry == LONGJMP };
}

static void take(struct thread_stack *stack, u32 flags, u64 from, u64 to)
{
	struct branch branch = {
		.from = from,
		.to = to,
		.interrupted = flags & SAMPLE_ASYNC ? from : 0,
		.flags = SAMPLE_BRANCH | (flags & ~INDIRECT),
		.insn_length = LENGTH,
		.is_indirect = flags & INDIRECT,
	};

	thread_stack__branch(stack, &branch, &(struct function_finder){ find_function, NULL });
}

/* Whether the return addresses, the innermost first, are those of `expected`, which ends in 0. */
static bool stack_is(const struct thread_stack *stack, const u64 *expected)
{
	u64 chain[THREAD_STACK_CHAIN_SIZE(MAX_FRAMES)];
	struct frame_walk walk = { chain, thread_stack__callchain(stack, 1, chain, MAX_FRAMES), 0 };
	struct frame frame;

	frame_walk__next(&walk, &frame);
	while (frame_walk__next(&walk, &frame)) {
		if (!*expected || frame.address != *expected++)
			return false;
	}
	return !*expected;
}

#define TAKE(flags, from, to) take(self->stack, flags, from, to)
#define EXPECT_STACK(...) EXPECT_TRUE(stack_is(self->stack, (const u64[]){ __VA_ARGS__, 0 }))
#define EXPECT_EMPTY() EXPECT_EQ(0, thread_stack__depth(self->stack))

/* main has called walk. */
FIXTURE(in_walk)
{
	struct thread_stacks stacks;
	struct thread_stack *stack;
};

static const struct thread first_thread = { .index = 0, .pid = 7, .tid = 7 };

FIXTURE_SETUP(in_walk)
{
	self->stacks.nr_last_branches = RING_SIZE;
	self->stack = thread_stacks__find_or_add(&self->stacks, &first_thread, 0);
	TAKE(CALL, MAIN + 8, WALK);
}

FIXTURE_TEARDOWN(in_walk)
{
	thread_stacks__deinit(&self->stacks);
}

TEST_F(in_walk, calls_push_and_returns_pop)
{
	TAKE(CALL, WALK + 8, LEAF);
	EXPECT_STACK(WALK + 12, MAIN + 12);
	TAKE(RETURN, LEAF + 40, WALK + 12);
	EXPECT_STACK(MAIN + 12);
	TAKE(RETURN, WALK + 40, MAIN + 12);
	EXPECT_EMPTY();
	TAKE(RETURN, MAIN + 40, OTHER + 4);
	EXPECT_EMPTY();
}

TEST_F(in_walk, zero_length_call_does_not_push)
{
	TAKE(CALL, WALK + 8, WALK + 12);
	EXPECT_STACK(MAIN + 12);
}

TEST_F(in_walk, return_pops_to_the_nearest_match)
{
	TAKE(CALL, WALK + 8, WALK);
	TAKE(CALL, WALK + 8, WALK);
	TAKE(CALL, WALK + 32, LEAF);
	TAKE(RETURN, LEAF + 40, WALK + 12);
	EXPECT_STACK(WALK + 12, MAIN + 12);
}

TEST_F(in_walk, ordinary_return_must_match_exactly)
{
	TAKE(CALL, WALK + 8, LEAF);
	TAKE(RETURN, LEAF + 40, OTHER + 12);
	TAKE(RETURN, LEAF + 40, WALK + 12 + LENGTH);
	TAKE(RETURN, LEAF + 40, WALK + 8);
	EXPECT_STACK(WALK + 12, MAIN + 12);
}

TEST_F(in_walk, top_return_address_changes_nothing)
{
	TAKE(CALL, WALK + 8, LEAF);
	EXPECT_EQ(WALK + 12, thread_stack__get_top_ret_addr(self->stack));
	EXPECT_EQ(WALK + 12, thread_stack__get_top_ret_addr(self->stack));
	EXPECT_STACK(WALK + 12, MAIN + 12);
}

TEST_F(in_walk, top_return_address_of_no_stack_and_of_an_empty_one)
{
	const struct thread stranger = { .index = 1, .pid = 8, .tid = 8 };

	EXPECT_EQ(NULL, thread_stacks__find(&self->stacks, &stranger, 0));
	EXPECT_EQ(UINT64_MAX, thread_stack__get_top_ret_addr(NULL));
	TAKE(RETURN, WALK + 40, MAIN + 12);
	EXPECT_EQ(UINT64_MAX, thread_stack__get_top_ret_addr(self->stack));
}

TEST_F(in_walk, tail_calls_keep_the_first_caller)
{
	TAKE(CALL, WALK + 8, LEAF);
	TAKE(0, LEAF + 40, OTHER);
	TAKE(INDIRECT, OTHER + 40, WALK);
	EXPECT_STACK(WALK + 12, MAIN + 12);
	TAKE(RETURN, WALK + 40, WALK + 12);
	EXPECT_STACK(MAIN + 12);
}

TEST_F(in_walk, switch_in_a_recursive_function_unwinds_nothing)
{
	TAKE(CALL, WALK + 8, LEAF);
	TAKE(RETURN, LEAF + 40, WALK + 12);
	TAKE(CALL, WALK + 32, WALK);
	TAKE(INDIRECT, WALK + 4, WALK + 12);
	TAKE(INDIRECT, WALK + 16, WALK_COLD + 8);
	TAKE(INDIRECT, WALK_COLD + 16, WALK + 12);
	EXPECT_STACK(WALK + 36, MAIN + 12);
}

TEST_F(in_walk, longjmp_finds_the_instance_that_called_setjmp)
{
	TAKE(CALL, WALK + 32, WALK);
	TAKE(CALL, WALK + 8, OTHER);
	TAKE(RETURN, OTHER + 40, WALK + 12);
	TAKE(CALL, WALK + 32, WALK);
	TAKE(CALL, WALK + 32, WALK);
	TAKE(CALL, WALK + 64, LONGJMP);
	TAKE(INDIRECT, LONGJMP + 40, WALK + 12);
	EXPECT_STACK(WALK + 36, MAIN + 12);
}

TEST_F(in_walk, longjmp_with_no_symbols)
{
	TAKE(CALL, WALK + 8, STRIPPED);
	TAKE(CALL, STRIPPED + 8, STRIPPED + 0x100);
	TAKE(RETURN, STRIPPED + 0x140, STRIPPED + 12);
	TAKE(CALL, STRIPPED + 32, STRIPPED);
	TAKE(INDIRECT, STRIPPED + 4, STRIPPED + 12);
	EXPECT_STACK(STRIPPED + 36, WALK + 12, MAIN + 12);
	TAKE(CALL, STRIPPED + 64, STRIPPED + 0x200);
	TAKE(INDIRECT, STRIPPED + 0x240, STRIPPED + 12);
	EXPECT_STACK(WALK + 12, MAIN + 12);
}

TEST_F(in_walk, thrown_exception_lands_in_a_live_function)
{
	TAKE(CALL, WALK + 8, LEAF);
	TAKE(CALL, LEAF + 8, LONGJMP);
	TAKE(INDIRECT, LONGJMP + 40, WALK_COLD + 16);
	EXPECT_STACK(MAIN + 12);
	TAKE(CALL, WALK_COLD + FUNCTION_SIZE - LENGTH, LONGJMP);
	TAKE(RETURN, LONGJMP + 40, WALK + 80);
	EXPECT_STACK(MAIN + 12);
}

TEST_F(in_walk, cleanup_resumes_unwinding_in_the_instance_further_out)
{
	TAKE(CALL, WALK + 32, WALK);
	TAKE(CALL, WALK + 32, WALK);
	TAKE(CALL, WALK_COLD + 20, UNWIND_RESUME);
	TAKE(INDIRECT, UNWIND_RESUME + 40, WALK_COLD + 16);
	EXPECT_STACK(WALK + 36, MAIN + 12);
}

TEST_F(in_walk, system_call_returns_or_restarts)
{
	TAKE(SYSCALL, WALK + 8, ENTRY);
	TAKE(CALL, ENTRY + 8, HANDLER);
	EXPECT_STACK(ENTRY + 12, WALK + 12, MAIN + 12);
	TAKE(RETURN, HANDLER + 40, ENTRY + 12);
	TAKE(SYSRET, ENTRY + 40, WALK + 8);
	EXPECT_STACK(MAIN + 12);
	TAKE(SYSCALL, WALK + 8, ENTRY);
	TAKE(IRET, ENTRY + 40, WALK + 12);
	EXPECT_STACK(MAIN + 12);
}

TEST_F(in_walk, interrupts_nest_and_resume_where_they_came)
{
	TAKE(INTERRUPT, WALK + 8, ENTRY);
	TAKE(CALL, ENTRY + 8, HANDLER);
	TAKE(INTERRUPT, HANDLER + 16, ENTRY);
	EXPECT_STACK(HANDLER + 16, ENTRY + 12, WALK + 8, MAIN + 12);
	TAKE(IRET, ENTRY + 40, HANDLER + 16);
	EXPECT_STACK(ENTRY + 12, WALK + 8, MAIN + 12);
	TAKE(IRET, HANDLER + 40, WALK + 8);
	EXPECT_STACK(MAIN + 12);
}

TEST_F(in_walk, fault_on_a_branch_target_shows_it_at_offset_0)
{
	TAKE(CALL, WALK + 8, LEAF);
	TAKE(INTERRUPT, LEAF, ENTRY);
	EXPECT_STACK(LEAF, WALK + 12, MAIN + 12);
	TAKE(IRET, ENTRY + 40, LEAF);
	EXPECT_STACK(WALK + 12, MAIN + 12);
}

TEST_F(in_walk, emulated_instruction_returns_one_past_the_saved_address)
{
	struct branch_entry last;

	TAKE(INTERRUPT, WALK + 8, ENTRY);
	EXPECT_EQ(WALK + 8, thread_stack__get_top_ret_addr(self->stack));
	TAKE(IRET, ENTRY + 40, WALK + 8 + LENGTH);
	EXPECT_STACK(MAIN + 12);
	ASSERT_EQ(1, thread_stack__last_branches(self->stack, &last, 1));
	EXPECT_EQ(WALK + 8 + LENGTH, last.to);
}

TEST_F(in_walk, exception_return_matches_no_further_than_one_instruction)
{
	TAKE(INTERRUPT, WALK + 8, ENTRY);
	TAKE(IRET, ENTRY + 40, WALK + 8 + 2 * LENGTH);
	TAKE(IRET, ENTRY + 40, WALK + 8 + LENGTH / 2);
	TAKE(RETURN, ENTRY + 40, WALK + 8 + LENGTH);
	EXPECT_STACK(WALK + 8, MAIN + 12);
}

TEST_F(in_walk, signal_handler_runs_on_top_of_what_it_interrupted)
{
	TAKE(INTERRUPT, WALK + 8, ENTRY);
	TAKE(CALL, ENTRY + 8, HANDLER);
	TAKE(IRET, HANDLER + 40, ON_SIGNAL);
	EXPECT_STACK(WALK + 8, MAIN + 12);
	TAKE(RETURN, ON_SIGNAL + 40, RESTORER);
	TAKE(SYSCALL, RESTORER + 4, ENTRY);
	TAKE(IRET, ENTRY + 40, WALK + 8);
	EXPECT_STACK(MAIN + 12);
}

TEST_F(in_walk, user_only_trace_resumes_after_each_exception)
{
	TAKE(SYSCALL | END, WALK + 8, 0);
	TAKE(BEGIN, 0, WALK + 12);
	TAKE(SAMPLE_ASYNC | END, WALK + 20, 0);
	TAKE(BEGIN, 0, WALK + 20);
	TAKE(SAMPLE_ASYNC | END, WALK + 24, 0);
	TAKE(BEGIN, 0, WALK + 24 + LENGTH);
	EXPECT_STACK(MAIN + 12);
}

TEST_F(in_walk, user_only_signal_whose_handler_follows_a_call_that_never_returns)
{
	TAKE(CALL, ON_SIGNAL - LENGTH, LEAF);
	TAKE(SYSCALL | END, LEAF + 8, 0);
	TAKE(BEGIN, 0, ON_SIGNAL);
	EXPECT_STACK(LEAF + 12, ON_SIGNAL, MAIN + 12);
	TAKE(RETURN, ON_SIGNAL + 40, RESTORER);
	TAKE(SYSCALL | END, RESTORER + 4, 0);
	TAKE(BEGIN, 0, LEAF + 12);
	EXPECT_STACK(ON_SIGNAL, MAIN + 12);
}

TEST_F(in_walk, address_filter_leaves_out_a_callee)
{
	TAKE(CALL | END, WALK + 8, LEAF);
	TAKE(BEGIN, 0, WALK + 12);
	EXPECT_STACK(MAIN + 12);
}

TEST_F(in_walk, kernel_only_trace_does_not_grow)
{
	thread_stack__flush(self->stack);
	for (int i = 0; i < 3; i++) {
		TAKE(BEGIN, 0, ENTRY);
		TAKE(CALL, ENTRY + 8, HANDLER);
		EXPECT_STACK(ENTRY + 12); /* NOLINT(bugprone-suspicious-semicolon) */
		TAKE((i % 2 ? SYSRET : IRET) | END, HANDLER + 40, 0);
		EXPECT_EMPTY();
	}
}

TEST_F(in_walk, scheduler_restarts_the_trace_elsewhere)
{
	TAKE(SYSCALL, WALK + 8, ENTRY);
	TAKE(CALL, ENTRY + 8, SCHEDULE);
	TAKE(SAMPLE_ASYNC | END, SCHEDULE + 16, 0);
	TAKE(BEGIN, 0, SCHEDULE + 64);
	EXPECT_STACK(ENTRY + 12, WALK + 12, MAIN + 12);
}

TEST_F(in_walk, retpoline_is_an_indirect_branch)
{
	TAKE(CALL, WALK + 8, THUNK);
	TAKE(CALL, THUNK, THUNK + 12);
	TAKE(RETURN, THUNK + 16, LEAF);
	EXPECT_STACK(WALK + 12, MAIN + 12);

	/* A return thunk drops its own frame, and returns for the function that jumped to it. */
	TAKE(0, LEAF + 40, THUNK + 32);
	TAKE(CALL, THUNK + 32, THUNK + 44);
	TAKE(RETURN, THUNK + 49, WALK + 12);
	EXPECT_STACK(MAIN + 12);
}

TEST_F(in_walk, gap_flushes_frames_and_last_branches)
{
	struct branch_entry last;

	thread_stack__flush(self->stack);
	EXPECT_EMPTY();
	EXPECT_EQ(0, thread_stack__last_branches(self->stack, &last, 1));
	TAKE(CALL, LEAF + 8, OTHER);
	EXPECT_STACK(LEAF + 12);
	EXPECT_EQ(1, thread_stack__last_branches(self->stack, &last, 1));
}

TEST_F(in_walk, stack_follows_its_thread_but_idle_stays_on_its_cpu)
{
	const struct thread other = { .index = 1, .pid = 7, .tid = 8 }, idle = { .index = 2 };

	take(thread_stacks__find_or_add(&self->stacks, &other, 0), CALL, LEAF, OTHER);
	take(thread_stacks__find_or_add(&self->stacks, &idle, 0), CALL, ENTRY, HANDLER);
	take(thread_stacks__find_or_add(&self->stacks, &idle, 1), CALL, HANDLER, SCHEDULE);

	EXPECT_TRUE(stack_is(thread_stacks__find(&self->stacks, &first_thread, 1),
			     (const u64[]){ MAIN + 12, 0 }));
	EXPECT_TRUE(stack_is(thread_stacks__find(&self->stacks, &other, 1),
			     (const u64[]){ LEAF + 4, 0 }));
	EXPECT_TRUE(stack_is(thread_stacks__find(&self->stacks, &idle, 0),
			     (const u64[]){ ENTRY + 4, 0 }));
	EXPECT_TRUE(stack_is(thread_stacks__find(&self->stacks, &idle, 1),
			     (const u64[]){ HANDLER + 4, 0 }));
}

TEST_F(in_walk, depth_is_bounded_and_the_inner_frames_stay)
{
	for (int i = 0; i < 3 * THREAD_STACK_MAX_DEPTH; i++) {
		TAKE(CALL, WALK + 8, LEAF);
		TAKE(RETURN, LEAF + 40, WALK + 12);
		TAKE(CALL, WALK + 32, WALK);
		ASSERT_GE(THREAD_STACK_MAX_DEPTH, thread_stack__depth(self->stack));
	}

	u32 depth = thread_stack__depth(self->stack);

	EXPECT_LT(THREAD_STACK_MAX_DEPTH / 2, depth);
	TAKE(CALL, WALK + 64, LONGJMP);
	TAKE(INDIRECT, LONGJMP + 40, WALK + 12);
	EXPECT_EQ(depth - 1, thread_stack__depth(self->stack));
}

TEST_F(in_walk, last_branches_copy_no_more_than_was_asked)
{
	struct branch_entry entries[RING_SIZE + 1] = { 0 };

	for (int i = 1; i <= RING_SIZE + 1; i++)
		TAKE(0, WALK + i, LEAF + i);
	EXPECT_EQ(0, thread_stack__last_branches(self->stack, entries, 0));
	EXPECT_EQ(0, entries[0].from);
	EXPECT_EQ(2, thread_stack__last_branches(self->stack, entries, 2));
	EXPECT_EQ(0, entries[2].from);
	EXPECT_EQ(RING_SIZE, thread_stack__last_branches(self->stack, entries, RING_SIZE + 1));
	EXPECT_EQ(WALK + RING_SIZE + 1, entries[0].from);
	EXPECT_EQ(LEAF + RING_SIZE + 1, entries[0].to);
	EXPECT_EQ(WALK + RING_SIZE, entries[1].from);
	EXPECT_EQ(WALK + 2, entries[RING_SIZE - 1].from);
	EXPECT_EQ(0, entries[RING_SIZE].from);
}

TEST_F(in_walk, call_chain_marks_contexts_and_keeps_to_its_size)
{
	const u64 expected[] = { PERF_CONTEXT_KERNEL, ENTRY + 4, PERF_CONTEXT_USER, WALK + 12 };
	u64 chain[THREAD_STACK_CHAIN_SIZE(2)];

	TAKE(SYSCALL, WALK + 8, ENTRY);
	ASSERT_EQ(ARRAY_SIZE(expected), thread_stack__callchain(self->stack, ENTRY + 4, chain, 2));
	EXPECT_EQ(0, memcmp(expected, chain, sizeof(expected)));
	EXPECT_EQ(2, thread_stack__callchain(NULL, WALK, chain, 2));
}

TEST_F(in_walk, recorded_sample_leaves_out_the_interrupt_that_took_it)
{
	const u64 expected[] = { PERF_CONTEXT_USER, WALK + 8, MAIN + 12 };
	u64 chain[THREAD_STACK_CHAIN_SIZE(MAX_FRAMES)];

	TAKE(INTERRUPT, WALK + 8, ENTRY);
	TAKE(CALL, ENTRY + 8, HANDLER);
	ASSERT_EQ(3, thread_stack__interrupted_callchain(self->stack, WALK + 8, chain, MAX_FRAMES));
	EXPECT_EQ(0, memcmp(expected, chain, sizeof(expected)));
	ASSERT_EQ(3, thread_stack__interrupted_callchain(self->stack, WALK, chain, MAX_FRAMES));
	EXPECT_EQ(MAIN + 12, chain[2]);
}

TEST_HARNESS_MAIN
