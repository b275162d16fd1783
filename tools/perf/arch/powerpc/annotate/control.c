// SPDX-License-Identifier: GPL-2.0-only
/* powerpc64: branches, traps, system calls and barriers. */
#include "arch/powerpc/annotate/control.h"

enum {
	XO_ADDPCIS = 2, /* five bits */
	XO_TW = 4,
	XO_TD = 68,
	XO_RFID = 18,
	XO_RFSCV = 82,
	XO_RFEBB = 146,
	XO_ISYNC = 150,
	XO_HRFID = 274,
	XO_URFID = 306,
	XO_SYNC = 598, /* also lwsync, hwsync, ptesync and their kin */
	XO_EIEIO = 854,
};

/* Equal, and both less and greater as signed or as unsigned numbers. */
#define TRAP_ANY_SIGNED 0x1c
#define TRAP_ANY_UNSIGNED 0x07

static void apply_options(u32 word, struct insn *insn)
{
	unsigned int options = branch_options(word);

	if (!(options & BO_IGNORES_CONDITION) || !(options & BO_KEEPS_COUNT))
		insn->flags |= INSN_CONDITIONAL;
	if (!(options & BO_KEEPS_COUNT))
		insn__clobber(insn, PPC_CTR);
	else if (!(options & BO_IGNORES_CONDITION) &&
		 condition_bit(word) % CR_FIELD_BITS == CR_EQUAL)
		insn->flags |= options & BO_IF_TRUE ? INSN_IF_EQUAL : INSN_IF_UNEQUAL;
	insn->condition = condition_bit(word) / CR_FIELD_BITS;
}

static void decode_direct(u32 word, s64 offset, struct insn *insn)
{
	insn__branch(insn, branch_links(word) ? INSN_CALL : INSN_JUMP,
		     (branch_is_absolute(word) ? 0 : insn->address) + offset);
	if (branch_links(word))
		insn__clobber(insn, PPC_LR);
}

static void decode_conditional(u32 word, struct insn *insn)
{
	s64 offset = conditional_branch_offset(word);

	/* `bcl 20,31,.+4` is how position-independent code reads the PC. */
	if (branch_links(word) && !branch_is_absolute(word) && offset == PPC_WORD_SIZE &&
	    branch_options(word) & BO_KEEPS_COUNT) {
		emit_immediate(insn, OP_ADDRESS, PPC_LR, REG_NONE, insn->address + offset);
		return;
	}
	decode_direct(word, offset, insn);
	apply_options(word, insn);
}

static void decode_indirect(u32 word, u8 target, struct insn *insn)
{
	apply_options(word, insn);
	if (branch_links(word)) {
		if (target == PPC_LR) {
			emit_copy(insn, REG_TMP0, target);
			target = REG_TMP0;
		}
		insn__branch_indirect(insn, INSN_CALL, target);
		insn__clobber(insn, PPC_LR);
	} else if (target == PPC_LR) {
		insn->class = INSN_RETURN;
	} else {
		insn__branch_indirect(insn, INSN_JUMP, target);
	}
}

static void decode_xl_form(u32 word, struct insn *insn)
{
	switch (extended_opcode(word)) {
	case XO_BCLR:
		decode_indirect(word, PPC_LR, insn);
		break;
	case XO_BCCTR:
		decode_indirect(word, PPC_CTR, insn);
		break;
	case XO_BCTAR:
		decode_indirect(word, PPC_TAR, insn);
		break;
	case XO_RFID:
	case XO_RFSCV:
	case XO_RFEBB:
	case XO_HRFID:
	case XO_URFID:
		insn->class = INSN_RETURN;
		break;
	case XO_ISYNC:
		insn->flags |= INSN_FENCE;
		break;
	default: /* addpcis; the rest work on the condition register */
		if (bit_field(word, 1, 5) == XO_ADDPCIS)
			emit_immediate(insn, OP_ADDRESS, gpr(word, RT), REG_NONE,
				       insn->address + PPC_WORD_SIZE +
					       addpcis_immediate(word) * (1 << 16));
	}
}

static void decode_trap(u32 word, struct insn *insn)
{
	unsigned int conditions = bit_field(word, 21, 5);

	if (!conditions)
		return;
	insn->class = INSN_TRAP;
	if ((conditions & TRAP_ANY_SIGNED) != TRAP_ANY_SIGNED &&
	    (conditions & TRAP_ANY_UNSIGNED) != TRAP_ANY_UNSIGNED)
		insn->flags |= INSN_CONDITIONAL;
}

/* Linux and hypervisors may change these; scv also changes the link register. */
static void decode_system_call(u32 word, struct insn *insn)
{
	insn->class = INSN_SYSCALL;
	insn->written = BIT(0) | REG_RANGE(3, 12) | BIT(PPC_CTR);
	if (!bit_field(word, 1, 1))
		insn__clobber(insn, PPC_LR);
}

bool ppc__decode_control(struct ppc_code code, struct insn *insn)
{
	u32 word = code.word;

	if (code.prefix)
		return false;
	switch (primary_opcode(word)) {
	case OPCODE_B:
		decode_direct(word, signed_field(word, 2, 24) * PPC_WORD_SIZE, insn);
		return true;
	case OPCODE_BC:
		decode_conditional(word, insn);
		return true;
	case OPCODE_XL_FORM:
		decode_xl_form(word, insn);
		return true;
	case OPCODE_SC:
		decode_system_call(word, insn);
		return true;
	case OPCODE_X_FORM:
		if (extended_opcode(word) == XO_SYNC || extended_opcode(word) == XO_EIEIO) {
			insn->flags |= INSN_FENCE;
			return true;
		}
		if (extended_opcode(word) != XO_TW && extended_opcode(word) != XO_TD)
			return false;
		/* fall through */
	case OPCODE_TDI:
	case OPCODE_TWI:
		decode_trap(word, insn);
		return true;
	default:
		return false;
	}
}
