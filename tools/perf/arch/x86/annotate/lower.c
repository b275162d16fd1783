// SPDX-License-Identifier: GPL-2.0-only
/*
 * The x86-64 moves and arithmetic that carry pointers, indexes, bit fields and jump targets.
 *
 * Masks, comparands and stored constants are unsigned numbers of the operand's size, so
 * `test $0x80,%al` has the mask 0x80 and `and $-16,%rsp` has -16. Addends are signed.
 */
#include "arch/x86/annotate/operands.h"

static void lower_move(struct x86_decoding *decoding)
{
	emit_move(decoding->insn, &decoding->operands[0], &decoding->operands[1]);
}

static void widen(struct insn *insn, const struct x86_operand *to, const struct x86_operand *from,
		  bool is_signed)
{
	if (from->kind == X86_MEMORY)
		emit_operand_load(insn, to->reg, 0, is_signed);
	else if (is_whole_register(to))
		emit_extend(insn, to->reg, emit_read(insn, from, REG_TMP0), from->size, is_signed);
	if (is_signed && to->size == X86_DWORD)
		emit_write(insn, to, to->reg);
}

static void lower_extend(struct x86_decoding *decoding)
{
	widen(decoding->insn, &decoding->operands[0], &decoding->operands[1],
	      decoding->zydis.mnemonic != ZYDIS_MNEMONIC_MOVZX);
}

/* cwde and cdqe */
static void lower_extend_accumulator(struct x86_decoding *decoding)
{
	u16 size = decoding->zydis.operand_width / CHAR_BIT;
	struct x86_operand to = { .kind = X86_GENERAL, .reg = X86_RAX, .size = size };
	struct x86_operand from = { .kind = X86_GENERAL, .reg = X86_RAX, .size = size / 2 };

	widen(decoding->insn, &to, &from, true);
}

static void lower_lea(struct x86_decoding *decoding)
{
	struct x86_operand to = decoding->operands[0];
	struct insn *insn = decoding->insn;
	struct mem_operand mem = insn->mems[0];

	insn->nr_mems = 0;
	to.size = MIN(to.size, decoding->zydis.address_width / CHAR_BIT);
	if (mem.base == REG_PC)
		emit_result(insn, &to,
			    make_op(OP_ADDRESS, 0, REG_NONE, REG_NONE, mem.displacement));
	else
		emit_result(insn, &to,
			    make_sum(0, mem.base, mem.index, mem.scale, mem.displacement));
}

static void lower_select(struct x86_decoding *decoding)
{
	const struct x86_operand *to = &decoding->operands[0];
	u8 other = emit_read(decoding->insn, &decoding->operands[1], REG_TMP0);

	emit_result(decoding->insn, to, make_op(OP_SELECT, 0, to->reg, other, 0));
}

/* setcc writes one byte, so the choice of 0 or 1 stays in a temporary, as a byte's mask does. */
static void lower_set(struct x86_decoding *decoding)
{
	if (decoding->operands[0].kind == X86_MEMORY)
		return;
	emit_immediate(decoding->insn, OP_ADD, REG_TMP1, REG_NONE, 1);
	emit_binary(decoding->insn, OP_SELECT, REG_TMP0, REG_NONE, REG_TMP1);
}

/* The two operands' values, of which at most one needs REG_TMP0. */
struct pair {
	u8 first, second;
};

static struct pair read_both(struct x86_decoding *decoding)
{
	u8 first = emit_read(decoding->insn, &decoding->operands[0], REG_TMP0);

	return (struct pair){ first, emit_read(decoding->insn, &decoding->operands[1],
					       first == REG_TMP0 ? REG_TMP1 : REG_TMP0) };
}

/* Keep the first operand's value in REG_TMP0, and give the register with the second's. */
static u8 save_first(struct x86_decoding *decoding)
{
	u8 first = emit_read(decoding->insn, &decoding->operands[0], REG_TMP0);

	if (first != REG_TMP0)
		emit_copy(decoding->insn, REG_TMP0, first);
	return emit_read(decoding->insn, &decoding->operands[1], REG_TMP1);
}

static void lower_exchange(struct x86_decoding *decoding)
{
	emit_write(decoding->insn, &decoding->operands[0], save_first(decoding));
	emit_write(decoding->insn, &decoding->operands[1], REG_TMP0);
}

static void lower_exchange_add(struct x86_decoding *decoding)
{
	struct insn *insn = decoding->insn;

	insn__emit(insn, make_sum(REG_TMP1, REG_TMP0, save_first(decoding), 1, 0));
	emit_write(insn, &decoding->operands[1], REG_TMP0);
	emit_write(insn, &decoding->operands[0], REG_TMP1);
}

/* Whether or not it succeeds, the accumulator ends with the old value. */
static void lower_compare_exchange(struct x86_decoding *decoding)
{
	const struct x86_operand *to = &decoding->operands[0];
	struct x86_operand accumulator = { .kind = X86_GENERAL, .reg = X86_RAX, .size = to->size };
	struct insn *insn = decoding->insn;

	insn__emit(insn, make_op(OP_SELECT, REG_TMP1, REG_TMP0, save_first(decoding), 0));
	emit_write(insn, &accumulator, REG_TMP0);
	emit_write(insn, to, REG_TMP1);
	insn->written |= BIT(X86_RAX);
}

/* operand = operand * factor + addend */
static void update(struct x86_decoding *decoding, s32 factor, s64 addend)
{
	const struct x86_operand *operand = &decoding->operands[0];
	u8 value = emit_read(decoding->insn, operand, REG_TMP0);

	emit_result(decoding->insn, operand,
		    factor == 1 ? make_sum(0, value, REG_NONE, 0, addend) :
				  make_sum(0, REG_NONE, value, factor, addend));
}

static void add_signed(struct x86_decoding *decoding, s32 sign)
{
	struct pair values;

	if (decoding->operands[1].kind == X86_IMMEDIATE) {
		update(decoding, 1, sign * decoding->operands[1].value);
		return;
	}
	values = read_both(decoding);
	emit_result(decoding->insn, &decoding->operands[0],
		    make_sum(0, values.first, values.second, sign, 0));
}

static void lower_add(struct x86_decoding *decoding)
{
	const struct x86_operand *to = &decoding->operands[0];

	if (is_same_register(to, &decoding->operands[1]))
		update(decoding, 2, 0);
	else
		add_signed(decoding, 1);
	/* In `add %rax,%rdi; je`, the jump tests the sum against 0, as a null check does. */
	if (to->kind == X86_GENERAL && to->size == X86_QWORD &&
	    decoding->operands[1].kind != X86_IMMEDIATE)
		emit_compare(decoding->insn, to->reg, REG_NONE, 0);
}

static void lower_xor(struct x86_decoding *decoding)
{
	const struct x86_operand *to = &decoding->operands[0];

	if (is_same_register(to, &decoding->operands[1]) && is_whole_register(to))
		emit_constant(decoding->insn, to->reg, 0);
}

static void lower_subtract(struct x86_decoding *decoding)
{
	if (is_same_register(&decoding->operands[0], &decoding->operands[1]))
		lower_xor(decoding);
	else
		add_signed(decoding, -1);
}

/* inc and dec */
static void lower_step(struct x86_decoding *decoding)
{
	update(decoding, 1, decoding->zydis.mnemonic == ZYDIS_MNEMONIC_INC ? 1 : -1);
}

/* neg, and not: ~x is -x - 1. */
static void lower_negate(struct x86_decoding *decoding)
{
	update(decoding, -1, decoding->zydis.mnemonic == ZYDIS_MNEMONIC_NOT ? -1 : 0);
}

static void lower_multiply(struct x86_decoding *decoding)
{
	const struct x86_operand *operands = decoding->operands;
	struct insn *insn = decoding->insn;
	u8 factor;

	if (decoding->nr_operands == 1) {
		insn->written |= BIT(X86_RAX) | (operands[0].size > X86_BYTE ? BIT(X86_RDX) : 0);
		return;
	}
	factor = emit_read(insn, &operands[1], REG_TMP0);
	emit_result(insn, &operands[0],
		    decoding->nr_operands == 2 ?
			    make_op(OP_MULTIPLY, 0, operands[0].reg, factor, 0) :
			    make_sum(0, REG_NONE, factor, (s32)operands[2].value, 0));
}

/* The second operand, as the processor reduces it to a shift count or a bit's number. */
static unsigned int bit_count(const struct x86_decoding *decoding, unsigned int size)
{
	return decoding->operands[1].value & (size * CHAR_BIT - 1);
}

static unsigned int shift_count(const struct x86_decoding *decoding)
{
	return bit_count(decoding, MAX(decoding->operands[0].size, X86_DWORD));
}

/* to = from KIND count, for a count in a register, which the engine may know to be a constant. */
static void shift_by_register(struct insn *insn, enum op_kind kind, const struct x86_operand *to,
			      const struct x86_operand *from, u8 count, bool is_signed)
{
	struct op op = make_op(kind, 0, emit_read(insn, from, REG_TMP0), count, 0);

	op.is_signed = is_signed;
	emit_result(insn, to, op);
}

static void lower_shift_left(struct x86_decoding *decoding)
{
	const struct x86_operand *operand = &decoding->operands[0];
	unsigned int count = shift_count(decoding);
	struct insn *insn = decoding->insn;

	if (decoding->operands[1].kind != X86_IMMEDIATE) {
		shift_by_register(insn, OP_SHIFT_LEFT, operand, operand, X86_RCX, false);
	} else if (count <= MAX_SCALE_SHIFT) {
		update(decoding, (s32)BIT(count), 0);
	} else {
		emit_constant(insn, REG_TMP1, count);
		shift_by_register(insn, OP_SHIFT_LEFT, operand, operand, REG_TMP1, false);
	}
}

static void lower_shift_right(struct x86_decoding *decoding)
{
	const struct x86_operand *operand = &decoding->operands[0];
	bool is_signed = decoding->zydis.mnemonic == ZYDIS_MNEMONIC_SAR;
	struct insn *insn = decoding->insn;
	struct op op;

	if (decoding->operands[1].kind != X86_IMMEDIATE) {
		shift_by_register(insn, OP_SHIFT_RIGHT, operand, operand, X86_RCX, is_signed);
		return;
	}
	op = make_op(OP_SHIFT_RIGHT, 0, emit_read(insn, operand, REG_TMP0), REG_NONE,
		     shift_count(decoding));
	op.is_signed = is_signed;
	emit_result(insn, operand, op);
}

/* shlx, shrx and sarx */
static void lower_bmi_shift(struct x86_decoding *decoding)
{
	const struct x86_operand *operands = decoding->operands;
	ZydisMnemonic mnemonic = decoding->zydis.mnemonic;

	shift_by_register(
		decoding->insn, mnemonic == ZYDIS_MNEMONIC_SHLX ? OP_SHIFT_LEFT : OP_SHIFT_RIGHT,
		&operands[0], &operands[1], operands[2].reg, mnemonic == ZYDIS_MNEMONIC_SARX);
}

/* Only AMD's TBM form of bextr has its start and length in the instruction. */
static void lower_extract(struct x86_decoding *decoding)
{
	const struct x86_operand *control = &decoding->operands[2];
	struct insn *insn = decoding->insn;
	u8 value = emit_read(insn, &decoding->operands[1], REG_TMP0);
	u8 start = control->value, length = control->value >> CHAR_BIT;

	if (control->kind != X86_IMMEDIATE || start + length >= X86_QWORD * CHAR_BIT)
		return;
	emit_immediate(insn, OP_SHIFT_RIGHT, REG_TMP0, value, start);
	emit_result(insn, &decoding->operands[0],
		    make_op(OP_AND, 0, REG_TMP0, REG_NONE, (s64)low_bits(length)));
}

static struct op masking(struct x86_decoding *decoding, enum op_kind kind, s64 mask)
{
	const struct x86_operand *operand = &decoding->operands[0];

	return make_op(kind, REG_TMP0, emit_read(decoding->insn, operand, REG_TMP0), REG_NONE,
		       truncate_to(mask, operand->size));
}

/* A mask too wide for an immediate is in a register. */
static struct op masking_both(struct x86_decoding *decoding, enum op_kind kind)
{
	struct pair values;

	if (decoding->operands[1].kind == X86_IMMEDIATE)
		return masking(decoding, kind, decoding->operands[1].value);
	values = read_both(decoding);
	return make_op(kind, REG_TMP0, values.first, values.second, 0);
}

static void lower_and_or(struct x86_decoding *decoding)
{
	enum op_kind kind = decoding->zydis.mnemonic == ZYDIS_MNEMONIC_AND ? OP_AND : OP_OR;

	emit_result(decoding->insn, &decoding->operands[0], masking_both(decoding, kind));
}

static void lower_bit_operation(struct x86_decoding *decoding)
{
	const struct x86_operand *operand = &decoding->operands[0];
	s64 bit = (s64)BIT(bit_count(decoding, operand->size));
	struct insn *insn = decoding->insn;

	if (decoding->operands[1].kind != X86_IMMEDIATE)
		return;
	if (decoding->zydis.mnemonic == ZYDIS_MNEMONIC_BT)
		insn__emit(insn, masking(decoding, OP_AND, bit));
	else if (decoding->zydis.mnemonic == ZYDIS_MNEMONIC_BTS)
		emit_result(insn, operand, masking(decoding, OP_OR, bit));
	else
		emit_result(insn, operand, masking(decoding, OP_AND, ~bit));
}

static void lower_test(struct x86_decoding *decoding)
{
	const struct x86_operand *operands = decoding->operands;
	struct insn *insn = decoding->insn;

	insn->flags |= INSN_FUSES;
	if (is_same_register(&operands[0], &operands[1]) && operands[0].kind == X86_GENERAL)
		emit_compare(insn, operands[0].reg, REG_NONE, 0);
	else
		insn__emit(insn, masking_both(decoding, OP_AND));
}

static void lower_compare(struct x86_decoding *decoding)
{
	const struct x86_operand *operands = decoding->operands;
	struct insn *insn = decoding->insn;
	struct pair values;
	s64 constant = 0;

	insn->flags |= INSN_FUSES;
	if (operands[1].kind == X86_IMMEDIATE) {
		values = (struct pair){ emit_read(insn, &operands[0], REG_TMP0), REG_NONE };
		constant = truncate_to(operands[1].value, operands[0].size);
	} else {
		values = read_both(decoding);
	}
	emit_compare(insn, values.first, values.second, constant);
}

static void lower_read_segment_base(struct x86_decoding *decoding)
{
	bool is_fs = decoding->zydis.mnemonic == ZYDIS_MNEMONIC_RDFSBASE;

	emit_result(decoding->insn, &decoding->operands[0],
		    make_op(OP_SPECIAL, 0, REG_NONE, REG_NONE,
			    is_fs ? SPECIAL_THREAD_POINTER : SPECIAL_CPU_OFFSET));
}

static void lower_fence(struct x86_decoding *decoding)
{
	decoding->insn->flags |= INSN_FENCE;
}

static x86_lowering *const lowerings[ZYDIS_MNEMONIC_MAX_VALUE + 1] = {
	[ZYDIS_MNEMONIC_MOV] = lower_move,
	[ZYDIS_MNEMONIC_MOVNTI] = lower_move,
	[ZYDIS_MNEMONIC_MOVZX] = lower_extend,
	[ZYDIS_MNEMONIC_MOVSX] = lower_extend,
	[ZYDIS_MNEMONIC_MOVSXD] = lower_extend,
	[ZYDIS_MNEMONIC_CWDE] = lower_extend_accumulator,
	[ZYDIS_MNEMONIC_CDQE] = lower_extend_accumulator,
	[ZYDIS_MNEMONIC_LEA] = lower_lea,
	[ZYDIS_MNEMONIC_XCHG] = lower_exchange,
	[ZYDIS_MNEMONIC_XADD] = lower_exchange_add,
	[ZYDIS_MNEMONIC_CMPXCHG] = lower_compare_exchange,
	[ZYDIS_MNEMONIC_ADD] = lower_add,
	[ZYDIS_MNEMONIC_SUB] = lower_subtract,
	[ZYDIS_MNEMONIC_INC] = lower_step,
	[ZYDIS_MNEMONIC_DEC] = lower_step,
	[ZYDIS_MNEMONIC_NEG] = lower_negate,
	[ZYDIS_MNEMONIC_NOT] = lower_negate,
	[ZYDIS_MNEMONIC_IMUL] = lower_multiply,
	[ZYDIS_MNEMONIC_SHL] = lower_shift_left,
	[ZYDIS_MNEMONIC_SHR] = lower_shift_right,
	[ZYDIS_MNEMONIC_SAR] = lower_shift_right,
	[ZYDIS_MNEMONIC_SHRX] = lower_bmi_shift,
	[ZYDIS_MNEMONIC_SARX] = lower_bmi_shift,
	[ZYDIS_MNEMONIC_SHLX] = lower_bmi_shift,
	[ZYDIS_MNEMONIC_BEXTR] = lower_extract,
	[ZYDIS_MNEMONIC_XOR] = lower_xor,
	[ZYDIS_MNEMONIC_AND] = lower_and_or,
	[ZYDIS_MNEMONIC_OR] = lower_and_or,
	[ZYDIS_MNEMONIC_BT] = lower_bit_operation,
	[ZYDIS_MNEMONIC_BTS] = lower_bit_operation,
	[ZYDIS_MNEMONIC_BTR] = lower_bit_operation,
	[ZYDIS_MNEMONIC_TEST] = lower_test,
	[ZYDIS_MNEMONIC_CMP] = lower_compare,
	[ZYDIS_MNEMONIC_MFENCE] = lower_fence,
	[ZYDIS_MNEMONIC_LFENCE] = lower_fence,
	[ZYDIS_MNEMONIC_SFENCE] = lower_fence,
	[ZYDIS_MNEMONIC_SERIALIZE] = lower_fence,
	[ZYDIS_MNEMONIC_RDFSBASE] = lower_read_segment_base,
	[ZYDIS_MNEMONIC_RDGSBASE] = lower_read_segment_base,
};

x86_lowering *x86__find_lowering(const ZydisDecodedInstruction *zydis)
{
	if (zydis->meta.category == ZYDIS_CATEGORY_CMOV)
		return lower_select;
	if (zydis->meta.category == ZYDIS_CATEGORY_SETCC)
		return lower_set;
	return lowerings[zydis->mnemonic]		 ?:
		       x86__find_control_lowering(zydis) ?:
							   x86__find_vector_lowering(zydis);
}
