/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the parts of the arm64 decoder share. Each takes the 32-bit word of one encoding group of
 * the Arm Architecture Reference Manual, whose field names are used here.
 */
#ifndef ARCH_ARM64_H
#define ARCH_ARM64_H

#include "arch/arch.h"
#include "arch/emit.h"

#define ARM64_INSN_SIZE 4
#define ADRP_PAGE 4096 /* whatever the size of the pages in use */
#define TAG_GRANULE 16 /* the bytes that share a memory tag */

enum {
	ARM64_FP = 29,
	ARM64_LR = 30,
	ARM64_SP = 31,
	ARM64_V0 = 32,
	ARM64_NR_VECTORS = 32,
};

/* The lowest bit of each register field. */
enum register_field {
	RD = 0,
	RT = 0,
	RN = 5,
	RA = 10,
	RT2 = 10,
	RM = 16,
	RS = 16,
};

/* The words for which (word & mask) == bits, and what decodes them. */
struct encoding {
	u32 mask, bits;
	void (*decode)(u32 word, struct insn *insn);
};

/* Whether the bits `mask` of an instruction are `bits`. */
static inline bool matches(u32 word, u32 mask, u32 bits)
{
	return (word & mask) == bits;
}

/* Decode by the first encoding that fits. With none, the instruction is invalid. */
static inline void arm64__dispatch(const struct encoding *encodings, size_t count, u32 word,
				   struct insn *insn)
{
	for (size_t i = 0; i < count; i++) {
		if (matches(word, encodings[i].mask, encodings[i].bits)) {
			encodings[i].decode(word, insn);
			return;
		}
	}
	insn->class = INSN_INVALID;
}

/* A register field in which 31 is the stack pointer. */
static inline u8 reg_or_sp(u32 word, enum register_field field)
{
	return bit_field(word, field, 5);
}

/* A register field in which 31 is the zero register. */
static inline u8 reg_or_zero(u32 word, enum register_field field)
{
	u8 reg = reg_or_sp(word, field);

	return reg == ARM64_SP ? REG_NONE : reg;
}

/* Our number for the vector register in a field. */
static inline u8 vector_reg(u32 word, enum register_field field)
{
	return ARM64_V0 + bit_field(word, field, 5);
}

/* The instruction writes `count` vector registers from Rt on; v0 follows v31. */
static inline void clobber_vectors(u32 word, unsigned int count, struct insn *insn)
{
	for (unsigned int i = 0; i < count; i++)
		insn__clobber(insn, vector_reg(word + i, RT));
}

extern const struct linking arm64__linking;

/* Each adds the effects of `word`, which must be of its group, to a freshly begun `insn`. */
void arm64__decode_immediate(u32 word, struct insn *insn);
void arm64__decode_register(u32 word, struct insn *insn);
void arm64__decode_control(u32 word, struct insn *insn);
void arm64__decode_memory(u32 word, struct insn *insn);
void arm64__decode_simd(u32 word, struct insn *insn);
void arm64__decode_sve(u32 word, struct insn *insn);
void arm64__decode_sme(u32 word, struct insn *insn);

/* The `format` of struct arch. */
void arm64__format(const struct arch *arch, const u8 *bytes, const struct insn *insn,
		   const struct insn_text_style *style, struct textbuf *text);

extern const struct abi arm64_abi, arm64_go_abi;
/* The `is_atomic_routine` of struct arch. */
bool arm64__is_atomic_routine(const char *name, u8 *argument, u8 *size);

#endif
