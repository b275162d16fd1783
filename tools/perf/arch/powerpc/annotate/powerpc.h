/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the parts of the powerpc64 decoder share. Fields have the names of the Power ISA, but bits
 * are counted from the least significant, where the ISA counts from the most.
 */
#ifndef ARCH_POWERPC_H
#define ARCH_POWERPC_H

#include "arch/arch.h"
#include "arch/emit.h"

#define PPC_WORD_SIZE 4

/*
 * There are 64 vector-scalar registers and room to track 29: those that compilers take first, from
 * each end of the floating-point half and of the vector half. The value is that of doubleword 0.
 */
enum {
	PPC_SP = 1,
	PPC_TOC = 2,
	PPC_THREAD = 13,
	PPC_FP = 31,
	PPC_LR,
	PPC_CTR,
	PPC_TAR,
	PPC_F0,
	PPC_F25 = PPC_F0 + 14,
	PPC_V0 = PPC_F25 + 7,
	PPC_V10 = PPC_V0 + 2,
	PPC_V30 = PPC_V10 + 4,
};

/* v0 is vs32; f0 is vs0. */
#define VSR_OF_V0 32

/* The lowest bit of each register field. */
enum register_field {
	RT = 21,
	RS = 21,
	RA = 16,
	RB = 11,
	RC = 6,
};

enum primary_opcode {
	OPCODE_PREFIX = 1,
	OPCODE_TDI = 2,
	OPCODE_TWI = 3,
	OPCODE_VECTOR = 4,
	OPCODE_MULLI = 7,
	OPCODE_SUBFIC = 8,
	OPCODE_CMPLI = 10,
	OPCODE_CMPI = 11,
	OPCODE_ADDIC = 12,
	OPCODE_ADDIC_RECORD = 13,
	OPCODE_ADDI = 14,
	OPCODE_ADDIS = 15,
	OPCODE_BC = 16,
	OPCODE_SC = 17,
	OPCODE_B = 18,
	OPCODE_XL_FORM = 19,
	OPCODE_RLWIMI = 20,
	OPCODE_RLWINM = 21,
	OPCODE_RLWNM = 23,
	OPCODE_ORI = 24,
	OPCODE_ORIS = 25,
	OPCODE_XORI = 26,
	OPCODE_XORIS = 27,
	OPCODE_ANDI = 28,
	OPCODE_ANDIS = 29,
	OPCODE_ROTATE_64 = 30,
	OPCODE_X_FORM = 31,
	OPCODE_FLOAT_SINGLE = 59,
	OPCODE_VSX = 60,
	OPCODE_FLOAT = 63,
};

/* An instruction: one word, or a prefix and a word. */
struct ppc_code {
	u32 prefix; /* 0 if none */
	u32 word;
};

/* The top six bits, which choose the form of the rest. */
static inline enum primary_opcode primary_opcode(u32 word)
{
	return bit_field(word, 26, 6);
}

/* XO of the X and XL forms. */
static inline unsigned int extended_opcode(u32 word)
{
	return bit_field(word, 1, 10);
}

/* The general register in a field. */
static inline u8 gpr(u32 word, enum register_field field)
{
	return bit_field(word, field, 5);
}

/* RA where the ISA writes (RA|0): r0 there means zero. */
static inline u8 ra_or_zero(u32 word)
{
	return gpr(word, RA) ?: REG_NONE;
}

/* The number of the vector-scalar register in `field`, whose sixth bit is at `high_bit`. */
static inline unsigned int vsr_number(u32 word, enum register_field field, unsigned int high_bit)
{
	return bit_field(word, high_bit, 1) * VSR_OF_V0 + gpr(word, field);
}

/* Six-bit fields keep their top bit apart from the rest. */
static inline unsigned int shift_64(u32 word)
{
	return bit_field(word, 1, 1) << 5 | bit_field(word, 11, 5);
}

/* MB or ME of a 64-bit rotation, which is split in the same way. */
static inline unsigned int mask_edge_64(u32 word)
{
	return bit_field(word, 5, 1) << 5 | bit_field(word, 6, 5);
}

/* The special register of mfspr and mtspr, whose two halves are swapped. */
static inline unsigned int spr_number(u32 word)
{
	return bit_field(word, 11, 5) << 5 | bit_field(word, 16, 5);
}

enum prefix_type {
	PREFIX_EIGHT_BYTE_LOAD_STORE,
	PREFIX_EIGHT_BYTE_REGISTERS,
	PREFIX_MODIFIED_LOAD_STORE,
	PREFIX_MODIFIED_REGISTERS,
};

/* Which kind of prefix a prefixed instruction (Power ISA 3.1) has. */
static inline enum prefix_type prefix_type(struct ppc_code code)
{
	return bit_field(code.prefix, 24, 2);
}

/* Whether it is paddi, which is also pla and pli. */
static inline bool is_paddi(struct ppc_code code)
{
	return prefix_type(code) == PREFIX_MODIFIED_LOAD_STORE &&
	       primary_opcode(code.word) == OPCODE_ADDI;
}

/* R: the displacement is from the instruction's own address. */
static inline bool is_pc_relative(struct ppc_code code)
{
	return bit_field(code.prefix, 20, 1);
}

/* The signed 34 bits that the prefix and the word share. */
static inline s64 prefixed_immediate(struct ppc_code code)
{
	return sign_extend((u64)code.prefix << 16 | (u16)code.word, 34);
}

extern const struct linking ppc__linking;

/* Our number for a vector-scalar register, or REG_NONE if it is not tracked. */
static inline u8 ppc__vsr(unsigned int number)
{
	static const struct {
		u8 first, last, reg;
	} tracked[] = {
		{ 0, 13, PPC_F0 },
		{ 25, 31, PPC_F25 },
		{ VSR_OF_V0, VSR_OF_V0 + 1, PPC_V0 },
		{ VSR_OF_V0 + 10, VSR_OF_V0 + 13, PPC_V10 },
		{ VSR_OF_V0 + 30, VSR_OF_V0 + 31, PPC_V30 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(tracked); i++) {
		if (number >= tracked[i].first && number <= tracked[i].last)
			return tracked[i].reg + (number - tracked[i].first);
	}
	return REG_NONE;
}

/* Read one instruction into `*code`. Gives its length, or 0 if `size` bytes do not hold it. */
static inline unsigned int ppc__fetch(const struct arch *arch, const u8 *bytes, size_t size,
				      struct ppc_code *code)
{
	struct cursor cursor = cursor__over(bytes, size, arch->big_endian);

	*code = (struct ppc_code){ .word = cursor__u32(&cursor) };
	if (primary_opcode(code->word) == OPCODE_PREFIX) {
		code->prefix = code->word;
		code->word = cursor__u32(&cursor);
	}
	return cursor.overrun ? 0 : cursor__offset(&cursor);
}

/* Each gives false, and leaves `insn` alone, if the instruction is not of its kind. */
bool ppc__decode_memory(struct ppc_code code, bool big_endian, struct insn *insn);
bool ppc__decode_control(struct ppc_code code, struct insn *insn);
bool ppc__decode_vector(struct ppc_code code, struct insn *insn);
bool ppc__decode_integer(struct ppc_code code, struct insn *insn);

/* The `format` of struct arch. */
void ppc__format(const struct arch *arch, const u8 *bytes, const struct insn *insn,
		 const struct insn_text_style *style, struct textbuf *text);

extern const struct abi powerpc_abi, powerpc_go_abi;

#endif
