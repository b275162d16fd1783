// SPDX-License-Identifier: GPL-2.0-only
#include "arch/emit.h"

struct mem_operand *insn__add_memory(struct insn *insn, u8 base, s64 displacement, u16 size,
				     u8 flags)
{
	struct mem_operand *mem = &insn->mems[insn->nr_mems++];

	*mem = (struct mem_operand){ .displacement = displacement,
				     .size = size,
				     .base = base,
				     .index = REG_NONE,
				     .scale = 1,
				     .flags = flags };
	return mem;
}

void insn__branch(struct insn *insn, enum insn_class class, u64 target)
{
	insn->class = class;
	insn->target = target;
}

void insn__branch_indirect(struct insn *insn, enum insn_class class, u8 target_reg)
{
	insn->class = class;
	insn->flags |= INSN_INDIRECT;
	insn->target_reg = target_reg;
}

static struct op new_op(enum op_kind kind, u8 dst, u8 src, s64 imm)
{
	return (struct op){ .kind = kind, .dst = dst, .src = src, .src2 = REG_NONE, .imm = imm };
}

static void assign(struct insn *insn, struct op op)
{
	if (op.dst != REG_NONE)
		insn__emit(insn, op);
}

void emit_immediate(struct insn *insn, enum op_kind kind, u8 dst, u8 src, s64 imm)
{
	assign(insn, new_op(kind, dst, src, imm));
}

void emit_binary(struct insn *insn, enum op_kind kind, u8 dst, u8 src, u8 src2)
{
	assign(insn, (struct op){ .kind = kind, .dst = dst, .src = src, .src2 = src2 });
}

void emit_scaled_add(struct insn *insn, u8 dst, u8 src, u8 index, s32 scale)
{
	struct op op = { .kind = OP_ADD, .dst = dst, .src = src, .src2 = index, .scale = scale };

	if (index == REG_NONE || !scale)
		emit_copy(insn, dst, src);
	else if (src == REG_NONE && scale == 1)
		emit_copy(insn, dst, index);
	else
		assign(insn, op);
}

void emit_extend(struct insn *insn, u8 dst, u8 src, u8 size, bool is_signed)
{
	struct op op = new_op(OP_EXTEND, dst, src, 0);

	op.size = size;
	op.is_signed = is_signed;
	assign(insn, op);
}

void emit_signed_shift(struct insn *insn, u8 dst, u8 src, unsigned int places)
{
	struct op op = new_op(OP_SHIFT_RIGHT, dst, src, places);

	op.is_signed = true;
	assign(insn, op);
}

/* All that matters is that src is a number, as a factor is. */
void emit_conversion(struct insn *insn, u8 dst, u8 src)
{
	emit_binary(insn, OP_MULTIPLY, dst, src, REG_TMP1);
}

void emit_compare(struct insn *insn, u8 src, u8 src2, s64 imm)
{
	struct op op = new_op(OP_COMPARE, REG_NONE, src, imm);

	op.src2 = src2;
	insn__emit(insn, op);
}

void emit_load(struct insn *insn, u8 dst, s64 offset, unsigned int size, bool is_signed)
{
	struct op op = new_op(OP_LOAD, dst, REG_NONE, offset);

	op.size = MIN(size, sizeof(u64));
	op.is_signed = is_signed;
	assign(insn, op);
}

void emit_store(struct insn *insn, u8 src, s64 offset, unsigned int size)
{
	struct op op = new_op(OP_STORE, REG_NONE, src, offset);

	op.size = MIN(size, sizeof(u64));
	insn__emit(insn, op);
}

void emit_shift_left(struct insn *insn, u8 dst, u8 src, unsigned int places)
{
	if (places <= MAX_SCALE_SHIFT)
		emit_scaled_add(insn, dst, REG_NONE, src, 1 << places);
	else
		emit_immediate(insn, OP_SHIFT_LEFT, dst, src, places);
}

static void emit_mask(struct insn *insn, u8 dst, u8 src, u64 mask)
{
	if (mask == UINT64_MAX)
		emit_copy(insn, dst, src);
	else if (mask == UINT32_MAX)
		emit_extend(insn, dst, src, sizeof(u32), false);
	else
		emit_immediate(insn, OP_AND, dst, src, mask);
}

static void emit_masked_left_shift(struct insn *insn, u8 dst, u8 src, unsigned int width,
				   unsigned int places, u64 mask)
{
	if (mask >> places != low_bits(width - places)) {
		emit_mask(insn, REG_TMP0, src, mask >> places);
		emit_shift_left(insn, dst, REG_TMP0, places);
		return;
	}
	emit_shift_left(insn, dst, src, places);
	if (width == 32)
		emit_extend(insn, dst, dst, sizeof(u32), false);
}

static void emit_masked_right_shift(struct insn *insn, u8 dst, u8 src, unsigned int places,
				    u64 mask)
{
	if (mask == low_bits(64 - places)) {
		emit_immediate(insn, OP_SHIFT_RIGHT, dst, src, places);
		return;
	}
	emit_immediate(insn, OP_SHIFT_RIGHT, REG_TMP0, src, places);
	emit_immediate(insn, OP_AND, dst, REG_TMP0, mask);
}

void emit_masked_rotate(struct insn *insn, u8 dst, u8 src, unsigned int width, unsigned int places,
			u64 mask)
{
	u64 wrapped = low_bits(places); /* where the bits that leave the top come back in */

	if (!places) {
		emit_mask(insn, dst, src, mask);
	} else if (!(mask & wrapped)) {
		emit_masked_left_shift(insn, dst, src, width, places, mask);
	} else if (!(mask & ~wrapped)) {
		emit_masked_right_shift(insn, dst, src, width - places, mask);
	} else {
		/* A true rotation, as powerpc uses to clear a bit field: say which bits survive. */
		if (mask != low_bits(width))
			emit_mask(insn, REG_TMP0, src, rotate_right(mask, places, width));
		insn__clobber(insn, dst);
	}
}

void emit_insert(struct insn *insn, u8 dst, u64 mask)
{
	emit_immediate(insn, OP_AND, REG_TMP0, dst, ~mask);
	insn__clobber(insn, dst);
}
