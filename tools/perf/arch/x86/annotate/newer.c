// SPDX-License-Identifier: GPL-2.0-only
/* The names of bits are those of Intel's APX Architecture Specification. */
#include "arch/x86/annotate/newer.h"

#include "arch/emit.h"

#define MAX_LENGTH ZYDIS_MAX_INSTRUCTION_LENGTH

enum prefix {
	ESCAPE = 0x0f,
	REX = 0x40,
	EVEX = 0x62,
	VEX3 = 0xc4,
	VEX2 = 0xc5,
	REX2 = 0xd5,
};

/* The opcode map in which EVEX spells the integer instructions. */
#define MAP_PROMOTED 4
#define OPCODE_JMPABS 0xa1
#define OPCODE_VZERO 0x77 /* the one VEX opcode with no ModRM byte; Zydis knows its valid forms */

static bool is_legacy_prefix(u8 byte)
{
	/* Segments, the two sizes, lock and rep. */
	return (byte & 0xe7) == 0x26 || (byte & 0xfc) == 0x64 || byte == 0xf0 ||
	       (byte & 0xfe) == 0xf2;
}

/* A cursor at the first byte after the legacy prefixes. */
static struct cursor skip_prefixes(const u8 *bytes, size_t size)
{
	struct cursor code = cursor__over(bytes, MIN(size, MAX_LENGTH), false);

	while (cursor__left(&code) && is_legacy_prefix(*code.next))
		code.next++;
	return code;
}

bool x86__may_be_apx(const u8 *bytes, size_t size)
{
	struct cursor code = skip_prefixes(bytes, size);
	u8 prefix = cursor__u8(&code), p0 = cursor__u8(&code), p1 = cursor__u8(&code);

	/* B4 set, X4 set (it is stored inverted), or a map that only APX has. */
	return prefix == REX2 || (prefix == EVEX && (p0 & BIT(3) || !(p1 & BIT(2)) ||
						     p0 % 8 == MAP_PROMOTED || p0 % 8 == 7));
}

/* Keep of an operand only what shows that a stack slot may have changed. */
static void blur_operand(struct mem_operand *mem)
{
	if (mem->base != X86_RSP && mem->base != X86_RBP) {
		mem->base = X86_UNTRACKED;
		mem->index = REG_NONE;
	} else if (mem->index != REG_NONE) {
		mem->index = X86_UNTRACKED;
	}
}

/* REX2 has no opcodes in the rows whose instructions name no register. */
static bool is_reserved_for_rex2(bool in_map_1, u8 opcode)
{
	unsigned int row = opcode >> 4;

	if (in_map_1)
		return row == 0x3 || row == 0x8;
	return row == 0x4 || row == 0x7 || row == 0xa || row == 0xe || is_legacy_prefix(opcode) ||
	       opcode == ESCAPE || opcode == EVEX || opcode == VEX3 || opcode == VEX2 ||
	       opcode == REX2;
}

/*
 * REX2 is 0xd5 and a byte M0 R4 X4 B4 W R3 X3 B3. The low half is a REX prefix's, M0 stands for the
 * escape 0x0f, and the other three bits add 16 to a register. So Zydis is given the instruction
 * with a REX prefix, and one of r8 to r15 in place of each of r16 to r31. If there was any such
 * register, we then forget what it computes.
 */
static bool decode_rex2(struct cursor code, u64 address, struct insn *insn, x86_decoder *known)
{
	size_t prefixes = cursor__offset(&code) - 1;
	u8 payload = cursor__u8(&code), high = bit_field(payload, 4, 3), legacy[MAX_LENGTH],
	   kept = 0;
	bool in_map_1 = bit_field(payload, 7, 1);

	if (!cursor__left(&code))
		return false;
	if (!in_map_1 && *code.next == OPCODE_JMPABS && !(payload & BIT(3))) {
		cursor__take(&code, 1 + sizeof(u64));
		insn__begin(insn, address, cursor__offset(&code));
		/* It has its target in it, but the processor treats it as indirect. */
		insn__branch_indirect(insn, INSN_JUMP, X86_UNTRACKED);
		insn->flags |= INSN_UNSUPPORTED;
		return !code.overrun;
	}
	/* To keep the length, a REX prefix comes twice where there is no escape; the last counts.
	 */
	memcpy(legacy, code.start, code.end - code.start);
	legacy[prefixes] = REX | bit_field(payload, 0, 4) | high;
	legacy[prefixes + 1] = in_map_1 ? ESCAPE : legacy[prefixes];
	if (is_reserved_for_rex2(in_map_1, *code.next) ||
	    !known(legacy, code.end - code.start, address, insn))
		return false;
	if (!high || insn->class == INSN_NOP)
		return true;
	insn->flags = (insn->flags & ~INSN_FUSES) | INSN_UNSUPPORTED;
	/* A vector register ignores those bits, so the one written may be 8 below. */
	insn->written |= (insn->written & X86_ALL_XMM) >> 8 & X86_ALL_XMM;
	if (insn->flags & INSN_INDIRECT)
		insn->target_reg = X86_UNTRACKED;
	for (u8 i = 0; i < insn->nr_mems; i++)
		blur_operand(&insn->mems[i]);
	/* A push or a pop still moves the stack pointer as it always does. */
	for (const struct op *op = insn->ops; op < insn->ops + insn->nr_ops; op++)
		if (op->kind == OP_ADD && op->dst == X86_RSP && op->src == X86_RSP &&
		    op->src2 == REG_NONE)
			insn->ops[kept++] = *op;
	insn->nr_ops = kept;
	return true;
}

/* The fields of an instruction with a VEX or EVEX prefix. Registers have all their bits. */
struct vex {
	u8 map, opcode, pp;
	bool is_evex, is_wide, has_new_destination;
	u8 reg, rm, vvvv, index;
	u8 mod;
};

static struct vex read_vex(struct cursor *code, u8 prefix)
{
	/* The short form has the long one's second byte, with R in place of W. */
	u8 first = cursor__u8(code), p0 = prefix == VEX2 ? (first & 0x80) | 0x61 : first;
	u8 p1 = prefix == VEX2 ? first & 0x7f : cursor__u8(code);
	struct vex vex = {
		.map = bit_field(p0, 0, prefix == EVEX ? 3 : 5),
		.pp = bit_field(p1, 0, 2),
		.is_evex = prefix == EVEX,
		.is_wide = bit_field(p1, 7, 1),
		.reg = bit_field(~p0, 7, 1) << 3,
		.index = bit_field(~p0, 6, 1) << 3,
		.rm = bit_field(~p0, 5, 1) << 3,
		.vvvv = bit_field(~p1, 3, 4),
	};
	u8 modrm;

	if (vex.is_evex) {
		u8 p2 = cursor__u8(code);

		vex.reg |= bit_field(~p0, 4, 1) << 4;
		vex.index |= bit_field(~p1, 2, 1) << 4;
		vex.rm |= bit_field(p0, 3, 1) << 4;
		vex.vvvv |= bit_field(~p2, 3, 1) << 4;
		vex.has_new_destination = bit_field(p2, 4, 1);
	}
	vex.opcode = cursor__u8(code);
	modrm = cursor__u8(code);
	vex.mod = bit_field(modrm, 6, 2);
	vex.reg |= bit_field(modrm, 3, 3);
	vex.rm |= bit_field(modrm, 0, 3);
	return vex;
}

static bool is_promoted(const struct vex *vex)
{
	return vex->is_evex && vex->map == MAP_PROMOTED;
}

static bool has_opcode(const struct vex *vex, const char *opcodes)
{
	return vex->opcode && strchr(opcodes, vex->opcode);
}

/* In bytes; -1 if there is no such instruction. */
static int immediate_size(const struct vex *vex)
{
	int full = vex->pp == 1 && !vex->is_wide ? sizeof(u16) : sizeof(u32);
	bool is_test = vex->reg % 8 <= 1;

	switch (vex->map) {
	case 1:
		if (vex->opcode == OPCODE_VZERO)
			return -1;
		return has_opcode(vex, "\x70\x71\x72\x73\xc2\xc4\xc5\xc6");
	case 2:
	case 5:
	case 6:
		return 0;
	case 3:
		return 1;
	case MAP_PROMOTED:
		if (!vex->is_evex)
			return -1;
		if (has_opcode(vex, "\x69\x81") || (vex->opcode == 0xf7 && is_test))
			return full;
		return has_opcode(vex, "\x24\x2c\x6b\x80\x83\xc0\xc1") ||
		       (vex->opcode == 0xf6 && is_test);
	case 7:
		return sizeof(u32);
	default:
		return -1;
	}
}

/* Step over the SIB byte and the displacement, and add the operand as one byte at its start. */
static void read_address(struct cursor *code, const struct vex *vex, struct insn *insn)
{
	bool has_sib = vex->rm % 8 == 4;
	u8 sib = has_sib ? cursor__u8(code) : 0;
	unsigned int base = has_sib ? vex->rm - 4 + sib % 8 : vex->rm;
	bool has_base = vex->mod || base % 8 != 5;
	s64 displacement = vex->mod == 1	      ? (s8)cursor__u8(code) :
			   vex->mod == 2 || !has_base ? (s32)cursor__u32(code) :
							0;
	struct mem_operand *mem =
		insn__add_memory(insn, has_base ? x86__general_register(base) : REG_NONE,
				 displacement, 1, MEM_READ | MEM_WRITE);

	/* EVEX scales a short displacement by a size that only the opcode tells, but for integers.
	 */
	if ((has_sib && (vex->index | bit_field(sib, 3, 3)) != 4) ||
	    (vex->mod == 1 && vex->is_evex && !is_promoted(vex)))
		mem->index = X86_UNTRACKED;
	blur_operand(mem);
}

static void clobber_promoted(const struct vex *vex, struct insn *insn)
{
	bool is_group =
		has_opcode(vex, "\x80\x81\x83\x8f\xc0\xc1\xd0\xd1\xd2\xd3\xf6\xf7\xfe\xff") ||
		(vex->opcode >> 4 == 4 && vex->pp == 3); /* setcc */
	bool moves_stack = vex->opcode == 0x8f || (vex->opcode == 0xff && vex->reg % 8 == 6);
	/* With ND the result goes to vvvv alone; but for setcc and imul that bit means otherwise.
	 */
	bool only_vvvv = vex->has_new_destination && !has_opcode(vex, "\x69\x6b\x8f") &&
			 !(vex->opcode >> 4 == 4 && vex->pp == 3);

	/* push2 and pop2 */
	if (moves_stack)
		emit_immediate(insn, OP_ADD, X86_RSP, X86_RSP,
			       vex->opcode == 0x8f ? 2 * X86_QWORD : -2 * X86_QWORD);
	/* push2, and ccmp and ctest, whose vvvv holds flags, write no register. */
	if ((moves_stack && vex->opcode == 0xff) || has_opcode(vex, "\x38\x39\x3a\x3b\x84\x85"))
		return;
	if (vex->has_new_destination)
		insn__clobber(insn, x86__general_register(vex->vvvv));
	if (!only_vvvv && !is_group)
		insn__clobber(insn, x86__general_register(vex->reg));
	if (!only_vvvv && vex->mod == 3)
		insn__clobber(insn, x86__general_register(vex->rm));
	/* mul and div */
	if (has_opcode(vex, "\xf6\xf7") && vex->reg % 8 >= 4)
		insn->written |= BIT(X86_RAX) | BIT(X86_RDX);
}

/* Any register that the instruction names may be its result, as a general or a vector register. */
static void clobber_named(const struct vex *vex, struct insn *insn)
{
	const u8 named[] = { vex->reg, vex->vvvv, vex->mod == 3 ? vex->rm : vex->reg };

	for (size_t i = 0; i < ARRAY_SIZE(named); i++) {
		if (x86__general_register(named[i]) != X86_RSP)
			insn__clobber(insn, x86__general_register(named[i]));
		insn__clobber(insn, X86_XMM0 + named[i] % 16);
	}
}

static bool decode_vex(struct cursor code, u8 prefix, u64 address, struct insn *insn)
{
	struct vex vex = read_vex(&code, prefix);
	int immediate = immediate_size(&vex);

	insn__begin(insn, address, 0);
	insn->flags = INSN_UNSUPPORTED;
	if (vex.mod != 3)
		read_address(&code, &vex, insn);
	if (is_promoted(&vex))
		clobber_promoted(&vex, insn);
	else
		clobber_named(&vex, insn);
	cursor__take(&code, MAX(immediate, 0));
	insn->length = cursor__offset(&code);
	return immediate >= 0 && !code.overrun;
}

bool x86__decode_newer(const u8 *bytes, size_t size, u64 address, struct insn *insn,
		       x86_decoder *known)
{
	struct cursor code = skip_prefixes(bytes, size);
	u8 prefix = cursor__u8(&code);

	if (prefix == REX2)
		return decode_rex2(code, address, insn, known);
	return (prefix == EVEX || prefix == VEX3 || prefix == VEX2) &&
	       decode_vex(code, prefix, address, insn);
}
