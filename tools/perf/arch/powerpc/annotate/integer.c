// SPDX-License-Identifier: GPL-2.0-only
/* powerpc64: arithmetic on general registers, and moves to and from special ones. */
#include "arch/powerpc/annotate/powerpc.h"

#define PNOP_PREFIX 0x07000000

enum {
	XO_CMP = 0,
	XO_SUBFC = 8,
	XO_ADDC = 10,
	XO_ISEL = 15, /* five bits */
	XO_SLW = 24,
	XO_SLD = 27,
	XO_AND = 28,
	XO_CMPL = 32,
	XO_SUBF = 40,
	XO_NEG = 104,
	XO_ADDEX = 170, /* eight bits */
	XO_MULLD = 233,
	XO_MULLW = 235,
	XO_ADD = 266,
	XO_MFSPR = 339,
	XO_OR = 444,
	XO_MTSPR = 467,
	XO_SRW = 536,
	XO_SRD = 539,
	XO_SRAW = 792,
	XO_SRAD = 794,
	XO_SRAWI = 824,
	XO_SRADI = 826,	   /* and 827 */
	XO_EXTSWSLI = 890, /* and 891 */
	XO_EXTSH = 922,
	XO_EXTSB = 954,
	XO_EXTSW = 986,
	XO_OVERFLOW = 512, /* added to an arithmetic opcode: also record overflow */
};

/* The bits `first` to `last` of a `width`-bit value, counted from the top, wrapping round. */
static u64 rotate_mask(unsigned int first, unsigned int last, unsigned int width)
{
	u64 from_first = low_bits(width - first);
	u64 to_last = low_bits(width) & ~low_bits(width - 1 - last);

	return first <= last ? from_first & to_last : from_first | to_last;
}

static u64 word_mask(u32 word)
{
	return rotate_mask(bit_field(word, 6, 5), bit_field(word, 1, 5), 32);
}

static bool decode_rotate_64(u32 word, struct insn *insn)
{
	enum {
		RLDICL,
		RLDICR,
		RLDIC,
		RLDIMI,
		BY_REGISTER
	} kind = bit_field(word, 2, 3);
	unsigned int places = shift_64(word), edge = mask_edge_64(word);
	u64 mask = rotate_mask(kind == RLDICR ? 0 : edge,
			       kind == RLDICL ? 63 :
			       kind == RLDICR ? edge :
						63 - places,
			       64);

	if (kind == RLDIMI)
		emit_insert(insn, gpr(word, RA), mask);
	else if (kind == BY_REGISTER)
		insn__clobber(insn, gpr(word, RA));
	else if (kind < RLDIMI)
		emit_masked_rotate(insn, gpr(word, RA), gpr(word, RS), 64, places, mask);
	return kind <= BY_REGISTER;
}

/* A copy onto itself does nothing, or hints at a priority or the end of a dispatch group. */
static void decode_move(u32 word, bool sets_condition, struct insn *insn)
{
	if (gpr(word, RA) == gpr(word, RS) && !sets_condition)
		insn->class = INSN_NOP;
	else
		emit_copy(insn, gpr(word, RA), gpr(word, RS));
	if (sets_condition)
		emit_compare(insn, gpr(word, RA), REG_NONE, 0);
}

static void decode_compare(u32 word, u8 other, s64 imm, struct insn *insn)
{
	emit_compare(insn, gpr(word, RA), other, imm);
	insn->condition = bit_field(word, 23, 3);
}

static u8 special_register(u32 word)
{
	enum {
		SPR_LR = 8,
		SPR_CTR = 9,
		SPR_TAR = 815
	};

	switch (spr_number(word)) {
	case SPR_LR:
		return PPC_LR;
	case SPR_CTR:
		return PPC_CTR;
	case SPR_TAR:
		return PPC_TAR;
	default:
		return REG_NONE;
	}
}

/* The register that an X form writes when no operation explains it, or REG_NONE. */
static u8 opaque_destination(u32 word)
{
	/* clang-format off */
	switch (extended_opcode(word) & ~XO_OVERFLOW) {
	case 136: case 138:				/* subfe, adde */
	case 200: case 202:				/* subfze, addze */
	case 232: case 234:				/* subfme, addme */
	case 393: case 395:				/* divdeu, divweu */
	case 425: case 427:				/* divde, divwe */
	case 457: case 459:				/* divdu, divwu */
	case 489: case 491:				/* divd, divw */
		return gpr(word, RT);
	}
	switch (extended_opcode(word)) {
	case 9: case 11: case 73: case 75:		/* mulhdu, mulhwu, mulhd, mulhw */
	case 265: case 267: case 777: case 779:		/* modud, moduw, modsd, modsw */
	case 128: case 384: case 416:			/* setb, setbc, setbcr */
	case 448: case 480:				/* setnbc, setnbcr */
	case 19: case 83: case 302: case 371:		/* mfcr, mfmsr, mfbhrbe, mftb */
	case 595: case 659:				/* mfsr, mfsrin */
	case 851: case 915: case 979:			/* slbmfev, slbmfee, slbfee. */
	case 74: case 755:				/* addg6s, darn */
		return gpr(word, RT);
	case 60: case 124: case 284:			/* andc, nor, eqv */
	case 316: case 412: case 476:			/* xor, orc, nand */
	case 26: case 58: case 538: case 570:		/* cntlzw, cntlzd, cnttzw, cnttzd */
	case 59: case 571:				/* cntlzdm, cnttzdm */
	case 122: case 378: case 506:			/* popcntb, popcntw, popcntd */
	case 154: case 186: case 252: case 508:		/* prtyw, prtyd, bpermd, cmpb */
	case 155: case 187: case 219:			/* brw, brd, brh */
	case 156: case 188: case 220:			/* pdepd, pextd, cfuged */
	case 282: case 314:				/* cdtbcd, cbcdtd */
		return gpr(word, RA);
	default:
		return bit_field(word, 1, 8) == XO_ADDEX ? gpr(word, RT) : REG_NONE;
	}
	/* clang-format on */
}

/* The X forms that write RT from RA and RB. */
static bool decode_arithmetic(u32 word, struct insn *insn)
{
	u8 dst = gpr(word, RT), a = gpr(word, RA), b = gpr(word, RB);

	switch (extended_opcode(word) & ~XO_OVERFLOW) {
	case XO_ADD:
	case XO_ADDC:
		emit_scaled_add(insn, dst, a, b, 1);
		if (bit_field(word, 0, 1))
			emit_compare(insn, dst, REG_NONE, 0);
		return true;
	case XO_SUBF:
	case XO_SUBFC:
		emit_scaled_add(insn, dst, b, a, -1);
		return true;
	case XO_NEG:
		emit_scaled_add(insn, dst, REG_NONE, a, -1);
		return true;
	case XO_MULLD:
		emit_binary(insn, OP_MULTIPLY, dst, a, b);
		return true;
	case XO_MULLW:
		emit_extend(insn, REG_TMP0, a, sizeof(u32), true);
		emit_extend(insn, REG_TMP1, b, sizeof(u32), true);
		emit_binary(insn, OP_MULTIPLY, dst, REG_TMP0, REG_TMP1);
		return true;
	default:
		if (bit_field(word, 1, 5) != XO_ISEL)
			return false;
		emit_binary(insn, OP_SELECT, dst, ra_or_zero(word), b);
		return true;
	}
}

/* The X forms that write RA from RS and RB. Unoptimised code puts even constants in RB. */
static bool decode_mask_or_shift(u32 word, struct insn *insn)
{
	u8 dst = gpr(word, RA), src = gpr(word, RS), other = gpr(word, RB);
	unsigned int opcode = extended_opcode(word);

	if (opcode == XO_SRW || opcode == XO_SRAW || opcode == XO_SRAWI) {
		emit_extend(insn, REG_TMP0, src, sizeof(u32), opcode != XO_SRW);
		src = REG_TMP0;
	}
	switch (opcode) {
	case XO_AND:
	case XO_OR:
		if (opcode == XO_OR && src == other)
			decode_move(word, bit_field(word, 0, 1), insn);
		else
			emit_binary(insn, opcode == XO_OR ? OP_OR : OP_AND, dst, src, other);
		return true;
	case XO_SLW:
	case XO_SLD:
		emit_binary(insn, OP_SHIFT_LEFT, dst, src, other);
		if (opcode == XO_SLW)
			emit_extend(insn, dst, dst, sizeof(u32), false);
		return true;
	case XO_SRW:
	case XO_SRD:
	case XO_SRAW:
	case XO_SRAD:
		insn__emit(insn, (struct op){ .kind = OP_SHIFT_RIGHT,
					      .dst = dst,
					      .src = src,
					      .src2 = other,
					      .is_signed = opcode >= XO_SRAW });
		return true;
	case XO_SRAWI:
	case XO_SRADI ... XO_SRADI + 1:
		emit_signed_shift(insn, dst, src, shift_64(word));
		return true;
	default:
		return false;
	}
}

static void decode_x_form(u32 word, struct insn *insn)
{
	u8 dst = gpr(word, RA), src = gpr(word, RS);

	switch (extended_opcode(word)) {
	case XO_CMP:
	case XO_CMPL:
		decode_compare(word, gpr(word, RB), 0, insn);
		return;
	case XO_EXTSB:
		emit_extend(insn, dst, src, sizeof(u8), true);
		return;
	case XO_EXTSH:
		emit_extend(insn, dst, src, sizeof(u16), true);
		return;
	case XO_EXTSW:
		emit_extend(insn, dst, src, sizeof(u32), true);
		return;
	case XO_EXTSWSLI ... XO_EXTSWSLI + 1:
		emit_extend(insn, REG_TMP0, src, sizeof(u32), true);
		emit_shift_left(insn, dst, REG_TMP0, shift_64(word));
		return;
	case XO_MTSPR:
		emit_copy(insn, special_register(word), src);
		return;
	case XO_MFSPR:
		if (special_register(word) == REG_NONE)
			insn__clobber(insn, gpr(word, RT));
		else
			emit_copy(insn, gpr(word, RT), special_register(word));
		return;
	}
	if (!decode_arithmetic(word, insn) && !decode_mask_or_shift(word, insn))
		insn__clobber(insn, opaque_destination(word));
}

static bool decode_prefixed(struct ppc_code code, struct insn *insn)
{
	u8 dst = gpr(code.word, RT);
	s64 imm = prefixed_immediate(code);

	if (code.prefix == PNOP_PREFIX)
		insn->class = INSN_NOP;
	else if (!is_paddi(code))
		return false;
	else if (is_pc_relative(code))
		emit_immediate(insn, OP_ADDRESS, dst, REG_NONE, insn->address + imm);
	else
		emit_immediate(insn, OP_ADD, dst, ra_or_zero(code.word), imm);
	return true;
}

/* ori, xori and andi., each with its shifted form, which has the next opcode. */
static void decode_logical_immediate(u32 word, struct insn *insn)
{
	u64 imm = (u64)(u16)word << (primary_opcode(word) % 2 * 16);
	u8 dst = gpr(word, RA), src = gpr(word, RS);

	if (primary_opcode(word) >= OPCODE_ANDI)
		emit_immediate(insn, OP_AND, dst, src, imm);
	else if (!imm)
		decode_move(word, false, insn);
	else if (primary_opcode(word) <= OPCODE_ORIS)
		emit_immediate(insn, OP_OR, dst, src, imm);
	else
		insn__clobber(insn, dst);
}

static bool decode_signed_immediate(u32 word, struct insn *insn)
{
	u8 dst = gpr(word, RT), src = gpr(word, RA);
	s32 imm = (s16)word;

	switch (primary_opcode(word)) {
	case OPCODE_ADDI:
		emit_immediate(insn, OP_ADD, dst, ra_or_zero(word), imm);
		return true;
	case OPCODE_ADDIS:
		emit_immediate(insn, OP_ADD, dst, ra_or_zero(word), (s64)imm * (1 << 16));
		return true;
	case OPCODE_ADDIC:
	case OPCODE_ADDIC_RECORD:
		emit_immediate(insn, OP_ADD, dst, src, imm);
		return true;
	case OPCODE_SUBFIC:
		emit_scaled_add(insn, REG_TMP0, REG_NONE, src, -1);
		emit_immediate(insn, OP_ADD, dst, REG_TMP0, imm);
		return true;
	case OPCODE_MULLI:
		emit_scaled_add(insn, dst, REG_NONE, src, imm);
		return true;
	case OPCODE_CMPI:
		decode_compare(word, REG_NONE, imm, insn);
		return true;
	default:
		return false;
	}
}

bool ppc__decode_integer(struct ppc_code code, struct insn *insn)
{
	u32 word = code.word;

	if (code.prefix)
		return decode_prefixed(code, insn);
	switch (primary_opcode(word)) {
	case OPCODE_X_FORM:
		decode_x_form(word, insn);
		return true;
	case OPCODE_CMPLI:
		decode_compare(word, REG_NONE, (u16)word, insn);
		return true;
	case OPCODE_ORI ... OPCODE_ANDIS:
		decode_logical_immediate(word, insn);
		return true;
	case OPCODE_RLWINM:
		emit_masked_rotate(insn, gpr(word, RA), gpr(word, RS), 32, gpr(word, RB),
				   word_mask(word));
		return true;
	case OPCODE_RLWIMI:
		emit_insert(insn, gpr(word, RA), word_mask(word));
		return true;
	case OPCODE_RLWNM:
		insn__clobber(insn, gpr(word, RA));
		return true;
	case OPCODE_ROTATE_64:
		return decode_rotate_64(word, insn);
	default:
		return decode_signed_immediate(word, insn);
	}
}
