// SPDX-License-Identifier: GPL-2.0-only
/* Compilers copy pointers through vector registers, so the low 8 bytes of those are tracked. */
#include "arch/x86/annotate/operands.h"

/* The low 8 bytes come from the last operand. */
static void lower_vector_move(struct x86_decoding *decoding)
{
	emit_move(decoding->insn, &decoding->operands[0],
		  &decoding->operands[decoding->nr_operands - 1]);
}

/* The low 8 bytes are those of the first source, which without VEX is the destination. */
static void keep_low_half(struct x86_decoding *decoding)
{
	const struct x86_operand *to = &decoding->operands[0];
	bool has_vex = decoding->zydis.encoding != ZYDIS_INSTRUCTION_ENCODING_LEGACY;

	if (to->kind == X86_VECTOR)
		emit_copy(decoding->insn, to->reg, decoding->operands[has_vex].reg);
}

static bool selects_high_half(const struct x86_decoding *decoding)
{
	return decoding->operands[decoding->nr_operands - 1].value & 1;
}

static void lower_insert_quadword(struct x86_decoding *decoding)
{
	if (selects_high_half(decoding))
		keep_low_half(decoding);
	else
		emit_move(decoding->insn, &decoding->operands[0],
			  &decoding->operands[decoding->nr_operands - 2]);
}

static void lower_extract_quadword(struct x86_decoding *decoding)
{
	if (!selects_high_half(decoding))
		emit_move(decoding->insn, &decoding->operands[0], &decoding->operands[1]);
}

static void lower_vector_xor(struct x86_decoding *decoding)
{
	const struct x86_operand *last = &decoding->operands[decoding->nr_operands - 1];

	if (is_same_register(last - 1, last))
		emit_constant(decoding->insn, decoding->operands[0].reg, 0);
}

/* Zydis lists no registers for vzeroall or for the restoring of saved state. */
static void lower_replace_vectors(struct x86_decoding *decoding)
{
	decoding->insn->written |= X86_ALL_XMM;
}

x86_lowering *x86__find_vector_lowering(const ZydisDecodedInstruction *zydis)
{
	/* Under a mask, no one can tell which elements move. */
	if (zydis->avx.mask.mode > ZYDIS_MASK_MODE_DISABLED)
		return NULL;
	switch (zydis->mnemonic) {
	case ZYDIS_MNEMONIC_MOVQ:
	case ZYDIS_MNEMONIC_VMOVQ:
	case ZYDIS_MNEMONIC_MOVSD:
	case ZYDIS_MNEMONIC_VMOVSD:
	case ZYDIS_MNEMONIC_MOVAPS:
	case ZYDIS_MNEMONIC_VMOVAPS:
	case ZYDIS_MNEMONIC_MOVAPD:
	case ZYDIS_MNEMONIC_VMOVAPD:
	case ZYDIS_MNEMONIC_MOVUPS:
	case ZYDIS_MNEMONIC_VMOVUPS:
	case ZYDIS_MNEMONIC_MOVUPD:
	case ZYDIS_MNEMONIC_VMOVUPD:
	case ZYDIS_MNEMONIC_MOVDQA:
	case ZYDIS_MNEMONIC_VMOVDQA:
	case ZYDIS_MNEMONIC_MOVDQU:
	case ZYDIS_MNEMONIC_VMOVDQU:
	case ZYDIS_MNEMONIC_MOVLPS:
	case ZYDIS_MNEMONIC_VMOVLPS:
	case ZYDIS_MNEMONIC_MOVLPD:
	case ZYDIS_MNEMONIC_VMOVLPD:
	case ZYDIS_MNEMONIC_MOVDDUP:
	case ZYDIS_MNEMONIC_VMOVDDUP:
	case ZYDIS_MNEMONIC_VMOVDQA32:
	case ZYDIS_MNEMONIC_VMOVDQA64:
	case ZYDIS_MNEMONIC_VMOVDQU8:
	case ZYDIS_MNEMONIC_VMOVDQU16:
	case ZYDIS_MNEMONIC_VMOVDQU32:
	case ZYDIS_MNEMONIC_VMOVDQU64:
	case ZYDIS_MNEMONIC_VPBROADCASTQ:
		return lower_vector_move;
	case ZYDIS_MNEMONIC_MOVHPS:
	case ZYDIS_MNEMONIC_VMOVHPS:
	case ZYDIS_MNEMONIC_MOVHPD:
	case ZYDIS_MNEMONIC_VMOVHPD:
	case ZYDIS_MNEMONIC_MOVLHPS:
	case ZYDIS_MNEMONIC_VMOVLHPS:
	case ZYDIS_MNEMONIC_UNPCKLPD:
	case ZYDIS_MNEMONIC_VUNPCKLPD:
	case ZYDIS_MNEMONIC_PUNPCKLQDQ:
	case ZYDIS_MNEMONIC_VPUNPCKLQDQ:
		return keep_low_half;
	case ZYDIS_MNEMONIC_PINSRQ:
	case ZYDIS_MNEMONIC_VPINSRQ:
		return lower_insert_quadword;
	case ZYDIS_MNEMONIC_PEXTRQ:
	case ZYDIS_MNEMONIC_VPEXTRQ:
		return lower_extract_quadword;
	case ZYDIS_MNEMONIC_PXOR:
	case ZYDIS_MNEMONIC_VPXOR:
	case ZYDIS_MNEMONIC_XORPS:
	case ZYDIS_MNEMONIC_VXORPS:
	case ZYDIS_MNEMONIC_XORPD:
	case ZYDIS_MNEMONIC_VXORPD:
		return lower_vector_xor;
	case ZYDIS_MNEMONIC_VZEROALL:
	case ZYDIS_MNEMONIC_FXRSTOR:
	case ZYDIS_MNEMONIC_FXRSTOR64:
	case ZYDIS_MNEMONIC_XRSTOR:
	case ZYDIS_MNEMONIC_XRSTOR64:
	case ZYDIS_MNEMONIC_XRSTORS:
	case ZYDIS_MNEMONIC_XRSTORS64:
		return lower_replace_vectors;
	default:
		return NULL;
	}
}
