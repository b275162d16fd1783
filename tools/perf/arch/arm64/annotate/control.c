// SPDX-License-Identifier: GPL-2.0-only
/* arm64: branches, exceptions and system instructions. */
#include "arch/arm64/annotate/arm64.h"

enum {
	CONDITION_EQ,
	CONDITION_NE,
	CONDITION_ALWAYS = 14
};

/* What `dc zva` clears on nearly every core; only DCZID_EL0 could tell for certain. */
#define ZEROED_BLOCK_SIZE 64

/* op0:op1:CRn:CRm:op2, less the top bit of op0. */
enum system_register {
	TPIDR_EL0 = 0x5e82,
	TPIDR_EL1 = 0x4684,
	TPIDR_EL2 = 0x6682,
	SP_EL0 = 0x4208,
};

static u64 branch_target(const struct insn *insn, s64 words)
{
	return insn->address + words * ARM64_INSN_SIZE;
}

static void jump_if(struct insn *insn, s64 words)
{
	insn__branch(insn, INSN_JUMP, branch_target(insn, words));
	insn->flags |= INSN_CONDITIONAL;
}

static void decode_branch(u32 word, struct insn *insn)
{
	bool links = bit_field(word, 31, 1);

	insn__branch(insn, links ? INSN_CALL : INSN_JUMP,
		     branch_target(insn, signed_field(word, 0, 26)));
	if (links)
		insn__clobber(insn, ARM64_LR);
}

static void decode_conditional_branch(u32 word, struct insn *insn)
{
	unsigned int condition = bit_field(word, 0, 4);

	jump_if(insn, signed_field(word, 5, 19));
	if (condition >= CONDITION_ALWAYS)
		insn->flags &= ~INSN_CONDITIONAL;
	else if (condition <= CONDITION_NE)
		insn->flags |= condition == CONDITION_EQ ? INSN_IF_EQUAL : INSN_IF_UNEQUAL;
}

static void decode_branch_on_zero(u32 word, struct insn *insn)
{
	emit_compare(insn, reg_or_zero(word, RT), REG_NONE, 0);
	jump_if(insn, signed_field(word, 5, 19));
	insn->flags |= bit_field(word, 24, 1) ? INSN_IF_UNEQUAL : INSN_IF_EQUAL;
}

static void decode_branch_on_bit(u32 word, struct insn *insn)
{
	unsigned int bit = bit_field(word, 31, 1) << 5 | bit_field(word, 19, 5);

	emit_immediate(insn, OP_AND, REG_TMP0, reg_or_zero(word, RT), BIT(bit));
	jump_if(insn, signed_field(word, 5, 14));
}

static void decode_indirect_jump(u32 word, struct insn *insn)
{
	insn__branch_indirect(insn, INSN_JUMP, reg_or_zero(word, RN));
}

static void decode_indirect_call(u32 word, struct insn *insn)
{
	u8 target = reg_or_zero(word, RN);

	if (target == ARM64_LR) {
		emit_copy(insn, REG_TMP0, target);
		target = REG_TMP0;
	}
	insn__branch_indirect(insn, INSN_CALL, target);
	insn__clobber(insn, ARM64_LR);
}

static void decode_return(u32 word __maybe_unused, struct insn *insn)
{
	insn->class = INSN_RETURN;
}

static void decode_trap(u32 word __maybe_unused, struct insn *insn)
{
	insn->class = INSN_TRAP;
}

/* Linux answers svc in x0. Firmware and hypervisors may answer smc and hvc in x0 to x17. */
static void decode_system_call(u32 word, struct insn *insn)
{
	insn->class = INSN_SYSCALL;
	insn->written = bit_field(word, 1, 1) ? REG_RANGE(0, 17) : BIT(0);
}

static void decode_nop(u32 word __maybe_unused, struct insn *insn)
{
	insn->class = INSN_NOP;
}

static void decode_no_effect(u32 word __maybe_unused, struct insn *insn __maybe_unused)
{
}

static void decode_fence(u32 word __maybe_unused, struct insn *insn)
{
	insn->flags |= INSN_FENCE;
}

static void decode_sign_link(u32 word __maybe_unused, struct insn *insn)
{
	emit_copy(insn, ARM64_LR, ARM64_LR);
}

static void decode_sign_x17(u32 word __maybe_unused, struct insn *insn)
{
	emit_copy(insn, 17, 17);
}

static void decode_system_read(u32 word, struct insn *insn)
{
	u8 dst = reg_or_zero(word, RT);

	switch (bit_field(word, 20, 1) ? bit_field(word, 5, 15) : 0) {
	case TPIDR_EL0:
		emit_immediate(insn, OP_SPECIAL, dst, REG_NONE, SPECIAL_THREAD_POINTER);
		break;
	case TPIDR_EL1:
	case TPIDR_EL2:
		emit_immediate(insn, OP_SPECIAL, dst, REG_NONE, SPECIAL_CPU_OFFSET);
		break;
	case SP_EL0:
		emit_immediate(insn, OP_SPECIAL, dst, REG_NONE, SPECIAL_CURRENT_TASK);
		break;
	default:
		insn__clobber(insn, dst);
	}
}

static void decode_zero_block(u32 word, struct insn *insn)
{
	insn__add_memory(insn, reg_or_zero(word, RT), 0, ZEROED_BLOCK_SIZE, MEM_WRITE);
}

static void decode_cache_by_address(u32 word, struct insn *insn)
{
	insn__add_memory(insn, reg_or_zero(word, RT), 0, 1, MEM_READ | MEM_PREFETCH);
}

void arm64__decode_control(u32 word, struct insn *insn)
{
	static const struct encoding encodings[] = {
		{ 0x7c000000, 0x14000000, decode_branch },
		{ 0xff000000, 0x54000000, decode_conditional_branch },
		{ 0x7e000000, 0x34000000, decode_branch_on_zero },
		{ 0x7e000000, 0x36000000, decode_branch_on_bit },
		{ 0xfefff000, 0xd61f0000, decode_indirect_jump }, /* br, braa, braaz... */
		{ 0xfefff000, 0xd63f0000, decode_indirect_call }, /* blr, blraa, blraaz... */
		{ 0xfffff000, 0xd65f0000, decode_return },	  /* ret, retaa, retab */
		{ 0xffdff000, 0xd69f0000, decode_return },	  /* eret, drps */
		{ 0xffffffff, 0xd503201f, decode_nop },
		{ 0xffffff3f, 0xd503241f, decode_nop },	      /* bti */
		{ 0xffffff1f, 0xd503231f, decode_sign_link }, /* paciasp, autiasp... */
		{ 0xffffffff, 0xd50320ff, decode_sign_link }, /* xpaclri */
		{ 0xffffff3f, 0xd503211f, decode_sign_x17 },  /* pacia1716... */
		{ 0xfffff09f, 0xd503309f, decode_fence },     /* dsb, dmb, isb, sb */
		{ 0xfffff3ff, 0xd503323f, decode_fence },     /* dsb with nXS */
		{ 0xffe0001c, 0xd4000000, decode_system_call },
		{ 0xff000000, 0xd4000000, decode_trap }, /* brk, hlt */
		{ 0xffe00000, 0xd5200000, decode_system_read },
		{ 0xffffffe0, 0xd50b7420, decode_zero_block },	     /* dc zva */
		{ 0xffffffe0, 0xd50b7480, decode_zero_block },	     /* dc gzva */
		{ 0xfffff020, 0xd50b7020, decode_cache_by_address }, /* dc cvau, ic ivau... */
		{ 0xffffff20, 0xd5087620, decode_cache_by_address }, /* dc ivac... */
		{ 0xffe00000, 0xd5000000, decode_no_effect },	     /* hints, clrex, msr, sys */
	};

	arm64__dispatch(encodings, ARRAY_SIZE(encodings), word, insn);
}
