/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * One sample, in this host's byte order. A member that its event does not record is zero, but for
 * `pid`, `tid` and `cpu`, which are -1. Under leader sampling (:S), each member of the group gets a
 * sample of its own, whose period is how far its count has moved.
 */
#ifndef UTIL_RECORDING_SAMPLE_H
#define UTIL_RECORDING_SAMPLE_H

#include "util/recording/event.h"
#include "util/recording/thread.h"

/* One taken branch from the LBR or its kin. */
struct branch_entry {
	u64 from, to;
	u16 cycles;
	u8 type;	/* PERF_BR_* */
	u8 new_type;	/* PERF_BR_NEW_*, if `type` is PERF_BR_EXTEND_ABI */
	u8 speculation; /* PERF_BR_SPEC_* */
	bool mispredicted, predicted, in_transaction, aborted;
};

/* What kind of branch a synthesized sample is. The values are upstream's PERF_IP_FLAG_*. */
enum sample_flag {
	SAMPLE_BRANCH = 1 << 0,
	SAMPLE_CALL = 1 << 1,
	SAMPLE_RETURN = 1 << 2,
	SAMPLE_CONDITIONAL = 1 << 3,
	SAMPLE_SYSCALL = 1 << 4,
	SAMPLE_ASYNC = 1 << 5,
	SAMPLE_INTERRUPT = 1 << 6,
	SAMPLE_TX_ABORT = 1 << 7,
	SAMPLE_TRACE_BEGIN = 1 << 8,
	SAMPLE_TRACE_END = 1 << 9,
	SAMPLE_IN_TX = 1 << 10,
	SAMPLE_VM_ENTRY = 1 << 11,
	SAMPLE_VM_EXIT = 1 << 12,
};

/* What the frames of a call chain are, after the first. */
enum chain_kind {
	CHAIN_OF_RETURN_ADDRESSES,
	CHAIN_OF_CALLS, /* the user's are the call instructions themselves */
	/* From the first on: the target and source of each of `branches`, then return addresses. */
	CHAIN_OF_BRANCHES,
};

struct sample_regs {
	u64 abi;	   /* PERF_SAMPLE_REGS_ABI_*; NONE if there are no values */
	u64 mask;	   /* perf's register numbers */
	const u64 *values; /* one for each bit of the mask */
};

struct sample {
	const struct event *event;
	const struct thread *thread; /* never NULL */
	struct place place;	     /* of `ip` */

	u64 ip;
	u64 time;   /* nanoseconds */
	u64 period; /* the event's fixed period, or 1, if samples do not carry one */
	u64 addr;   /* of the data; of a synthesized branch, its target */
	u64 id, stream_id;
	s32 pid, tid, cpu;
	u8 cpumode;    /* enum cpumode */
	bool exact_ip; /* the hardware says that `ip` is the instruction that caused the event */

	u64 weight; /* for a memory event, the latency in cycles */
	u16 instruction_latency, weight3;
	u64 data_src; /* see data-source.h */
	u64 phys_addr, data_page_size, code_page_size, cgroup, transaction;

	/* Innermost first, with PERF_CONTEXT_* markers: walk it with sample__frames(). */
	const u64 *callchain;
	u32 nr_callchain;
	u32 nr_branches;
	const struct branch_entry *branches; /* the newest first */
	u64 branch_hw_index;		     /* UINT64_MAX if the hardware gives none */

	struct sample_regs user_regs, interrupt_regs;
	const u8 *user_stack, *raw; /* in the recording's byte order */
	u32 user_stack_size, raw_size;

	/* With `merges_samples`: the later ones that it stands for too, and the time to the last.
	 */
	u64 nr_merged, merged_span;
	u64 upcoming_ip; /* likewise: that of a sample that comes soon, for prefetching; or 0 */

	/* Only in synthesized samples. */
	u32 flags;	 /* enum sample_flag */
	u32 stack_depth; /* of calls, for indenting */
	u8 insn_length;

	u8 chain_kind; /* enum chain_kind */

	/* Only once util/addresses/ has amended it. */
	bool touches_memory; /* the instruction that it stands for does */
	bool addr_is_computed;
	u64 stack_pointer; /* given with a computed address */
};

struct frame {
	u64 address;
	enum cpumode cpumode;
};

struct frame_walk {
	const u64 *next;
	size_t left;
	enum cpumode cpumode;
};

/*
 * Start a walk over the sample's call chain. The first frame is as a rule the sampled address
 * itself, and the others are return addresses.
 */
static inline struct frame_walk sample__frames(const struct sample *sample)
{
	return (struct frame_walk){ sample->callchain, sample->nr_callchain, sample->cpumode };
}

/* Give the next frame outwards, passing over the markers. False when none is left. */
static inline bool frame_walk__next(struct frame_walk *walk, struct frame *frame)
{
	while (walk->left) {
		u64 entry = *walk->next++;

		walk->left--;
		if (entry < (u64)PERF_CONTEXT_MAX) {
			*frame = (struct frame){ entry, walk->cpumode };
			return true;
		}
		walk->cpumode = entry == (u64)PERF_CONTEXT_KERNEL ? CPUMODE_KERNEL :
				entry == (u64)PERF_CONTEXT_USER	  ? CPUMODE_USER :
				entry == (u64)PERF_CONTEXT_HV	  ? CPUMODE_HYPERVISOR :
								    CPUMODE_GUEST_KERNEL;
	}
	return false;
}

#endif
