/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * From the registers after an instruction has run, back to the address that it used.
 *
 * Mostly the address registers are unchanged. Where the instruction overwrote one, the instructions
 * before it may still tie the old value to a register that is left. Each of their operations is an
 * equation between values, and the sampled registers give the last value of each register:
 *
 *	lea (%rbx,%rcx,8),%rax		v1 = rbx + rcx * 8
 *	add $1,%rcx			v2 = rcx + 1		and v2 is sampled, so rcx = v2 - 1
 *	mov 8(%rax),%rax		the address is v1 + 8
 *
 * What was loaded from memory has no equation, so `p = p->next` alone gives no address.
 */
#ifndef UTIL_ADDRESSES_EQUATIONS_H
#define UTIL_ADDRESSES_EQUATIONS_H

#include "arch/arch.h"
#include "lib/arena.h"

#define MAX_GENERAL_REGS 32

struct address_equations;

/* The machine at the moment of a sample. */
struct machine_state {
	u64 registers[MAX_GENERAL_REGS]; /* by their numbers in `struct insn` */
	u32 known;			 /* a bit for each that was sampled */
	u64 bias;			 /* run-time address - link-time address */
};

/*
 * The equations for the first memory operand of the last of `insns`, which ran one after another.
 * They are for the state after that instruction if `has_run`, and else for the state before it.
 * They live in `arena`. NULL if no state can give the address.
 */
const struct address_equations *address_equations__create(struct arena *arena,
							  const struct arch *arch,
							  const struct insn *insns, size_t nr_insns,
							  bool has_run);

/* The address in this state, or 0 if it lacks a register that is needed. */
u64 address_equations__solve(const struct address_equations *equations,
			     const struct machine_state *state);

#endif
