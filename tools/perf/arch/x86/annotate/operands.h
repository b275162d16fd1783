/* SPDX-License-Identifier: GPL-2.0-only */
/* Reading and writing x86-64 operands, of any kind and size, in neutral operations. */
#ifndef ARCH_X86_ANNOTATE_OPERANDS_H
#define ARCH_X86_ANNOTATE_OPERANDS_H

#include <limits.h>

#include "arch/emit.h"
#include "arch/x86/annotate/x86.h"

/* `value` as the unsigned number that an operand of `size` bytes holds. */
static inline s64 truncate_to(s64 value, unsigned int size)
{
	return (s64)(value & low_bits(size * CHAR_BIT));
}

/* An operation that is not yet part of any instruction. */
static inline struct op make_op(enum op_kind kind, u8 dst, u8 src, u8 src2, s64 imm)
{
	return (struct op){ .kind = kind, .dst = dst, .src = src, .src2 = src2, .imm = imm };
}

/* dst = src + scaled * scale + imm */
static inline struct op make_sum(u8 dst, u8 src, u8 scaled, s32 scale, s64 imm)
{
	struct op op = make_op(OP_ADD, dst, src, scaled, imm);

	op.scale = scaled == REG_NONE ? 0 : scale;
	return op;
}

/* dst = src + offset */
static inline void emit_offset(struct insn *insn, u8 dst, u8 src, s64 offset)
{
	emit_immediate(insn, OP_ADD, dst, src, offset);
}

/* Emit a load or store of memory operand number `operand`, or of its first 8 bytes. */
static inline void emit_transfer(struct insn *insn, struct op op, u8 operand)
{
	op.operand = operand;
	op.size = MIN(insn->mems[operand].size, X86_QWORD);
	insn__emit(insn, op);
}

/* dst = memory operand number `operand` */
static inline void emit_operand_load(struct insn *insn, u8 dst, u8 operand, bool is_signed)
{
	struct op op = make_op(OP_LOAD, dst, REG_NONE, REG_NONE, 0);

	op.is_signed = is_signed;
	emit_transfer(insn, op, operand);
}

/* Memory operand number `operand` = src */
static inline void emit_operand_store(struct insn *insn, u8 operand, u8 src)
{
	emit_transfer(insn, make_op(OP_STORE, REG_NONE, src, REG_NONE, 0), operand);
}

/* The register that has an operand's value: its own, or else `spare`. */
static inline u8 emit_read(struct insn *insn, const struct x86_operand *operand, u8 spare)
{
	switch (operand->kind) {
	case X86_MEMORY:
		emit_operand_load(insn, spare, 0, false);
		return spare;
	case X86_IMMEDIATE:
		emit_constant(insn, spare, operand->value);
		return spare;
	case X86_HIGH_BYTE:
		insn__emit(insn, make_op(OP_SHIFT_RIGHT, spare, operand->reg, REG_NONE, CHAR_BIT));
		return spare;
	default:
		return operand->reg;
	}
}

/* An 8- or 16-bit write mixes old bits with new ones, so it leaves the register unknown. */
static inline bool is_whole_register(const struct x86_operand *operand)
{
	return operand->kind == X86_GENERAL && operand->size >= X86_DWORD;
}

/* Give an operand the value of `src`. */
static inline void emit_write(struct insn *insn, const struct x86_operand *operand, u8 src)
{
	if (operand->kind == X86_MEMORY)
		emit_operand_store(insn, 0, src);
	else if (is_whole_register(operand) && operand->size == X86_DWORD)
		emit_extend(insn, operand->reg, src, X86_DWORD, false);
	else if (is_whole_register(operand) || operand->kind == X86_VECTOR)
		emit_copy(insn, operand->reg, src);
}

/* Give an operand the result of `op`, whose `dst` is chosen here. */
static inline void emit_result(struct insn *insn, const struct x86_operand *operand, struct op op)
{
	op.dst = is_whole_register(operand) ? operand->reg : REG_TMP0;
	insn__emit(insn, op);
	if (op.dst == REG_TMP0 || operand->size == X86_DWORD)
		emit_write(insn, operand, op.dst);
}

/* Whether two operands are one tracked register, as in `xor %eax,%eax`. */
static inline bool is_same_register(const struct x86_operand *a, const struct x86_operand *b)
{
	return a->kind == b->kind && a->reg == b->reg && a->reg < NR_REGS;
}

/* to = from, for any two operands that `mov` accepts. */
static inline void emit_move(struct insn *insn, const struct x86_operand *to,
			     const struct x86_operand *from)
{
	if (from->kind == X86_MEMORY && to->kind != X86_HIGH_BYTE) {
		emit_operand_load(insn, to->reg, 0, false);
	} else if (from->kind != X86_IMMEDIATE) {
		emit_write(insn, to, emit_read(insn, from, REG_TMP0));
	} else if (is_whole_register(to)) {
		emit_constant(insn, to->reg, truncate_to(from->value, to->size));
	} else if (to->kind == X86_MEMORY) {
		emit_constant(insn, REG_TMP0, truncate_to(from->value, to->size));
		emit_operand_store(insn, 0, REG_TMP0);
	}
}

/* Add a memory operand that the instruction does not name, and give its number. */
static inline u8 add_implicit_memory(struct insn *insn, u8 base, s64 displacement, u16 size,
				     u8 flags)
{
	return insn__add_memory(insn, base, displacement, size, flags) - insn->mems;
}

#endif
