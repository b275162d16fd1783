/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * For decoders: one call for each neutral operation of arch/insn.h.
 *
 * An operation whose destination is REG_NONE, a zero register, is left out.
 */
#ifndef ARCH_EMIT_H
#define ARCH_EMIT_H

#include "arch/insn.h"

/* The set of registers `first` to `last`. */
#define REG_RANGE(first, last) ((~0ULL << (first)) & (~0ULL >> (63 - (last))))

/* The low `count` (0 to 64) bits. */
static inline u64 low_bits(unsigned int count)
{
	return count < 64 ? BIT(count) - 1 : ~0ULL;
}

/* `width` (below 32) bits of an instruction word, from bit `lowest` up. */
static inline u32 bit_field(u32 word, unsigned int lowest, unsigned int width)
{
	return word >> lowest & ((1U << width) - 1);
}

/* The same bits, as a signed number. */
static inline s64 signed_field(u32 word, unsigned int lowest, unsigned int width)
{
	return sign_extend(word >> lowest, width);
}

/* Rotate a value of `width` bits by 0 to `width` places. */
static inline u64 rotate_right(u64 value, unsigned int places, unsigned int width)
{
	places %= width;
	return places ? (value >> places | value << (width - places)) & low_bits(width) : value;
}

/* Make `insn` a plain instruction with no effects. */
static inline void insn__begin(struct insn *insn, u64 address, u8 length)
{
	*insn = (struct insn){ .address = address, .length = length, .target_reg = REG_NONE };
}

/* The instruction writes `reg` in a way that no operation explains. */
static inline void insn__clobber(struct insn *insn, u8 reg)
{
	if (reg < NR_REGS)
		insn->written |= BIT(reg);
}

/* Add an operand with no index. Gives it, for the caller to add one. */
struct mem_operand *insn__add_memory(struct insn *insn, u8 base, s64 displacement, u16 size,
				     u8 flags);

/* Make `insn` a jump or call to `target`. */
void insn__branch(struct insn *insn, enum insn_class class, u64 target);
/* The same, to the address in a register. */
void insn__branch_indirect(struct insn *insn, enum insn_class class, u8 target_reg);

/* dst = src KIND imm */
void emit_immediate(struct insn *insn, enum op_kind kind, u8 dst, u8 src, s64 imm);
/* dst = src KIND src2 */
void emit_binary(struct insn *insn, enum op_kind kind, u8 dst, u8 src, u8 src2);
/* dst = src + index * scale */
void emit_scaled_add(struct insn *insn, u8 dst, u8 src, u8 index, s32 scale);
/* dst = the low `size` bytes of src */
void emit_extend(struct insn *insn, u8 dst, u8 src, u8 size, bool is_signed);
/* dst = src >> places, with copies of the sign shifted in */
void emit_signed_shift(struct insn *insn, u8 dst, u8 src, unsigned int places);
/* dst = the integer src as a floating-point number */
void emit_conversion(struct insn *insn, u8 dst, u8 src);
/* Compare src with src2, or with imm if src2 is REG_NONE. */
void emit_compare(struct insn *insn, u8 src, u8 src2, s64 imm);
/* These touch `size` bytes (the first 8 of more) at `offset` in the first memory operand. */
void emit_load(struct insn *insn, u8 dst, s64 offset, unsigned int size, bool is_signed);
void emit_store(struct insn *insn, u8 src, s64 offset, unsigned int size);

/* dst = src */
static inline void emit_copy(struct insn *insn, u8 dst, u8 src)
{
	emit_immediate(insn, OP_ADD, dst, src, 0);
}

/* dst = value */
static inline void emit_constant(struct insn *insn, u8 dst, s64 value)
{
	emit_immediate(insn, OP_ADD, dst, REG_NONE, value);
}

/* The largest shift that fits an operation's `scale`. */
#define MAX_SCALE_SHIFT 30

/* dst = src << places */
void emit_shift_left(struct insn *insn, u8 dst, u8 src, unsigned int places);

/*
 * dst = the low `width` (32 or 64) bits of src, rotated left, & mask. This one form gives arm64 and
 * powerpc their shifts, extensions and bit field extractions; each comes out as what it is.
 */
void emit_masked_rotate(struct insn *insn, u8 dst, u8 src, unsigned int width, unsigned int places,
			u64 mask);

/*
 * Something is put into the bits `mask` of dst, as when a bit field is assigned. dst becomes
 * unknown; the mask of the bits that it keeps is recorded, since that tells which bit field it was.
 */
void emit_insert(struct insn *insn, u8 dst, u64 mask);

#endif
