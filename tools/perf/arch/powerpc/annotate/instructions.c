// SPDX-License-Identifier: GPL-2.0-only
/* powerpc64: registers and the ABI tables. ELFv1 and ELFv2 agree on all that is in them. */
#include "arch/powerpc/annotate/powerpc.h"

#include <capstone/capstone.h>

/* The thread pointer is this far past the start of the executable's thread-locals. */
#define THREAD_POINTER_BIAS 0x7000
#define CANARY_OFFSET (-THREAD_POINTER_BIAS - 16)

static void decode(const struct arch *arch, const u8 *bytes, size_t size, u64 address,
		   struct insn *insn)
{
	struct ppc_code code;

	insn__begin(insn, address, ppc__fetch(arch, bytes, size, &code));
	if (insn->length &&
	    (ppc__decode_memory(code, arch->big_endian, insn) || ppc__decode_control(code, insn) ||
	     ppc__decode_vector(code, insn) || ppc__decode_integer(code, insn)))
		return;
	insn->length = MIN(size, PPC_WORD_SIZE);
	insn->class = INSN_INVALID;
}

static u8 dwarf_register(u64 number)
{
	/* GCC numbers vector registers in one way for unwinding and in another for debug info. */
	enum {
		F0 = 32,
		F31 = 63,
		LR = 65,
		CTR = 66,
		V0 = 77,
		V30 = 107,
		DEBUG_V0 = 1124
	};

	switch (number) {
	case 0 ... F0 - 1:
		return number;
	case F0 ... F31:
		return ppc__vsr(number - F0);
	case LR:
		return PPC_LR;
	case CTR:
		return PPC_CTR;
	case V0 ... V30:
		return ppc__vsr(VSR_OF_V0 + (number - V0));
	case DEBUG_V0 ... DEBUG_V0 + 31:
		return ppc__vsr(VSR_OF_V0 + (number - DEBUG_V0));
	default:
		return REG_NONE;
	}
}

static const char *const register_names[NR_REGS] = {
	"r0",  "r1",  "r2",  "r3",  "r4",  "r5",  "r6",	 "r7",	"r8",  "r9",  "r10", "r11", "r12",
	"r13", "r14", "r15", "r16", "r17", "r18", "r19", "r20", "r21", "r22", "r23", "r24", "r25",
	"r26", "r27", "r28", "r29", "r30", "r31", "lr",	 "ctr", "tar", "f0",  "f1",  "f2",  "f3",
	"f4",  "f5",  "f6",  "f7",  "f8",  "f9",  "f10", "f11", "f12", "f13", "f25", "f26", "f27",
	"f28", "f29", "f30", "f31", "v0",  "v1",  "v10", "v11", "v12", "v13", "v30", "v31",
};

/* A callee or its stub may change r2, but the caller has it back before it next uses it. */
static const struct sampled_registers sampled = {
	.names = { "nip", "msr", "orig_r3", "ctr", "link", "xer", "ccr", "softe", "trap", "dar",
		   "dsisr", "sier", "mmcra" },
	.prefix = "r",
	.first_named = 32,
	.pc = 32,
	.link = 36,
	.nr_general = 32,
	.chain_has_link = true,
	.nr_alike = 32,
	.of_dwarf[65] = 36, /* the link register */
};

/* A watchpoint faults before the access, but Linux steps over that before it takes the sample. */
#define POWERPC64(is_big_endian)                                                                   \
	{                                                                                          \
		.uname = "ppc*", .elf_machine = EM_PPC64, .big_endian = (is_big_endian),           \
		.nr_regs = NR_REGS, .stack_pointer = PPC_SP, .frame_pointer = PPC_FP,              \
		.link_register = PPC_LR, .thread_register = PPC_THREAD, .toc_register = PPC_TOC,   \
		.cpu_area_type = "paca_struct", .cpu_offset_member = "data_offset",                \
		.canary_member = "canary", .repeat_count = REG_NONE, .tls_layout = TLS_ABOVE,      \
		.tls_offset = -THREAD_POINTER_BIAS, .canary_offset = CANARY_OFFSET,                \
		.watchpoints_are_late = true, .cache_line_size = 128, .marked_event_bit = BIT(8),  \
		.linking = &ppc__linking, .sampled = &sampled,                                     \
		.libraries = { CS_ARCH_PPC, CS_MODE_64, "powerpc:common64", "power10", " #" },     \
		.abi = &powerpc_abi, .go_abi = &powerpc_go_abi, .register_names = register_names,  \
		.prefetch = { "dcbt 0, {}", (is_big_endian) ? "ppc64" : "ppc64le",                 \
			      "\tMOVD address+0(FP), R3\n\tDCBT (R3)\n" },                         \
		.dwarf_register = dwarf_register, .decode = decode, .format = ppc__format,         \
	}

const struct arch arch_ppc64le = POWERPC64(false);
const struct arch arch_ppc64 = POWERPC64(true);
