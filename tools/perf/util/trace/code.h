/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The code that a trace ran through, at run-time addresses. A trace says only which way branches
 * went, so decoding it means reading the program again.
 */
#ifndef UTIL_TRACE_CODE_H
#define UTIL_TRACE_CODE_H

#include "lib/arena.h"
#include "lib/vec.h"
#include "util/thread-stack.h"
#include "util/trace/kernel-code.h"

/* What has been learnt of each mapped file, by offset, for all threads. Zeroed, it is empty. */
struct code_cache {
	VEC(struct dso_code) dsos; /* by `dso->index` */
	struct arena arena;
	struct kernel_code kernel;
};

/* Reads the code as one thread sees it. */
struct code_reader {
	struct code_cache *cache;
	const struct thread *thread;

	/* What was used last. */
	struct map map;
	const u8 *bytes;
	u64 bytes_start, nr_bytes;
};

/* x86-64 instructions that run in a row: only the last may be a branch. */
struct code_block {
	s64 displacement; /* of a direct branch's target, from the end of the block */
	u32 flags;	  /* enum sample_flag of the last instruction; 0 if it is no branch */
	u16 size;
	u8 nr_insns; /* 0 once the kernel has rewritten it */
	bool is_indirect;
	bool is_far; /* so it has no part in the compression of returns */
	u8 lengths[];
};

/* Free all that has been learnt, and the kernel's code. */
void code_cache__deinit(struct code_cache *cache);

/* Call this again whenever the thread's maps may have changed. */
static inline void code_reader__init(struct code_reader *reader, struct code_cache *cache,
				     const struct thread *thread)
{
	*reader = (struct code_reader){ .cache = cache, .thread = thread };
}

/* NULL if nothing is mapped there. */
const struct map *code_reader__map(struct code_reader *reader, u64 address);
/* The bytes from `address` on, or NULL if no file has them. */
const u8 *code_reader__bytes(struct code_reader *reader, u64 address, size_t *available);
/* NULL if there are no bytes, or they are no instruction. */
const struct code_block *code_reader__x86_block(struct code_reader *reader, u64 address);
/* Apply the body of a TEXT_POKE record: the kernel has rewritten some of its code. */
void code_reader__poke(struct code_reader *reader, struct cursor body);
/* For `struct function_finder`, whose context is a reader. */
struct code_function code_reader__function(void *context, u64 address);

#endif
