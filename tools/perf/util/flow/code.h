/* SPDX-License-Identifier: GPL-2.0-only */
/* A function's decoded instructions, and what each call in it is. */
#ifndef UTIL_FLOW_CODE_H
#define UTIL_FLOW_CODE_H

#include "util/dwarf/reader.h"

#define NO_INDEX UINT32_MAX

/* About 1.6 MB of code: some thirty times the largest function of the kernel or of CPython. */
#define CODE_MAX_INSNS 400000

enum callee_kind {
	CALLEE_ORDINARY,
	CALLEE_HOOK,	   /* keeps every register: __fentry__, mcount, Go's write barriers */
	CALLEE_TLS_LOOKUP, /* __tls_get_addr */
	CALLEE_NEVER_RETURNS,
};

/* A call, or a jump that leaves the function. */
struct call {
	const char *name;	/* of the callee's symbol, or NULL */
	struct type *prototype; /* or NULL */
	u32 insn;
	u8 kind;
	bool keeps_convention; /* the callee takes its arguments where its prototype says */
};

struct code {
	struct object *object;
	const struct arch *arch;
	const struct abi *abi;
	VEC(struct insn) insns; /* by address */
	VEC(struct code_place {
		u64 address;
		u32 call;   /* index, or NO_INDEX */
		u32 target; /* the instruction that a direct jump goes to, or NO_INDEX */
		bool reads_jump_table;
	}) places; /* one for each instruction, and small enough to search quickly */
	VEC(struct call) calls;
	u32 entry;
	u32 nr_decoded; /* the instructions after these are dispatchers */
};

/* `reader` has entered `function`, whose ranges and entry are set even if it has no debug info. */
enum failure code__read(struct code *code, struct object *object, struct debug_reader *reader,
			const struct debug_function *function);
void code__deinit(struct code *code);

/* The instruction that starts at `address`, or NO_INDEX. */
u32 code__find(const struct code *code, u64 address);
/* How many instructions start below `address`. */
u32 code__count_below(const struct code *code, u64 address);

/*
 * Add a made-up jump that stands for a jump table. A threaded interpreter has n jumps to the same n
 * targets; through one dispatcher that is 2n edges and not n * n. This moves `insns`.
 */
u32 code__add_dispatcher(struct code *code, u64 table);
/* The dispatcher of the table at this address, or NO_INDEX. */
u32 code__find_dispatcher(const struct code *code, u64 table);

/* Whether the next instruction can run straight after this one. */
bool code__falls_through(const struct code *code, u32 index);

static inline struct call *code__call(const struct code *code, u32 index)
{
	u32 call = code->places.items[index].call;

	return call == NO_INDEX ? NULL : &code->calls.items[call];
}

/* How many bytes of nops a function may start with that its debug info leaves out. */
#define MAX_PATCHABLE_BYTES 32

/* An address in a function that its debug info is sure to cover. */
static inline u64 symbol__described_address(const struct symbol *function)
{
	return function->address + MIN(MAX(function->size, 1) - 1, MAX_PATCHABLE_BYTES);
}

/* Whether `name` is `plain`, or its PLT stub. */
bool symbol_name__is(const char *name, const char *plain);

#endif
