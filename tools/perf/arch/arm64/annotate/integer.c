// SPDX-License-Identifier: GPL-2.0-only
/* arm64: data processing on general registers. */
#include "arch/arm64/annotate/arm64.h"

#define PAGE_SHIFT_OF_ADRP 12

enum logical_operation {
	AND,
	ORR,
	EOR,
	ANDS
};
enum shift_type {
	LSL,
	LSR,
	ASR,
	ROR
};

/* 64 for x registers, 32 for w registers. */
static unsigned int width_of(u32 word)
{
	return bit_field(word, 31, 1) ? 64 : 32;
}

static bool subtracts(u32 word)
{
	return bit_field(word, 30, 1);
}

static bool sets_flags(u32 word)
{
	return bit_field(word, 29, 1);
}

/* Writing a w register clears the upper half. */
static void narrow_result(u32 word, u8 dst, struct insn *insn)
{
	if (width_of(word) == 32)
		emit_extend(insn, dst, dst, sizeof(u32), false);
}

static void decode_opaque(u32 word, struct insn *insn)
{
	insn__clobber(insn, reg_or_zero(word, RD));
}

static void decode_flags_only(u32 word __maybe_unused, struct insn *insn __maybe_unused)
{
}

static void decode_pc_relative(u32 word, struct insn *insn)
{
	u64 offset = (u64)signed_field(word, 5, 19) << 2 | bit_field(word, 29, 2);
	unsigned int shift = bit_field(word, 31, 1) ? PAGE_SHIFT_OF_ADRP : 0;

	emit_immediate(insn, OP_ADDRESS, reg_or_zero(word, RD), REG_NONE,
		       ((insn->address >> shift) + offset) << shift);
}

static void decode_add_immediate(u32 word, struct insn *insn)
{
	u8 dst = sets_flags(word) ? reg_or_zero(word, RD) : reg_or_sp(word, RD);
	s64 imm = (s64)bit_field(word, 10, 12) << (bit_field(word, 22, 1) ? 12 : 0);
	u8 src = reg_or_sp(word, RN);

	if (subtracts(word))
		imm = -imm;
	if (sets_flags(word))
		emit_compare(insn, src, REG_NONE, -imm);
	emit_immediate(insn, OP_ADD, dst, src, imm);
	narrow_result(word, dst, insn);
}

/* addg and subg. A tag does not change what a pointer points to. */
static void decode_add_with_tag(u32 word, struct insn *insn)
{
	s64 imm = (s64)bit_field(word, 16, 6) * TAG_GRANULE;

	emit_immediate(insn, OP_ADD, reg_or_sp(word, RD), reg_or_sp(word, RN),
		       subtracts(word) ? -imm : imm);
}

/* A rotated run of ones, repeated to fill the register. 0 if the encoding is reserved. */
static u64 logical_immediate(u32 word)
{
	unsigned int imms = bit_field(word, 10, 6);
	unsigned int size_code = bit_field(word, 22, 1) << 6 | (~imms & low_bits(6));
	unsigned int size = 1U << (31 - __builtin_clz(size_code | 1));
	unsigned int ones = imms % size + 1;
	u64 pattern;

	if (ones == size || size > width_of(word))
		return 0;
	pattern = rotate_right(low_bits(ones), bit_field(word, 16, 6) % size, size);
	for (; size < width_of(word); size *= 2)
		pattern |= pattern << size;
	return pattern;
}

static void decode_logical_immediate(u32 word, struct insn *insn)
{
	enum logical_operation operation = bit_field(word, 29, 2);
	u8 dst = operation == ANDS ? reg_or_zero(word, RD) : reg_or_sp(word, RD);
	u8 src = reg_or_zero(word, RN);
	u64 imm = logical_immediate(word);

	if (!imm) {
		insn->class = INSN_INVALID;
	} else if (operation == EOR) {
		insn__clobber(insn, dst);
	} else if (operation != ORR) {
		emit_immediate(insn, OP_AND, dst == REG_NONE ? REG_TMP0 : dst, src, imm);
	} else if (src == REG_NONE) {
		emit_constant(insn, dst, imm);
	} else {
		emit_immediate(insn, OP_OR, dst, src, imm);
		narrow_result(word, dst, insn);
	}
}

static void decode_move_wide(u32 word, struct insn *insn)
{
	enum {
		MOVN,
		MOVZ = 2,
		MOVK
	} operation = bit_field(word, 29, 2);
	unsigned int shift = bit_field(word, 21, 2) * 16;
	u64 imm = (u64)bit_field(word, 5, 16) << shift;
	u64 all = low_bits(width_of(word));
	u8 dst = reg_or_zero(word, RD);

	if (operation == MOVK) {
		emit_immediate(insn, OP_AND, dst, dst, all & ~(low_bits(16) << shift));
		emit_immediate(insn, OP_OR, dst, dst, imm);
	} else {
		emit_constant(insn, dst, operation == MOVN ? all & ~imm : imm);
	}
}

/* Where a bit field move takes its bits from, and where it puts them. One of the two is bit 0. */
struct field_move {
	unsigned int from, to, bits;
};

static struct field_move field_move_of(u32 word)
{
	unsigned int immr = bit_field(word, 16, 6) % width_of(word);
	unsigned int imms = bit_field(word, 10, 6) % width_of(word);

	if (imms >= immr)
		return (struct field_move){ .from = immr, .bits = imms - immr + 1 };
	return (struct field_move){ .to = width_of(word) - immr, .bits = imms + 1 };
}

/* ubfm: lsl, lsr, uxtb, uxth, ubfx, ubfiz */
static void decode_unsigned_field(u32 word, struct insn *insn)
{
	struct field_move move = field_move_of(word);
	unsigned int width = width_of(word);

	emit_masked_rotate(insn, reg_or_zero(word, RD), reg_or_zero(word, RN), width,
			   (width + move.to - move.from) % width, low_bits(move.bits) << move.to);
}

/* sbfm: asr, sxtb, sxth, sxtw, sbfx, sbfiz */
static void decode_signed_field(u32 word, struct insn *insn)
{
	u8 dst = reg_or_zero(word, RD), src = reg_or_zero(word, RN);
	struct field_move move = field_move_of(word);

	if (!move.from && (move.bits == 8 || move.bits == 16 || move.bits == 32)) {
		emit_extend(insn, move.to ? REG_TMP0 : dst, src, move.bits / 8, true);
		if (move.to)
			emit_shift_left(insn, dst, REG_TMP0, move.to);
		narrow_result(word, dst, insn);
		return;
	}
	if (move.from + move.bits == width_of(word)) {
		if (width_of(word) == 32)
			emit_extend(insn, REG_TMP0, src, sizeof(u32), true);
		emit_signed_shift(insn, dst, width_of(word) == 32 ? REG_TMP0 : src, move.from);
		narrow_result(word, dst, insn);
		return;
	}
	/* No operation extends from any other bit: say which bits are read, not what comes out. */
	emit_masked_rotate(insn, REG_TMP0, src, 64, (64 - move.from) % 64, low_bits(move.bits));
	if (move.to)
		emit_shift_left(insn, dst, REG_TMP1, move.to);
	else
		insn__clobber(insn, dst);
}

/* bfm: bfi, bfxil, bfc */
static void decode_insert_field(u32 word, struct insn *insn)
{
	struct field_move move = field_move_of(word);

	emit_insert(insn, reg_or_zero(word, RD),
		    low_bits(move.bits) << move.to | ~low_bits(width_of(word)));
}

void arm64__decode_immediate(u32 word, struct insn *insn)
{
	static const struct encoding encodings[] = {
		{ 0x1f800000, 0x11000000, decode_add_immediate },
		{ 0x1f800000, 0x12800000, decode_move_wide },
		{ 0x1f000000, 0x10000000, decode_pc_relative },
		{ 0x1f800000, 0x12000000, decode_logical_immediate },
		{ 0x7f800000, 0x53000000, decode_unsigned_field },
		{ 0x7f800000, 0x13000000, decode_signed_field },
		{ 0x7f800000, 0x33000000, decode_insert_field },
		{ 0x7f800000, 0x13800000, decode_opaque }, /* extr */
		{ 0xbfc00000, 0x91800000, decode_add_with_tag },
		{ 0x7fc00000, 0x11c00000, decode_opaque }, /* smax, umin and their kin */
	};

	arm64__dispatch(encodings, ARRAY_SIZE(encodings), word, insn);
}

static void decode_logical_register(u32 word, struct insn *insn)
{
	u8 dst = reg_or_zero(word, RD), src = reg_or_zero(word, RM);
	enum logical_operation operation = bit_field(word, 29, 2);
	bool is_plain = matches(word, 0x0020fc00, 0); /* Rm is neither shifted nor inverted */
	bool is_move = is_plain && operation == ORR && reg_or_zero(word, RN) == REG_NONE;

	if (is_move && (width_of(word) == 64 || src == REG_NONE)) {
		emit_copy(insn, dst, src);
	} else if (is_move) {
		emit_extend(insn, dst, src, sizeof(u32), false);
	} else if (is_plain && operation != EOR) {
		/* A mask that no immediate can hold comes in a register. */
		emit_binary(insn, operation == ORR ? OP_OR : OP_AND,
			    dst == REG_NONE ? REG_TMP0 : dst, reg_or_zero(word, RN), src);
		narrow_result(word, dst, insn);
	} else {
		insn__clobber(insn, dst);
	}
}

/* dst = src +/- (index << shift) */
static void emit_sum(u32 word, u8 dst, u8 src, u8 index, unsigned int shift, struct insn *insn)
{
	if (sets_flags(word) && subtracts(word))
		emit_compare(insn, src, shift ? REG_TMP1 : index, 0);
	emit_scaled_add(insn, dst, src, index, subtracts(word) ? -(1 << shift) : 1 << shift);
	narrow_result(word, dst, insn);
	if (sets_flags(word) && !subtracts(word) && dst != REG_NONE)
		emit_compare(insn, dst, REG_NONE, 0);
}

static void decode_add_shifted(u32 word, struct insn *insn)
{
	unsigned int shift = bit_field(word, 10, 6);
	u8 index = reg_or_zero(word, RM);

	if (bit_field(word, 22, 2) != LSL || shift > MAX_SCALE_SHIFT) {
		if (bit_field(word, 22, 2) == LSR && width_of(word) == 64)
			emit_immediate(insn, OP_SHIFT_RIGHT, REG_TMP0, index, shift);
		index = REG_TMP0;
		shift = 0;
	}
	emit_sum(word, reg_or_zero(word, RD), reg_or_zero(word, RN), index, shift, insn);
}

static void decode_add_extended(u32 word, struct insn *insn)
{
	u8 dst = sets_flags(word) ? reg_or_zero(word, RD) : reg_or_sp(word, RD);
	unsigned int size = 1 << bit_field(word, 13, 2);
	u8 index = reg_or_zero(word, RM);

	if (size < sizeof(u64)) {
		emit_extend(insn, REG_TMP0, index, size, bit_field(word, 15, 1));
		index = REG_TMP0;
	}
	emit_sum(word, dst, reg_or_sp(word, RN), index, bit_field(word, 10, 3), insn);
}

static void decode_conditional_compare(u32 word, struct insn *insn)
{
	s64 imm = bit_field(word, 16, 5);

	insn->condition = 1; /* it may set the flags without comparing, so no jump can rely on it */
	if (bit_field(word, 11, 1))
		emit_compare(insn, reg_or_zero(word, RN), REG_NONE, subtracts(word) ? imm : -imm);
	else if (subtracts(word))
		emit_compare(insn, reg_or_zero(word, RN), reg_or_zero(word, RM), 0);
}

/* csel, csinc, csinv, csneg */
static void decode_select(u32 word, struct insn *insn)
{
	bool inverts = bit_field(word, 30, 1), increments = bit_field(word, 10, 1);
	u8 dst = reg_or_zero(word, RD), other = reg_or_zero(word, RM);

	if (inverts) {
		emit_scaled_add(insn, REG_TMP0, REG_NONE, other, -1);
		other = REG_TMP0;
	}
	if (inverts != increments) {
		emit_immediate(insn, OP_ADD, REG_TMP0, other, inverts ? -1 : 1);
		other = REG_TMP0;
	}
	emit_binary(insn, OP_SELECT, dst, reg_or_zero(word, RN), other);
	narrow_result(word, dst, insn);
}

/* Rd = Ra +/- left * right */
static void emit_multiply_add(u32 word, u8 left, u8 right, struct insn *insn)
{
	u8 dst = reg_or_zero(word, RD);

	emit_binary(insn, OP_MULTIPLY, REG_TMP0, left, right);
	emit_scaled_add(insn, dst, reg_or_zero(word, RA), REG_TMP0,
			bit_field(word, 15, 1) ? -1 : 1);
	narrow_result(word, dst, insn);
}

static void decode_multiply(u32 word, struct insn *insn)
{
	emit_multiply_add(word, reg_or_zero(word, RN), reg_or_zero(word, RM), insn);
}

static void decode_multiply_long(u32 word, struct insn *insn)
{
	bool is_signed = !bit_field(word, 23, 1);

	emit_extend(insn, REG_TMP0, reg_or_zero(word, RN), sizeof(u32), is_signed);
	emit_extend(insn, REG_TMP1, reg_or_zero(word, RM), sizeof(u32), is_signed);
	emit_multiply_add(word, REG_TMP0, REG_TMP1, insn);
}

/* pac*, aut* and xpac*. A signature does not change what a pointer points to. */
static void decode_authentication(u32 word, struct insn *insn)
{
	emit_copy(insn, reg_or_zero(word, RD), reg_or_zero(word, RD));
}

static void decode_random_tag(u32 word, struct insn *insn)
{
	emit_copy(insn, reg_or_sp(word, RD), reg_or_sp(word, RN));
}

void arm64__decode_register(u32 word, struct insn *insn)
{
	static const struct encoding encodings[] = {
		{ 0x1f000000, 0x0a000000, decode_logical_register },
		{ 0x1f200000, 0x0b000000, decode_add_shifted },
		{ 0x1fe00000, 0x0b200000, decode_add_extended },
		{ 0x3fe00800, 0x1a800000, decode_select },
		{ 0x3fe00000, 0x3a400000, decode_conditional_compare },
		{ 0x7fe00000, 0x1b000000, decode_multiply },
		{ 0xff600000, 0x9b200000, decode_multiply_long },
		{ 0xff600000, 0x9b400000, decode_opaque },     /* smulh, umulh */
		{ 0x1fe0fc00, 0x1a000000, decode_opaque },     /* adc, sbc */
		{ 0x7fe00000, 0x3a000000, decode_flags_only }, /* rmif, setf */
		{ 0xffff8000, 0xdac10000, decode_authentication },
		{ 0xffe0fc00, 0x9ac01000, decode_random_tag },
		{ 0x1fe00000, 0x1ac00000, decode_opaque }, /* divisions, shifts by a register... */
	};

	arm64__dispatch(encodings, ARRAY_SIZE(encodings), word, insn);
}
