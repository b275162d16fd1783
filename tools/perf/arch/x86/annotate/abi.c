// SPDX-License-Identifier: GPL-2.0-only
/* x86-64: its registers, and the System V and Go calling conventions. */
#include <capstone/capstone.h>

#include "arch/x86/annotate/x86.h"

#define DWARF_XMM0 17 /* 16 is the return address */
#define USER_CANARY_OFFSET 0x28

#define NR_INTEGER_ARGUMENTS 6
#define NR_SSE_ARGUMENTS 8

/* The psABI's class MEMORY. */
static bool is_in_memory(const struct abi_value *value)
{
	return value->size > 2ULL * X86_QWORD || value->is_misaligned;
}

/* A value goes on the stack whole unless there is a register for each of its words. */
static struct abi_place place_argument(const struct abi_value *value, struct abi_taken *taken)
{
	struct abi_place place = { .first = taken->integers, .words = value->integer_words };
	int integers = taken->integers + __builtin_popcount(value->integer_words);
	int floats = taken->floats + __builtin_popcount(value->float_words & ~value->integer_words);

	if (is_in_memory(value) || integers > NR_INTEGER_ARGUMENTS || floats > NR_SSE_ARGUMENTS)
		return (struct abi_place){ 0 };
	*taken = (struct abi_taken){ integers, floats };
	return place;
}

static struct abi_place place_result(const struct abi_value *value,
				     bool has_descriptors __maybe_unused)
{
	return (struct abi_place){ .words = value->integer_words,
				   .is_indirect = is_in_memory(value) };
}

/* `testb %al,(%reg)`: Go tests bits in memory only against constants. */
static bool is_nil_check(const struct insn *insn)
{
	bool tests_rax = false;

	for (const struct op *op = insn->ops; op < insn->ops + insn->nr_ops; op++)
		tests_rax |= op->kind == OP_AND && (op->src == X86_RAX || op->src2 == X86_RAX);
	return tests_rax && !insn->written && insn->mems[0].flags == MEM_READ &&
	       insn->mems[0].size == 1;
}

static const struct abi system_v_abi = {
	.caller_saved = BIT(X86_RAX) | BIT(X86_RCX) | BIT(X86_RDX) | BIT(X86_RSI) | BIT(X86_RDI) |
			BIT(X86_R8) | BIT(X86_R9) | BIT(X86_R10) | BIT(X86_R11) | X86_ALL_XMM,
	.arguments = { X86_RDI, X86_RSI, X86_RDX, X86_RCX, X86_R8, X86_R9 },
	.nr_arguments = NR_INTEGER_ARGUMENTS,
	.place_argument = place_argument,
	.place_result = place_result,
	.results = { X86_RAX, X86_RDX },
	.goroutine = REG_NONE,
	.indirect_result = REG_NONE,
};

/* A Go function keeps only the stack, the frame pointer and the goroutine for its caller. */
static const struct abi go_abi = {
	.caller_saved = (BIT(X86_NR_REGS) - 1) & ~(BIT(X86_RSP) | BIT(X86_RBP) | BIT(X86_R14)),
	.arguments = { X86_RAX, X86_RBX, X86_RCX, X86_RDI, X86_RSI, X86_R8, X86_R9, X86_R10,
		       X86_R11 },
	.nr_arguments = 9,
	.results = { X86_RAX, X86_RBX },
	.goroutine = X86_R14,
	.is_nil_check = is_nil_check,
	.hook_results = BIT(X86_R11),
	.indirect_result = REG_NONE,
};

static u8 dwarf_register(u64 number)
{
	if (number <= X86_R15)
		return number;
	if (number - DWARF_XMM0 < X86_NR_REGS - X86_XMM0)
		return number - DWARF_XMM0 + X86_XMM0;
	return REG_NONE;
}

/* The low four bits of a jcc's opcode choose a condition, and the lowest negates it. */
static bool may_jump(const u8 *bytes, u64 flags)
{
	bool carry = flags & BIT(0), parity = flags & BIT(2), zero = flags & BIT(6);
	bool sign = flags & BIT(7), overflow = flags & BIT(11);
	const bool conditions[] = { overflow,
				    carry,
				    zero,
				    carry || zero,
				    sign,
				    parity,
				    sign != overflow,
				    zero || sign != overflow };
	bool is_long = bytes[0] == 0x0f;
	u8 opcode = bytes[is_long];

	return (opcode & 0xf0) != (is_long ? 0x80 : 0x70) ||
	       conditions[opcode >> 1 & 7] != (opcode & 1);
}

static const struct sampled_registers sampled = {
	.names = { "AX", "BX", "CX", "DX", "SI", "DI", "BP", "SP", "IP", "FLAGS", "CS", "SS", "DS",
		   "ES", "FS", "GS" },
	.prefix = "R",
	.skipped = 8,
	.pc = 8,
	.flags = 9,
	.may_jump = may_jump,
	.nr_general = X86_XMM0,
	.nr_alike = 1,
	.of_dwarf = { 0, 3, 2, 1, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23, 8 },
};

const struct arch arch_x86_64 = {
	.uname = "x86_64*",
	.elf_machine = EM_X86_64,
	.nr_regs = X86_NR_REGS,
	.stack_pointer = X86_RSP,
	.frame_pointer = X86_RBP,
	.link_register = REG_NONE,
	.thread_register = REG_NONE,
	.toc_register = REG_NONE,
	.repeat_count = X86_RCX,
	.cfa_offset = X86_QWORD,
	.has_relative_words = true,
	.tls_layout = TLS_BELOW,
	.canary_offset = USER_CANARY_OFFSET,
	.timer_skid_is_measured = true,
	.watchpoints_are_late = true, /* a data breakpoint is a trap, not a fault */
	.has_intel_syntax = true,
	.linking = &x86__linking,
	.sampled = &sampled,
	.libraries = { CS_ARCH_X86, CS_MODE_64, "i386:x86-64", NULL, " #" },
	.abi = &system_v_abi,
	.go_abi = &go_abi,
	.prefetch = { "prefetcht0 [{}]", "amd64", "\tMOVQ address+0(FP), AX\n\tPREFETCHT0 (AX)\n" },
	.register_names = x86__register_names,
	.dwarf_register = dwarf_register,
	.decode = x86__decode,
	.format = x86__format,
};
