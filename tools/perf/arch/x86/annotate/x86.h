/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the files of the x86-64 decoder share. Zydis parses the bytes, and decode.c reduces its
 * operands to `struct x86_operand`; common.c does both for the commonest instructions. lower*.c
 * explain the instruction in neutral operations.
 */
#ifndef ARCH_X86_ANNOTATE_X86_H
#define ARCH_X86_ANNOTATE_X86_H

#include <Zydis/Zydis.h>

#include "arch/arch.h"

/* In DWARF's order, which is not the order of the encoding. */
enum x86_register {
	X86_RAX,
	X86_RDX,
	X86_RCX,
	X86_RBX,
	X86_RSI,
	X86_RDI,
	X86_RBP,
	X86_RSP,
	X86_R8,
	X86_R9,
	X86_R10,
	X86_R11,
	X86_R12,
	X86_R13,
	X86_R14,
	X86_R15,
	X86_XMM0,
	X86_NR_REGS = X86_XMM0 + 16,
};

#define X86_ALL_XMM (BIT(X86_NR_REGS) - BIT(X86_XMM0))

/* Stands for a register that is not tracked: a temporary that nothing has assigned is unknown. */
#define X86_UNTRACKED REG_TMP1

enum x86_size {
	X86_BYTE = 1,
	X86_WORD = 2,
	X86_DWORD = 4,
	X86_QWORD = 8,
};

enum x86_operand_kind {
	X86_ABSENT,
	X86_GENERAL,
	X86_HIGH_BYTE, /* %ah and its kin: bits 8 to 15 of `reg` */
	X86_VECTOR,    /* also x87 and MMX registers */
	X86_SYSTEM,    /* any other register */
	X86_MEMORY,    /* insn->mems[0] */
	X86_IMMEDIATE,
};

struct x86_operand {
	s64 value; /* of an immediate, sign-extended if the instruction extends it */
	u16 size;
	u8 kind;
	u8 reg;
};

/* An instruction on its way from Zydis to `struct insn`. */
struct x86_decoding {
	struct insn *insn;
	ZydisDecodedInstruction zydis;
	/* Those written in assembly, destination first, without an AVX-512 mask. */
	struct x86_operand operands[ZYDIS_MAX_OPERAND_COUNT_VISIBLE];
	u8 nr_operands;
};

/*
 * A lowering adds an instruction's operations, and the registers and memory that it touches without
 * naming them, as `push` does the stack. Those that it names are in `mems` and `written` already.
 */
typedef void x86_lowering(struct x86_decoding *decoding);

/* The lowering of an instruction. NULL if nothing that the instruction computes matters here. */
x86_lowering *x86__find_lowering(const ZydisDecodedInstruction *zydis);
/* The same, for branches, the stack and strings, and for vector moves. NULL for any other. */
x86_lowering *x86__find_control_lowering(const ZydisDecodedInstruction *zydis);
x86_lowering *x86__find_vector_lowering(const ZydisDecodedInstruction *zydis);

/* Set up Zydis for 64-bit code. A decoder owns nothing. */
static inline void x86__init_decoder(ZydisDecoder *decoder)
{
	ZydisDecoderInit(decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
}

extern const struct linking x86__linking;
extern const char *const x86__register_names[X86_NR_REGS];

/* Our number for the general register that an instruction encodes as `number`; r16 up have none. */
static inline u8 x86__general_register(unsigned int number)
{
	static const u8 low[] = { X86_RAX, X86_RCX, X86_RDX, X86_RBX,
				  X86_RSP, X86_RBP, X86_RSI, X86_RDI };

	return number < ARRAY_SIZE(low) ? low[number] : number <= X86_R15 ? number : X86_UNTRACKED;
}

/*
 * The two halves of x86__decode(). The first is quick, and gives false for all but the commonest
 * instructions. The second gives the same for those, and takes the rest too.
 */
bool x86__decode_common(const u8 *bytes, size_t size, u64 address, struct insn *insn);
void x86__decode_any(const u8 *bytes, size_t size, u64 address, struct insn *insn);

/* The `decode` and `format` of struct arch. */
void x86__decode(const struct arch *arch, const u8 *bytes, size_t size, u64 address,
		 struct insn *insn);
void x86__format(const struct arch *arch, const u8 *bytes, const struct insn *insn,
		 const struct insn_text_style *style, struct textbuf *text);

#endif
