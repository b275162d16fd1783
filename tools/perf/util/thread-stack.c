// SPDX-License-Identifier: GPL-2.0-only
/*
 * Most control flow nests, and needs only a push and a pop. Each frame is the address that it will
 * return to, and a call chain is the current address followed by the frames, the top first:
 *
 *	branch                          the stack afterwards
 *	call    main+8 -> parse         main+13
 *	call    parse+20 -> read        main+13 parse+25
 *	fault   at read+4 -> kernel     main+13 parse+25 read+4 (an exception frame)
 *	iret    kernel -> read+4        main+13 parse+25
 *	jmp     read+30 -> copy         main+13 parse+25 (a tail call changes nothing)
 *	ret     copy+9 -> parse+25      main+13
 *
 * The flow that does not nest is told apart like this:
 *
 * Exceptions. The kernel resumes at the instruction that raised one (a page fault, an interrupt, a
 * restarted system call) or at the next (a system call, an emulated `mrs`, a uprobe), so an
 * exception frame matches both. A signal handler starts where no frame matches, so it runs on top
 * of the exception frame, which sigreturn then matches.
 *
 * Non-local jumps. longjmp and the C++ unwinder jump into the middle of another function, one that
 * is live further out. If recursion has made several instances of it live, the right one is the
 * nearest that has been returned to at that very address before, which is where setjmp returned:
 *
 *	main -> walk (setjmp returned to walk+20) -> walk -> walk -> longjmp: jump to walk+20
 *
 * So each live function keeps the addresses that it has been returned to, its "return sites".
 *
 * Retpolines. A thunk calls over a few bytes that trap speculation, overwrites its return address
 * and returns: that is an indirect jump, and the thunk's own frame goes.
 */
#include "util/thread-stack.h"

#include <string.h>

#include "lib/vec.h"

#define NO_FRAME SIZE_MAX
#define RETPOLINE_TRAP_BYTES 16 /* pause; lfence; jmp, and padding */
#define RETPOLINE_BODY_BYTES 8	/* mov %reg,(%rsp) */

#define EXCEPTION_FLAGS (SAMPLE_SYSCALL | SAMPLE_INTERRUPT | SAMPLE_ASYNC)

struct stack_frame {
	u64 ret_addr;
	u64 from;      /* the call, or the instruction that raised the exception */
	u64 callee;    /* 0 if it is not traced */
	u32 sites_end; /* the caller's return sites end here, and the callee's begin */
	u8 insn_length;
	bool is_exception;
};

struct thread_stack {
	VEC(struct stack_frame) frames; /* the outermost first */
	VEC(u64) return_sites;

	struct branch_entry *ring;
	u32 ring_size, ring_len, ring_next;
};

static u64 owner_key(const struct thread *thread, s32 cpu)
{
	return thread->tid ? thread->index : BIT(32) | (u32)cpu;
}

void thread_stacks__deinit(struct thread_stacks *stacks)
{
	for (size_t i = 0; i < stacks->by_owner.capacity; i++) {
		struct thread_stack *stack = (void *)(uintptr_t)stacks->by_owner.entries[i].value;

		thread_stack__flush(stack);
		free(stack);
	}
	u64map__deinit(&stacks->by_owner);
}

struct thread_stack *thread_stacks__find(const struct thread_stacks *stacks,
					 const struct thread *thread, s32 cpu)
{
	return u64map__get_pointer(&stacks->by_owner, owner_key(thread, cpu));
}

struct thread_stack *thread_stacks__find_or_add(struct thread_stacks *stacks,
						const struct thread *thread, s32 cpu)
{
	struct thread_stack *stack = thread_stacks__find(stacks, thread, cpu);

	if (!stack) {
		stack = xcalloc(1, sizeof(*stack));
		stack->ring_size = stacks->nr_last_branches;
		u64map__set_pointer(&stacks->by_owner, owner_key(thread, cpu), stack);
	}
	return stack;
}

void thread_stack__flush(struct thread_stack *stack)
{
	if (!stack)
		return;
	vec__deinit(&stack->frames);
	vec__deinit(&stack->return_sites);
	free(stack->ring);
	*stack = (struct thread_stack){ .ring_size = stack->ring_size };
}

u64 thread_stack__get_top_ret_addr(const struct thread_stack *stack)
{
	return thread_stack__depth(stack) ? vec__last(&stack->frames)->ret_addr : UINT64_MAX;
}

u32 thread_stack__depth(const struct thread_stack *stack)
{
	return stack ? stack->frames.len : 0;
}

/* Where the return sites of the function that runs under `depth` frames begin. */
static size_t sites_start(const struct thread_stack *stack, size_t depth)
{
	return depth ? stack->frames.items[depth - 1].sites_end : 0;
}

static bool has_return_site(const struct thread_stack *stack, size_t depth, u64 address)
{
	size_t end = depth < stack->frames.len ? stack->frames.items[depth].sites_end :
						 stack->return_sites.len;

	for (size_t i = sites_start(stack, depth); i < end; i++) {
		if (stack->return_sites.items[i] == address)
			return true;
	}
	return false;
}

static void add_return_site(struct thread_stack *stack, u64 address)
{
	size_t depth = stack->frames.len;

	if (stack->return_sites.len - sites_start(stack, depth) < MAX_RETURN_SITES &&
	    !has_return_site(stack, depth, address))
		vec__push(&stack->return_sites, address);
}

static void forget_outer_half(struct thread_stack *stack)
{
	size_t nr_frames = stack->frames.len / 2, nr_sites = sites_start(stack, nr_frames);

	stack->frames.len -= nr_frames;
	for (size_t i = 0; i < stack->frames.len; i++) {
		stack->frames.items[i] = stack->frames.items[nr_frames + i];
		stack->frames.items[i].sites_end -= nr_sites;
	}
	stack->return_sites.len -= nr_sites;
	for (size_t i = 0; i < stack->return_sites.len; i++)
		stack->return_sites.items[i] = stack->return_sites.items[nr_sites + i];
}

static void push(struct thread_stack *stack, const struct branch *branch)
{
	struct stack_frame frame = {
		.ret_addr = branch->interrupted ?: branch->from + branch->insn_length,
		.from = branch->interrupted ?: branch->from,
		.callee = branch->to,
		.insn_length = branch->insn_length,
		.is_exception = branch->flags & EXCEPTION_FLAGS,
	};

	/* A zero-length call only fetches the program counter. */
	if (!frame.is_exception && frame.callee == frame.ret_addr)
		return;
	if (stack->frames.len == THREAD_STACK_MAX_DEPTH)
		forget_outer_half(stack);
	frame.sites_end = stack->return_sites.len;
	vec__push(&stack->frames, frame);
}

/* Pop frame `index`, and all that are further in. */
static void pop_to(struct thread_stack *stack, size_t index)
{
	if (index == NO_FRAME)
		return;
	stack->return_sites.len = stack->frames.items[index].sites_end;
	stack->frames.len = index;
}

static size_t find_call(const struct thread_stack *stack, u64 ret_addr)
{
	for (size_t i = stack->frames.len; i--;) {
		if (stack->frames.items[i].ret_addr == ret_addr &&
		    !stack->frames.items[i].is_exception)
			return i;
	}
	return NO_FRAME;
}

static size_t find_exception(const struct thread_stack *stack, u64 resumed_at)
{
	for (size_t i = stack->frames.len; i--;) {
		const struct stack_frame *frame = &stack->frames.items[i];

		if (frame->is_exception &&
		    (resumed_at == frame->from || resumed_at == frame->from + frame->insn_length))
			return i;
	}
	return NO_FRAME;
}

void thread_stack__flush_kernel(struct thread_stack *stack)
{
	while (thread_stack__depth(stack) &&
	       is_kernel_address(thread_stack__get_top_ret_addr(stack)))
		pop_to(stack, stack->frames.len - 1);
}

/* `to` is 0 when a kernel-only trace returns to user space. */
static void return_from_exception(struct thread_stack *stack, u64 to)
{
	/* The kernel's way out need not return through each call that it made on the way in. */
	if (!is_kernel_address(to))
		thread_stack__flush_kernel(stack);
	pop_to(stack, find_exception(stack, to));
}

static void resume_tracing(struct thread_stack *stack, u64 at)
{
	size_t depth = stack->frames.len;

	if (!depth)
		return;
	if (!vec__last(&stack->frames)->is_exception) {
		/* An address filter left out a callee. */
		pop_to(stack, find_call(stack, at));
	} else if (is_kernel_address(at) && is_kernel_address(vec__last(&stack->frames)->from) &&
		   !vec__last(&stack->frames)->callee) {
		/* The scheduler stops a thread's trace in one place, and restarts it in another. */
		pop_to(stack, depth - 1);
		return;
	}
	if (stack->frames.len == depth)
		return_from_exception(stack, at);
}

/* With no symbols, only a return site of another function shows that a jump leaves frames. */
static size_t find_landing_without_symbols(const struct thread_stack *stack, u64 to)
{
	u64 jumper = vec__last(&stack->frames)->callee;

	for (size_t i = stack->frames.len + 1; i--;) {
		if (has_return_site(stack, i, to))
			return i && stack->frames.items[i - 1].callee == jumper ? NO_FRAME : i;
	}
	return NO_FRAME;
}

/* The outermost frame that an indirect jump abandons. */
static size_t find_landing(const struct thread_stack *stack, const struct branch *jump,
			   const struct function_finder *functions)
{
	struct code_function target = functions->find(functions->context, jump->to);
	size_t nearest = NO_FRAME;

	if (!target.id)
		return find_landing_without_symbols(stack, jump->to);
	/* A tail call, or a switch. */
	if (target.is_entry || target.id == functions->find(functions->context, jump->from).id)
		return NO_FRAME;

	for (size_t i = stack->frames.len; i--;) {
		const struct stack_frame *frame = &stack->frames.items[i];

		if (functions->find(functions->context, frame->from).id != target.id ||
		    functions->find(functions->context, frame->callee).ends_caller)
			continue;
		if (has_return_site(stack, i, jump->to))
			return i;
		if (nearest == NO_FRAME)
			nearest = i;
	}
	return nearest;
}

static void jump(struct thread_stack *stack, const struct branch *branch,
		 const struct function_finder *functions)
{
	if (stack->frames.len && branch->to)
		pop_to(stack, find_landing(stack, branch, functions));
}

static bool ends_retpoline(const struct stack_frame *top, u64 return_insn)
{
	return !top->is_exception && top->callee - top->ret_addr <= RETPOLINE_TRAP_BYTES &&
	       return_insn > top->callee && return_insn - top->callee <= RETPOLINE_BODY_BYTES;
}

static void return_from_call(struct thread_stack *stack, const struct branch *branch,
			     const struct function_finder *functions)
{
	size_t match = find_call(stack, branch->to);

	if (match != NO_FRAME) {
		pop_to(stack, match);
		add_return_site(stack, branch->to);
	} else if (!stack->frames.len) {
		/* Into a caller from before the trace began. */
		stack->return_sites.len = 0;
		add_return_site(stack, branch->to);
	} else if (ends_retpoline(vec__last(&stack->frames), branch->from)) {
		pop_to(stack, stack->frames.len - 1);
	} else if (functions->find(functions->context, branch->from).unwinds) {
		jump(stack, branch, functions);
	}
}

static void remember_branch(struct thread_stack *stack, const struct branch *branch)
{
	if (!stack->ring)
		stack->ring = xcalloc(stack->ring_size, sizeof(*stack->ring));
	stack->ring[stack->ring_next] = (struct branch_entry){
		.from = branch->from,
		.to = branch->to,
		.in_transaction = branch->flags & SAMPLE_IN_TX,
		.aborted = branch->flags & SAMPLE_TX_ABORT,
	};
	stack->ring_next = (stack->ring_next + 1) % stack->ring_size;
	stack->ring_len = MIN(stack->ring_len + 1, stack->ring_size);
}

void thread_stack__branch(struct thread_stack *stack, const struct branch *branch,
			  const struct function_finder *functions)
{
	u32 flags = branch->flags;

	if (stack->ring_size)
		remember_branch(stack, branch);

	if (flags & SAMPLE_TRACE_BEGIN)
		resume_tracing(stack, branch->to);
	else if ((flags & SAMPLE_RETURN) && (flags & EXCEPTION_FLAGS))
		return_from_exception(stack, branch->to);
	else if (flags & SAMPLE_RETURN)
		return_from_call(stack, branch, functions);
	else if ((flags & SAMPLE_CALL) || branch->interrupted)
		push(stack, branch);
	else if (branch->is_indirect)
		jump(stack, branch, functions);
}

static u32 write_callchain(const struct thread_stack *stack, size_t depth, u64 ip, u64 *chain,
			   u32 max_frames)
{
	u64 context = 0;
	u32 len = 0;

	for (size_t i = 0; i < max_frames && i <= depth; i++) {
		u64 address = i ? stack->frames.items[depth - i].ret_addr : ip;
		u64 its_context =
			is_kernel_address(address) ? PERF_CONTEXT_KERNEL : PERF_CONTEXT_USER;

		if (its_context != context)
			chain[len++] = context = its_context;
		chain[len++] = address;
	}
	return len;
}

u32 thread_stack__callchain(const struct thread_stack *stack, u64 ip, u64 *chain, u32 max_frames)
{
	return write_callchain(stack, thread_stack__depth(stack), ip, chain, max_frames);
}

u32 thread_stack__interrupted_callchain(const struct thread_stack *stack, u64 ip, u64 *chain,
					u32 max_frames)
{
	size_t depth = thread_stack__depth(stack);
	size_t interrupt = depth ? find_exception(stack, ip) : NO_FRAME;

	if (interrupt != NO_FRAME)
		return write_callchain(stack, interrupt, ip, chain, max_frames);
	while (depth && !is_kernel_address(ip) &&
	       is_kernel_address(stack->frames.items[depth - 1].callee))
		depth--;
	return write_callchain(stack, depth, ip, chain, max_frames);
}

u32 thread_stack__last_branches(const struct thread_stack *stack, struct branch_entry *entries,
				u32 max)
{
	u32 count = stack ? MIN(stack->ring_len, max) : 0;

	for (u32 i = 0; i < count; i++)
		entries[i] = stack->ring[(stack->ring_next + stack->ring_size - 1 - i) %
					 stack->ring_size];
	return count;
}
