// SPDX-License-Identifier: GPL-2.0-only
/*
 * powerpc64: floating point, VMX, VSX and MMA. Of their arithmetic only the destination matters,
 * but compilers also park pointers in vector-scalar registers.
 */
#include "arch/powerpc/annotate/powerpc.h"

#define VSRS_IN_ACCUMULATOR 4

/* Where the sixth bits of XT, XA and XB are. */
enum {
	TX = 0,
	BX = 1,
	AX = 2
};

static u8 fpr(u32 word, enum register_field field)
{
	return ppc__vsr(gpr(word, field));
}

static u8 target_vr(u32 word)
{
	return ppc__vsr(VSR_OF_V0 + gpr(word, RT));
}

static u8 target_vsr(u32 word)
{
	return ppc__vsr(vsr_number(word, RT, TX));
}

/* As a source, a register that is not tracked is an unknown temporary. */
static u8 source(u8 reg)
{
	return reg == REG_NONE ? REG_TMP1 : reg;
}

static void clobber_accumulator(u32 word, struct insn *insn)
{
	for (unsigned int i = 0; i < VSRS_IN_ACCUMULATOR; i++)
		insn__clobber(insn, ppc__vsr(bit_field(word, 23, 3) * VSRS_IN_ACCUMULATOR + i));
}

static bool decode_move(u32 word, struct insn *insn)
{
	enum {
		LVSL = 6,
		LVSR = 38,
		MFVSRD = 51,
		MFVSRWZ = 115,
		MOVE_ACCUMULATOR = 177,
		MTVSRD = 179,
		MTVSRWA = 211,
		MTVSRWZ = 243,
		MFVSRLD = 307,
		MTVSRWS = 403,
		MTVSRDD = 435,
	};
	u8 general = gpr(word, RA), vector = target_vsr(word);

	switch (extended_opcode(word)) {
	case MFVSRD:
		emit_copy(insn, general, source(vector));
		return true;
	case MFVSRWZ:
		emit_extend(insn, general, source(vector), sizeof(u32), false);
		return true;
	case MFVSRLD:
		insn__clobber(insn, general);
		return true;
	case MTVSRD:
		emit_copy(insn, vector, general);
		return true;
	case MTVSRDD:
		emit_copy(insn, vector, ra_or_zero(word));
		return true;
	case MTVSRWA:
	case MTVSRWZ:
		emit_extend(insn, vector, general, sizeof(u32), extended_opcode(word) == MTVSRWA);
		return true;
	case MTVSRWS:
		insn__clobber(insn, vector);
		return true;
	case LVSL:
	case LVSR:
		insn__clobber(insn, target_vr(word));
		return true;
	case MOVE_ACCUMULATOR:
		clobber_accumulator(word, insn);
		return true;
	default:
		return false;
	}
}

static u8 vmx_destination(u32 word)
{
	enum {
		MADDHD = 48,
		MADDHDU = 49,
		SUBCODE_VCTZLSBB = 1,
		SUBCODE_VEXTRACTBM = 8
	};
	unsigned int subcode = gpr(word, RA);

	if (bit_field(word, 0, 6) == MADDHD || bit_field(word, 0, 6) == MADDHDU)
		return gpr(word, RT);
	/* clang-format off */
	switch (bit_field(word, 0, 11)) {
	case 1549: case 1613: case 1677:	/* vextublx, vextuhlx, vextuwlx */
	case 1805: case 1869: case 1933:	/* vextubrx, vextuhrx, vextuwrx */
	case 1228:				/* vgnb */
		return gpr(word, RT);
	case 1538:				/* vclzlsbb, vctzlsbb; negations, extensions */
		return subcode <= SUBCODE_VCTZLSBB ? gpr(word, RT) : target_vr(word);
	case 1602:				/* vextractbm, vcntmbb; vexpandbm, mtvsrbm */
		return subcode & SUBCODE_VEXTRACTBM ? gpr(word, RT) : target_vr(word);
	case 257: case 321: case 1604:		/* vcmpuq, vcmpsq, mtvscr */
		return REG_NONE;
	default:
		return target_vr(word);
	}
	/* clang-format on */
}

static void decode_vmx(u32 word, struct insn *insn)
{
	enum {
		MADDLD = 51
	};

	if (bit_field(word, 0, 6) == MADDLD) {
		emit_binary(insn, OP_MULTIPLY, REG_TMP0, gpr(word, RA), gpr(word, RB));
		emit_scaled_add(insn, gpr(word, RT), gpr(word, RC), REG_TMP0, 1);
	} else {
		insn__clobber(insn, vmx_destination(word));
	}
}

static u8 vsx_destination(u32 word)
{
	enum {
		SUBCODE_XSXSIGDP = 1,
		SUBCODE_XVTLSBB = 2
	};

	/* clang-format off */
	switch (bit_field(word, 3, 8)) {
	case 35: case 43: case 59:		/* xscmpudp, xscmpodp, xscmpexpdp */
	case 61: case 93: case 125:		/* xstdivdp, xvtdivsp, xvtdivdp */
		return REG_NONE;
	}
	switch (bit_field(word, 2, 9)) {
	case 106: case 170: case 234:		/* xstsqrtdp, xvtsqrtsp, xvtsqrtdp */
	case 298: case 362:			/* xststdcsp, xststdcdp */
		return REG_NONE;
	case 347:				/* xsxexpdp, xsxsigdp; conversions */
		return gpr(word, RA) <= SUBCODE_XSXSIGDP ? gpr(word, RT) : target_vsr(word);
	case 475:				/* xvtlsbb; reversals, conversions */
		return gpr(word, RA) == SUBCODE_XVTLSBB ? REG_NONE : target_vsr(word);
	default:
		return target_vsr(word);
	}
	/* clang-format on */
}

static bool converts_integer(u32 word)
{
	/* clang-format off */
	switch (bit_field(word, 2, 9)) {
	case 296: case 312:			/* xscvuxdsp, xscvsxdsp */
	case 360: case 376:			/* xscvuxddp, xscvsxddp */
		return true;
	default:
		return false;
	}
	/* clang-format on */
}

static void decode_vsx(u32 word, struct insn *insn)
{
	enum {
		XXLOR = 146,
		XXLXOR = 154,
		XSCPSGNDP = 176
	};
	unsigned int opcode = bit_field(word, 3, 8), a = vsr_number(word, RA, AX);
	bool has_one_source = a == vsr_number(word, RB, BX);

	if (has_one_source && (opcode == XXLOR || opcode == XSCPSGNDP))
		emit_copy(insn, target_vsr(word), source(ppc__vsr(a)));
	else if (has_one_source && opcode == XXLXOR)
		emit_constant(insn, target_vsr(word), 0);
	else if (converts_integer(word))
		emit_conversion(insn, target_vsr(word), source(ppc__vsr(vsr_number(word, RB, BX))));
	else
		insn__clobber(insn, vsx_destination(word));
}

static bool writes_only_status(u32 word)
{
	/* clang-format off */
	switch (extended_opcode(word)) {
	case 0: case 32: case 128: case 160:		/* fcmpu, fcmpo, ftdiv, ftsqrt */
	case 38: case 70: case 64: case 134: case 711:	/* mtfsb1, mtfsb0, mcrfs, mtfsfi, mtfsf */
	case 130: case 642: case 162:			/* dcmpo, dcmpu, dtstex */
	case 194: case 706: case 226: case 738:		/* dtstdc, dtstdg */
	case 674: case 675:				/* dtstsf, dtstsfi */
	case 132: case 644:				/* xscmpoqp, xscmpuqp */
	case 164: case 708:				/* xscmpexpqp, xststdcqp */
		return true;
	default:
		return false;
	}
	/* clang-format on */
}

static void decode_float(u32 word, struct insn *insn)
{
	/* The low five bits of the extended opcode tell the family. */
	enum {
		DECIMAL = 2,
		QUAD = 4,
		MATRIX = 8,
		ARITHMETIC = 16
	};
	enum {
		FMR = 72,
		FCFID = 846, /* and with the other primary opcode, fcfids */
		FCFIDU = 974,
		DCTFIXQ = 290,
		DXEXQ = 354,
		DCFFIXQQ = 994
	};
	bool is_double = primary_opcode(word) == OPCODE_FLOAT;
	unsigned int opcode = extended_opcode(word), family = bit_field(word, 1, 5);

	if (!is_double && family >= MATRIX && family < ARITHMETIC && opcode != FCFID &&
	    opcode != FCFIDU) {
		clobber_accumulator(word, insn);
	} else if (writes_only_status(word)) {
		return;
	} else if (opcode == FMR) {
		emit_copy(insn, fpr(word, RT), source(fpr(word, RB)));
	} else if (opcode == FCFID || opcode == FCFIDU) {
		emit_conversion(insn, fpr(word, RT), source(fpr(word, RB)));
	} else if (family / 2 == QUAD / 2 || (opcode == DCFFIXQQ && gpr(word, RA))) {
		insn__clobber(insn, target_vr(word));
	} else {
		insn__clobber(insn, fpr(word, RT));
		if (is_double && family / 2 == DECIMAL / 2 && opcode != DCTFIXQ && opcode != DXEXQ)
			insn__clobber(insn, ppc__vsr(gpr(word, RT) | 1));
	}
}

static bool decode_prefixed(struct ppc_code code, struct insn *insn)
{
	enum {
		SPLAT = 32,
		PERMUTE = 34,
		SPLAT_TX = 16
	};
	unsigned int opcode = primary_opcode(code.word);

	if (prefix_type(code) == PREFIX_MODIFIED_REGISTERS && opcode == OPCODE_FLOAT_SINGLE)
		clobber_accumulator(code.word, insn);
	else if (prefix_type(code) == PREFIX_EIGHT_BYTE_REGISTERS && opcode >= SPLAT &&
		 opcode <= PERMUTE)
		insn__clobber(insn,
			      ppc__vsr(vsr_number(code.word, RT, opcode == SPLAT ? SPLAT_TX : TX)));
	else
		return false;
	return true;
}

bool ppc__decode_vector(struct ppc_code code, struct insn *insn)
{
	if (code.prefix)
		return decode_prefixed(code, insn);
	switch (primary_opcode(code.word)) {
	case OPCODE_X_FORM:
		return decode_move(code.word, insn);
	case OPCODE_VECTOR:
		decode_vmx(code.word, insn);
		return true;
	case OPCODE_VSX:
		decode_vsx(code.word, insn);
		return true;
	case OPCODE_FLOAT_SINGLE:
	case OPCODE_FLOAT:
		decode_float(code.word, insn);
		return true;
	default:
		return false;
	}
}
