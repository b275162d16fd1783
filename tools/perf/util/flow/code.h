/* SPDX-License-Identifier: GPL-2.0-only */
/* A function's decoded instructions, and what each call in it is. */
#ifndef UTIL_FLOW_CODE_H
#define UTIL_FLOW_CODE_H

#include "lib/hash.h"
#include "lib/range.h"
#include "lib/vec.h"
#include "util/failure.h"
#include "util/limits.h"
#include "util/object/object.h"

#define NO_INDEX UINT32_MAX

enum callee_kind {
	CALLEE_ORDINARY,
	CALLEE_HOOK,	   /* keeps every register: __fentry__, mcount, Go's write barriers */
	CALLEE_TLS_LOOKUP, /* __tls_get_addr */
	CALLEE_NEVER_RETURNS,
};

/* A call, or a jump that leaves the function. */
struct call {
	const char *name;	     /* of the callee's symbol, or NULL */
	const struct symbol *symbol; /* NULL if the call is indirect, or goes to another object */
	u64 clobbers;		     /* the registers that it may overwrite */
	u32 insn;
	u8 kind;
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
	/* code__count_below() for each byte of the longest range, which starts at `counted_from`.
	 */
	VEC(u32) counts;
	u64 counted_from;
	struct u64map clobbers; /* of functions of any object, as far as they were needed */
	u32 entry;
	u32 nr_decoded; /* the instructions after these are dispatchers */
};

/*
 * Decode the function that has these sorted ranges, replacing what `code` held. It needs `object`,
 * `arch` and `abi` to be set.
 */
enum failure code__read(struct code *code, const struct address_range *ranges, size_t nr_ranges,
			u64 entry);
/* Free what code__read() allocated. */
void code__deinit(struct code *code);

/* What `call->clobbers` is to be. It reads the callee's code. */
u64 code__clobbers(struct code *code, const struct call *call);

/* The instruction that starts at `address`, or NO_INDEX. */
u32 code__find(const struct code *code, u64 address);

/* How many instructions start below `address`. */
static inline u32 code__count_below(const struct code *code, u64 address)
{
	if (address - code->counted_from < code->counts.len)
		return code->counts.items[address - code->counted_from];
	return address ? sorted__count_up_to(code->places.items, code->nr_decoded,
					     sizeof(struct code_place), 0, address - 1) :
			 0;
}

/*
 * Add a made-up jump that stands for a jump table. A threaded interpreter has n jumps to the same n
 * targets; through one dispatcher that is 2n edges and not n * n. This moves `insns`.
 */
u32 code__add_dispatcher(struct code *code, u64 table);
/* The dispatcher of the table at this address, or NO_INDEX. */
u32 code__find_dispatcher(const struct code *code, u64 table);

/* The call or tail call that an instruction makes, or NULL. */
static inline struct call *code__call(const struct code *code, u32 index)
{
	u32 call = code->places.items[index].call;

	return call == NO_INDEX ? NULL : &code->calls.items[call];
}

/* Whether the next instruction can run straight after this one. */
static inline bool code__falls_through(const struct code *code, u32 index)
{
	const struct insn *insn = &code->insns.items[index];

	if (index + 1 >= code->nr_decoded || insn[1].address != insn->address + insn->length)
		return false;
	if (insn->flags & INSN_CONDITIONAL)
		return true;
	if (insn->class == INSN_CALL)
		return code__call(code, index)->kind != CALLEE_NEVER_RETURNS;
	return insn->class == INSN_PLAIN || insn->class == INSN_NOP || insn->class == INSN_SYSCALL;
}

/* The call or tail call that ends at this address, or NULL. */
const struct call *code__call_before(const struct code *code, u64 return_address);

/* Whether `name` is `plain`, or its PLT stub. */
bool symbol_name__is(const char *name, const char *plain);

#endif
