// SPDX-License-Identifier: GPL-2.0-only
/*
 * Which registers a call overwrites. With -fipa-ra, on at -O2, GCC keeps values in caller-saved
 * registers across a call to a function that it knows leaves them alone. That function's code, and
 * its own callees', shows the same.
 */
#include "util/flow/code.h"

#define ALL UINT64_MAX

static u64 written_by(struct code *code, const struct symbol *function, unsigned int depth);

/* A retpoline's own code writes nothing, and goes anywhere. A return thunk only returns. */
static bool is_thunk(const struct code *code, const struct symbol *function)
{
	struct insn insn = { .class = INSN_JUMP };

	return code->arch->linking->undo_thunk &&
	       code->arch->linking->undo_thunk(function->name, &insn) && insn.class != INSN_RETURN;
}

static u64 written_by_insn(struct code *code, const struct symbol *function,
			   const struct insn *insn, unsigned int depth)
{
	if (insn->class == INSN_INVALID || insn->class == INSN_SYSCALL)
		return ALL;
	if (insn->class != INSN_CALL && insn->class != INSN_JUMP)
		return insn->written;
	if (insn->flags & INSN_INDIRECT)
		return ALL;
	if (insn->target - function->address < function->size)
		return insn->written;
	return insn->written |
	       written_by(code, object__find_function(code->object, insn->target), depth + 1);
}

/* The result is kept for each depth apart, so that no answer depends on earlier questions. */
static u64 written_by(struct code *code, const struct symbol *function, unsigned int depth)
{
	u64 key, written;
	const u8 *bytes;
	struct insn insn;
	size_t size;

	if (!function || function->is_label || is_thunk(code, function) ||
	    depth == MAX_CLOBBER_DEPTH || function->size > MAX_CLOBBER_BYTES)
		return ALL;
	key = (uintptr_t)function + depth;
	written = u64map__get(&code->clobbers, key);
	if (written)
		return written;
	bytes = object__bytes(code->object, function->address, &size);
	written = bytes && function->size && function->size <= size ?
			  BIT(code->arch->stack_pointer) :
			  ALL;
	for (size_t done = 0; done < function->size && written != ALL; done += insn.length) {
		code->arch->decode(code->arch, bytes + done, function->size - done,
				   function->address + done, &insn);
		written |= written_by_insn(code, function, &insn, depth);
	}
	/* Assembly may run on into the next symbol. */
	if (written != ALL && insn.class == INSN_PLAIN)
		written = ALL;
	u64map__set(&code->clobbers, key, written);
	return written;
}

u64 code__clobbers(struct code *code, const struct call *call)
{
	if (call->kind == CALLEE_HOOK)
		return code->abi->hook_results;
	/* Go never relies on what a callee keeps, and nothing follows a tail call. */
	if (call->kind != CALLEE_ORDINARY || code->abi == code->arch->go_abi ||
	    code->insns.items[call->insn].class != INSN_CALL)
		return code->abi->caller_saved;
	return written_by(code, call->symbol, 0) & code->abi->caller_saved;
}
