/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Call stacks rebuilt from a thread's taken branches, with no frame pointers or unwind tables.
 *
 * A call pushes its return address, and a return pops to the nearest frame that it matches. System
 * calls, faults and interrupts push exception frames, which their returns match more loosely. A
 * trace of one privilege level sees those as the end of tracing, and their returns as its
 * beginning.
 *
 * Addresses are run-time ones, and those with the top bit set are the kernel's.
 */
#ifndef UTIL_THREAD_STACK_H
#define UTIL_THREAD_STACK_H

#include "lib/hash.h"
#include "util/recording/sample.h"

/* The room that a call chain of so many frames needs, with its PERF_CONTEXT_* markers. */
#define THREAD_STACK_CHAIN_SIZE(nr_frames) (2 * (nr_frames))

struct thread_stack;

struct branch {
	u64 from; /* 0 where tracing begins */
	u64 to;	  /* 0 where tracing ends, unless the trace tells */
	/* Of a fault or an interrupt, the instruction that it kept from running; otherwise 0. */
	u64 interrupted;
	u32 flags;	/* enum sample_flag */
	u8 insn_length; /* of the interrupted instruction, or else of the one at `from` */
	bool is_indirect;
};

struct code_function {
	u64 id;		  /* 0 if no symbol holds the address; a .cold part has its parent's */
	bool is_entry;	  /* the address is the function's first */
	bool unwinds;	  /* it may "return" to any live function: longjmp, the C++ unwinder */
	bool ends_caller; /* _Unwind_Resume: what called it has cleaned up, and catches nothing */
};

/* How a stack tells a longjmp or a C++ exception from a switch or a tail call. */
struct function_finder {
	struct code_function (*find)(void *context, u64 address);
	void *context;
};

/* One stack for each thread, and one for each CPU's idle task. Zeroed, it is empty. */
struct thread_stacks {
	struct u64map by_owner;
	u32 nr_last_branches; /* how many each stack keeps; set it before the first is made */
};

/* True of every architecture that has a branch trace. */
static inline bool is_kernel_address(u64 address)
{
	return address >> 63;
}

/* Free every stack. */
void thread_stacks__deinit(struct thread_stacks *stacks);
/* The thread's stack, or NULL if it has none. `cpu` matters only for the idle task. */
struct thread_stack *thread_stacks__find(const struct thread_stacks *stacks,
					 const struct thread *thread, s32 cpu);
/* Likewise, but a thread that has none gets an empty one, which `stacks` owns. */
struct thread_stack *thread_stacks__find_or_add(struct thread_stacks *stacks,
						const struct thread *thread, s32 cpu);

/* Follow one taken branch. They must come in the order in which the thread took them. */
void thread_stack__branch(struct thread_stack *stack, const struct branch *branch,
			  const struct function_finder *functions);
/* Forget everything, at an exec or a gap in the trace. `stack` may be NULL. */
void thread_stack__flush(struct thread_stack *stack);
/* Likewise, but only the frames of the kernel. */
void thread_stack__flush_kernel(struct thread_stack *stack);

/* The rest change nothing, and take a NULL stack as an empty one. */

/* The top frame's return address, or UINT64_MAX if there is no stack or it is empty. */
u64 thread_stack__get_top_ret_addr(const struct thread_stack *stack);
/* How many calls and exceptions have not returned. */
u32 thread_stack__depth(const struct thread_stack *stack);

/*
 * Write `ip` and then the return addresses, `max_frames` in all at most, as a sample's call chain
 * of at most THREAD_STACK_CHAIN_SIZE(max_frames) entries. Gives the number of entries.
 */
u32 thread_stack__callchain(const struct thread_stack *stack, u64 ip, u64 *chain, u32 max_frames);
/* Likewise for a sample that an interrupt took at `ip`, whose handler may be on the stack. */
u32 thread_stack__interrupted_callchain(const struct thread_stack *stack, u64 ip, u64 *chain,
					u32 max_frames);

/* Copy at most `max` of the last branches, the newest first. Gives their number. */
u32 thread_stack__last_branches(const struct thread_stack *stack, struct branch_entry *entries,
				u32 max);

#endif
