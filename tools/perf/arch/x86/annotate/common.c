// SPDX-License-Identifier: GPL-2.0-only
/*
 * The operands of the integer instructions that make up nine tenths of compiled code, read straight
 * from their bytes. Zydis takes five times as long, which was an eighth of a whole analysis.
 *
 * These have at most an operand-size prefix and a REX prefix. The encodings are those of the Intel
 * SDM, volume 2, chapter 2 and appendix A. A unit test compares every one with what Zydis says.
 */
#include "arch/x86/annotate/operands.h"

enum {
	ESCAPE = 0x0f,
	OPERAND_SIZE_PREFIX = 0x66,
	REX = 0x40,
	REX_B = 1 << 0,
	REX_X = 1 << 1,
	REX_R = 1 << 2,
	REX_W = 1 << 3,
	MOD_REGISTER = 3,
	RM_SIB = 4,	/* also: no index */
	RM_NO_BASE = 5, /* with no displacement of its own */
	/* Two prefixes, two opcode bytes, ModRM, SIB, a displacement and an immediate. */
	LONGEST = 14,
	ESCAPED = 0x100, /* added to the opcodes that follow ESCAPE */
};

/* Where an operand is encoded. The letters are those of the manual's opcode map. */
enum place {
	NO_OPERAND,
	E, /* ModRM's register or memory */
	E_BYTE,
	E_WORD,
	E_DWORD,
	G, /* ModRM's register */
	IN_OPCODE,
	ACCUMULATOR,
	COUNT_REGISTER,
	ONE,
	I_BYTE,
	I_Z, /* of the operand size, but at most 4 bytes */
	I_V,
};

enum form_flag {
	HAS_MODRM = 1 << 0,
	OF_BYTES = 1 << 1,
	ONLY_QWORD =
		1 << 2, /* it has that size without REX.W, and is left to Zydis with a prefix */
	ONLY_MEMORY = 1 << 3,
};

struct form {
	u16 mnemonic; /* ZYDIS_MNEMONIC_INVALID: look in `group`, if there is one */
	u8 category;
	u8 places[2];
	u8 action; /* on its first operand: MEM_READ, MEM_WRITE or both */
	u8 flags;
	u8 group; /* the index in `groups` */
};

#define UPDATE (MEM_READ | MEM_WRITE)
#define FORM(name, first, second, action, flags)                                                   \
	{                                                                                          \
		ZYDIS_MNEMONIC_##name, 0, { first, second }, action, flags, 0                      \
	}
#define CLASSED(name, category, first, second, action, flags)                                      \
	{                                                                                          \
		ZYDIS_MNEMONIC_##name, ZYDIS_CATEGORY_##category, { first, second }, action,       \
			flags, 0                                                                   \
	}
#define GROUP(group, second, flags)                                                                \
	{                                                                                          \
		0, 0, { E, second }, 0, (flags) | HAS_MODRM, group                                 \
	}

/* An opcode whose ModRM byte has the operation in place of a register. */
enum group {
	GROUP_ARITHMETIC = 1,
	GROUP_SHIFT,
	GROUP_MOVE,
	GROUP_TEST,
	GROUP_STEP_OR_BRANCH,
	NR_GROUPS,
};

/* Only a form's mnemonic, category, action and flags count here. */
static const struct form groups[NR_GROUPS][8] = {
	[GROUP_ARITHMETIC] = { [0] = FORM(ADD, 0, 0, UPDATE, 0),
			       [1] = FORM(OR, 0, 0, UPDATE, 0),
			       [4] = FORM(AND, 0, 0, UPDATE, 0),
			       [5] = FORM(SUB, 0, 0, UPDATE, 0),
			       [6] = FORM(XOR, 0, 0, UPDATE, 0),
			       [7] = FORM(CMP, 0, 0, MEM_READ, 0) },
	[GROUP_SHIFT] = { [4] = FORM(SHL, 0, 0, UPDATE, 0),
			  [5] = FORM(SHR, 0, 0, UPDATE, 0),
			  [7] = FORM(SAR, 0, 0, UPDATE, 0) },
	[GROUP_MOVE] = { [0] = FORM(MOV, 0, 0, MEM_WRITE, 0) },
	[GROUP_TEST] = { [0] = FORM(TEST, 0, 0, MEM_READ, 0) },
	[GROUP_STEP_OR_BRANCH] = { [0] = FORM(INC, 0, 0, UPDATE, 0),
				   [1] = FORM(DEC, 0, 0, UPDATE, 0),
				   [2] = CLASSED(CALL, CALL, 0, 0, MEM_READ, ONLY_QWORD),
				   [4] = FORM(JMP, 0, 0, MEM_READ, ONLY_QWORD) },
};

/* The low bit of many opcodes chooses between bytes and the operand size. */
#define BOTH_SIZES(opcode, name, first, second, action, flags)                                     \
	[opcode] = FORM(name, first, second, action, (flags) | OF_BYTES),                          \
	[(opcode) + 1] = FORM(name, first, second, action, flags)
#define ARITHMETIC(opcode, name, action)                                                           \
	[opcode] = FORM(name, E, G, action, HAS_MODRM | OF_BYTES),                                 \
	[(opcode) + 1] = FORM(name, E, G, action, HAS_MODRM),                                      \
	BOTH_SIZES((opcode) + 2, name, G, E, action, HAS_MODRM),                                   \
	BOTH_SIZES((opcode) + 4, name, ACCUMULATOR, I_Z, action, 0)

/* Of the conditions, the lowerings tell only "equal" and "unequal" from the rest. */
#define JUMP_IF(name, place) CLASSED(name, COND_BR, place, NO_OPERAND, 0, ONLY_QWORD)
#define JUMPS(opcode, place)                                                                       \
	[opcode...(opcode) + 3] = JUMP_IF(JO, place), [(opcode) + 4] = JUMP_IF(JZ, place),         \
			     [(opcode) + 5] = JUMP_IF(JNZ, place),                                 \
			     [(opcode) + 6 ...(opcode) + 15] = JUMP_IF(JO, place)

static const struct form forms[2 * ESCAPED] = {
	ARITHMETIC(0x00, ADD, UPDATE),
	ARITHMETIC(0x08, OR, UPDATE),
	ARITHMETIC(0x20, AND, UPDATE),
	ARITHMETIC(0x28, SUB, UPDATE),
	ARITHMETIC(0x30, XOR, UPDATE),
	ARITHMETIC(0x38, CMP, MEM_READ),
	[0x50 ... 0x57] = CLASSED(PUSH, PUSH, IN_OPCODE, NO_OPERAND, MEM_READ, ONLY_QWORD),
	[0x58 ... 0x5f] = CLASSED(POP, POP, IN_OPCODE, NO_OPERAND, MEM_WRITE, ONLY_QWORD),
	[0x63] = FORM(MOVSXD, G, E_DWORD, MEM_WRITE, HAS_MODRM),
	JUMPS(0x70, I_BYTE),
	[0x80] = GROUP(GROUP_ARITHMETIC, I_BYTE, OF_BYTES),
	[0x81] = GROUP(GROUP_ARITHMETIC, I_Z, 0),
	[0x83] = GROUP(GROUP_ARITHMETIC, I_BYTE, 0),
	BOTH_SIZES(0x84, TEST, E, G, MEM_READ, HAS_MODRM),
	BOTH_SIZES(0x88, MOV, E, G, MEM_WRITE, HAS_MODRM),
	BOTH_SIZES(0x8a, MOV, G, E, MEM_WRITE, HAS_MODRM),
	[0x8d] = FORM(LEA, G, E, MEM_WRITE, HAS_MODRM | ONLY_MEMORY),
	BOTH_SIZES(0xa8, TEST, ACCUMULATOR, I_Z, MEM_READ, 0),
	[0xb8 ... 0xbf] = FORM(MOV, IN_OPCODE, I_V, MEM_WRITE, 0),
	[0xc1] = GROUP(GROUP_SHIFT, I_BYTE, 0),
	[0xc3] = FORM(RET, NO_OPERAND, NO_OPERAND, 0, ONLY_QWORD),
	[0xc6] = GROUP(GROUP_MOVE, I_BYTE, OF_BYTES),
	[0xc7] = GROUP(GROUP_MOVE, I_Z, 0),
	[0xcc] = FORM(INT3, NO_OPERAND, NO_OPERAND, 0, ONLY_QWORD),
	[0xd1] = GROUP(GROUP_SHIFT, ONE, 0),
	[0xd3] = GROUP(GROUP_SHIFT, COUNT_REGISTER, 0),
	[0xe8] = CLASSED(CALL, CALL, I_Z, NO_OPERAND, 0, ONLY_QWORD),
	[0xe9] = FORM(JMP, I_Z, NO_OPERAND, 0, ONLY_QWORD),
	[0xeb] = FORM(JMP, I_BYTE, NO_OPERAND, 0, ONLY_QWORD),
	[0xf6] = GROUP(GROUP_TEST, I_BYTE, OF_BYTES),
	[0xf7] = GROUP(GROUP_TEST, I_Z, 0),
	[0xff] = GROUP(GROUP_STEP_OR_BRANCH, NO_OPERAND, 0),
	[ESCAPED + 0x1f] = FORM(NOP, E, NO_OPERAND, 0, HAS_MODRM),
	[ESCAPED + 0x40 ... ESCAPED + 0x4f] = CLASSED(CMOVO, CMOV, G, E, UPDATE, HAS_MODRM),
	JUMPS(ESCAPED + 0x80, I_Z),
	[ESCAPED + 0x90 ... ESCAPED + 0x9f] =
		CLASSED(SETO, SETCC, E, NO_OPERAND, MEM_WRITE, HAS_MODRM | OF_BYTES),
	[ESCAPED + 0xaf] = FORM(IMUL, G, E, UPDATE, HAS_MODRM),
	[ESCAPED + 0xb6] = FORM(MOVZX, G, E_BYTE, MEM_WRITE, HAS_MODRM),
	[ESCAPED + 0xb7] = FORM(MOVZX, G, E_WORD, MEM_WRITE, HAS_MODRM),
	[ESCAPED + 0xbe] = FORM(MOVSX, G, E_BYTE, MEM_WRITE, HAS_MODRM),
	[ESCAPED + 0xbf] = FORM(MOVSX, G, E_WORD, MEM_WRITE, HAS_MODRM),
};

struct parser {
	struct cursor code;
	struct insn *insn;
	u8 rex, opcode, modrm;
	u8 size; /* the operand size */
};

static __always_inline s64 read_signed(struct parser *parser, u8 size)
{
	switch (size) {
	case X86_BYTE:
		return (s8)cursor__u8(&parser->code);
	case X86_WORD:
		return (s16)cursor__u16(&parser->code);
	case X86_DWORD:
		return (s32)cursor__u32(&parser->code);
	default:
		return (s64)cursor__u64(&parser->code);
	}
}

/* Three bits of a byte, and a fourth from the REX prefix. */
static __always_inline u8 number_at(const struct parser *parser, u8 byte, u8 shift, u8 rex_bit)
{
	return (byte >> shift & 7) | (parser->rex & rex_bit ? 8 : 0);
}

static __always_inline struct x86_operand register_operand(const struct parser *parser, u8 number,
							   u8 size)
{
	/* Without a REX prefix, the bytes numbered 4 to 7 are %ah, %ch, %dh and %bh. */
	bool is_high = size == X86_BYTE && !parser->rex && number >= 4;

	return (struct x86_operand){ .size = size,
				     .kind = is_high ? X86_HIGH_BYTE : X86_GENERAL,
				     .reg = x86__general_register(is_high ? number - 4 : number) };
}

static __always_inline struct x86_operand immediate_operand(s64 value, u8 size)
{
	return (struct x86_operand){ value, size, X86_IMMEDIATE, X86_UNTRACKED };
}

static __always_inline struct x86_operand read_modrm_operand(struct parser *parser, u8 size,
							     u8 action)
{
	u8 mod = parser->modrm >> 6, base = parser->modrm;
	struct mem_operand mem = { .size = size, .index = REG_NONE, .scale = 1, .flags = action };

	if (mod == MOD_REGISTER)
		return register_operand(parser, number_at(parser, base, 0, REX_B), size);
	if (parser->modrm % 8 == RM_SIB) {
		base = cursor__u8(&parser->code);
		if (number_at(parser, base, 3, REX_X) != RM_SIB) {
			mem.index = x86__general_register(number_at(parser, base, 3, REX_X));
			mem.scale = BIT(base >> 6);
		}
	}
	mem.base = x86__general_register(number_at(parser, base, 0, REX_B));
	if (!mod && base % 8 == RM_NO_BASE)
		mem.base = parser->modrm % 8 == RM_SIB ? REG_NONE : REG_PC;
	if (mod == 1)
		mem.displacement = read_signed(parser, X86_BYTE);
	else if (mod || base % 8 == RM_NO_BASE)
		mem.displacement = read_signed(parser, X86_DWORD);
	parser->insn->mems[parser->insn->nr_mems++] = mem;
	return (struct x86_operand){ .size = size, .kind = X86_MEMORY, .reg = X86_UNTRACKED };
}

static __always_inline struct x86_operand read_operand(struct parser *parser, enum place place,
						       u8 action)
{
	static const u8 fixed_sizes[] = {
		[E_BYTE] = X86_BYTE, [E_WORD] = X86_WORD, [E_DWORD] = X86_DWORD,
		[I_BYTE] = X86_BYTE, [I_V] = 0,
	};
	u8 size = fixed_sizes[place] ?: parser->size;

	switch (place) {
	case NO_OPERAND:
		return (struct x86_operand){ 0 };
	case E ... E_DWORD:
		return read_modrm_operand(parser, size, action);
	case G:
		return register_operand(parser, number_at(parser, parser->modrm, 3, REX_R), size);
	case IN_OPCODE:
		return register_operand(parser, number_at(parser, parser->opcode, 0, REX_B), size);
	case ACCUMULATOR:
		return register_operand(parser, 0, size);
	case COUNT_REGISTER:
		return register_operand(parser, 1, X86_BYTE);
	case ONE:
		return immediate_operand(1, X86_BYTE);
	default:
		size = place == I_Z ? MIN(size, X86_DWORD) : size;
		return immediate_operand(read_signed(parser, size), size);
	}
}

/* Read up to the ModRM byte. The mnemonic is ZYDIS_MNEMONIC_INVALID if it is no common form. */
static __always_inline struct form read_form(struct parser *parser)
{
	u8 byte = cursor__u8(&parser->code);
	bool is_narrowed = byte == OPERAND_SIZE_PREFIX;
	struct form form;

	if (is_narrowed)
		byte = cursor__u8(&parser->code);
	if ((byte & 0xf0) == REX) {
		parser->rex = byte;
		byte = cursor__u8(&parser->code);
	}
	parser->opcode = byte == ESCAPE ? cursor__u8(&parser->code) : byte;
	form = forms[(byte == ESCAPE ? ESCAPED : 0) + parser->opcode];
	if (form.flags & HAS_MODRM)
		parser->modrm = cursor__u8(&parser->code);
	if (form.group) {
		const struct form *member = &groups[form.group][parser->modrm >> 3 & 7];

		form.mnemonic = member->mnemonic;
		form.category = member->category;
		form.action = member->action;
		form.flags |= member->flags;
	}
	parser->size = form.flags & OF_BYTES			      ? X86_BYTE :
		       form.flags & ONLY_QWORD || parser->rex & REX_W ? X86_QWORD :
		       is_narrowed				      ? X86_WORD :
									X86_DWORD;
	if ((is_narrowed && (form.flags & ONLY_QWORD || form.places[1] == E_DWORD)) ||
	    (form.flags & ONLY_MEMORY && parser->modrm >> 6 == MOD_REGISTER))
		form.mnemonic = ZYDIS_MNEMONIC_INVALID;
	return form;
}

bool x86__decode_common(const u8 *bytes, size_t size, u64 address, struct insn *insn)
{
	struct parser parser = { cursor__over(bytes, MIN(size, LONGEST), false), .insn = insn };
	struct form form = read_form(&parser);
	struct x86_decoding decoding;
	struct x86_operand *operands = decoding.operands;

	if (form.mnemonic == ZYDIS_MNEMONIC_INVALID)
		return false;
	insn__begin(insn, address, 0);
	operands[0] = read_operand(&parser, form.places[0], form.action);
	operands[1] = read_operand(&parser, form.places[1], MEM_READ);
	if (parser.code.overrun)
		return false;
	insn->length = cursor__offset(&parser.code);
	if (form.mnemonic == ZYDIS_MNEMONIC_NOP) {
		insn->class = INSN_NOP;
		insn->nr_mems = 0;
		return true;
	}
	if (insn->nr_mems && insn->mems[0].base == REG_PC)
		insn->mems[0].displacement =
			(s64)(address + insn->length + insn->mems[0].displacement);
	if (form.action & MEM_WRITE && operands[0].reg < NR_REGS)
		insn->written = BIT(operands[0].reg);
	if (form.places[1] && operands[1].reg < NR_REGS)
		insn->second_operand = operands[1].reg + 1;

	/* This is all of Zydis's description that the lowerings of these forms read. */
	decoding.insn = insn;
	decoding.nr_operands = !!form.places[0] + !!form.places[1];
	decoding.zydis.operand_count_visible = decoding.nr_operands;
	decoding.zydis.mnemonic = form.mnemonic;
	decoding.zydis.meta.category = form.category;
	decoding.zydis.operand_width = parser.size * CHAR_BIT;
	decoding.zydis.address_width = X86_QWORD * CHAR_BIT;
	x86__find_lowering (&decoding.zydis)(&decoding);
	return true;
}
