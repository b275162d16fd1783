// SPDX-License-Identifier: GPL-2.0-only
/* arm64: the ABI tables, and the split of instructions into their encoding groups. */
#include "arch/arm64/annotate/arm64.h"

#include <capstone/capstone.h>

#define DWARF_V0 64
#define THREAD_CONTROL_BLOCK_SIZE 16

static void decode_udf(u32 word __maybe_unused, struct insn *insn)
{
	insn->class = INSN_TRAP;
}

static void decode(const struct arch *arch __maybe_unused, const u8 *bytes, size_t size,
		   u64 address, struct insn *insn)
{
	static const struct encoding groups[] = {
		{ 0x0a000000, 0x08000000, arm64__decode_memory },
		{ 0x1c000000, 0x10000000, arm64__decode_immediate },
		{ 0x1c000000, 0x14000000, arm64__decode_control },
		{ 0x0e000000, 0x0a000000, arm64__decode_register },
		{ 0x0e000000, 0x0e000000, arm64__decode_simd },
		{ 0x1e000000, 0x04000000, arm64__decode_sve },
		{ 0x9e000000, 0x80000000, arm64__decode_sme },
		{ 0xffff0000, 0x00000000, decode_udf },
	};
	struct cursor code = cursor__over(bytes, size, false);
	u32 word = cursor__u32(&code);

	insn__begin(insn, address, MIN(size, ARM64_INSN_SIZE));
	if (code.overrun)
		insn->class = INSN_INVALID;
	else
		arm64__dispatch(groups, ARRAY_SIZE(groups), word, insn);
}

static u8 dwarf_register(u64 number)
{
	if (number <= ARM64_SP)
		return number;
	return number - DWARF_V0 < ARM64_NR_VECTORS ? ARM64_V0 + (number - DWARF_V0) : REG_NONE;
}

static const char *const register_names[] = {
	"x0",  "x1",  "x2",  "x3",  "x4",  "x5",  "x6",	 "x7",	"x8",  "x9",  "x10", "x11", "x12",
	"x13", "x14", "x15", "x16", "x17", "x18", "x19", "x20", "x21", "x22", "x23", "x24", "x25",
	"x26", "x27", "x28", "x29", "x30", "sp",  "d0",	 "d1",	"d2",  "d3",  "d4",  "d5",  "d6",
	"d7",  "d8",  "d9",  "d10", "d11", "d12", "d13", "d14", "d15", "d16", "d17", "d18", "d19",
	"d20", "d21", "d22", "d23", "d24", "d25", "d26", "d27", "d28", "d29", "d30", "d31",
};

static const struct sampled_registers sampled = {
	.names = { "lr", "sp", "pc" },
	.prefix = "x",
	.first_named = 30,
	.pc = 32,
	.link = 30,
	.nr_general = 32,
	.ignores_top_byte = true,
	.nr_alike = 32,
	.signature_bits = ~(BIT(48) - 1), /* pointer authentication */
};

/* A watchpoint faults before the access, and Linux takes the sample there: so it is not late. */
const struct arch arch_arm64 = {
	.uname = "aarch64*",
	.elf_machine = EM_AARCH64,
	.nr_regs = ARRAY_SIZE(register_names),
	.stack_pointer = ARM64_SP,
	.frame_pointer = ARM64_FP,
	.link_register = ARM64_LR,
	.thread_register = REG_NONE,
	.toc_register = REG_NONE,
	.max_vector_alignment = 16,
	.repeat_count = REG_NONE,
	.tls_layout = TLS_ABOVE,
	.tls_offset = THREAD_CONTROL_BLOCK_SIZE,
	.spaces_operands = true,
	.page_mask = ADRP_PAGE - 1,
	.linking = &arm64__linking,
	.sampled = &sampled,
	.libraries = { CS_ARCH_ARM64, CS_MODE_ARM, "aarch64", NULL, " //" },
	.abi = &arm64_abi,
	.go_abi = &arm64_go_abi,
	.prefetch = { "prfm pldl1keep, [{}]", "arm64",
		      "\tMOVD address+0(FP), R0\n\tPRFM (R0), PLDL1KEEP\n" },
	.is_atomic_routine = arm64__is_atomic_routine,
	.register_names = register_names,
	.dwarf_register = dwarf_register,
	.decode = decode,
	.format = arm64__format,
};
