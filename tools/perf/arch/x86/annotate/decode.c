// SPDX-License-Identifier: GPL-2.0-only
/* From bytes to the memory that an x86-64 instruction touches and the registers that it writes. */
#include <limits.h>
#include <string.h>

#include "arch/x86/annotate/newer.h"
#include "arch/x86/annotate/operands.h"

struct register_info {
	u8 kind;
	u8 reg;
};

#define GENERAL(number, byte, word, dword, qword)                                                  \
	[ZYDIS_REGISTER_##byte] = { X86_GENERAL, number },                                         \
	[ZYDIS_REGISTER_##word] = { X86_GENERAL, number },                                         \
	[ZYDIS_REGISTER_##dword] = { X86_GENERAL, number },                                        \
	[ZYDIS_REGISTER_##qword] = { X86_GENERAL, number }
#define NUMBERED(n) GENERAL(X86_R##n, R##n##B, R##n##W, R##n##D, R##n)

static const struct register_info general_registers[ZYDIS_REGISTER_R15 + 1] = {
	GENERAL(X86_RAX, AL, AX, EAX, RAX),
	GENERAL(X86_RBX, BL, BX, EBX, RBX),
	GENERAL(X86_RCX, CL, CX, ECX, RCX),
	GENERAL(X86_RDX, DL, DX, EDX, RDX),
	GENERAL(X86_RSI, SIL, SI, ESI, RSI),
	GENERAL(X86_RDI, DIL, DI, EDI, RDI),
	GENERAL(X86_RBP, BPL, BP, EBP, RBP),
	GENERAL(X86_RSP, SPL, SP, ESP, RSP),
	NUMBERED(8),
	NUMBERED(9),
	NUMBERED(10),
	NUMBERED(11),
	NUMBERED(12),
	NUMBERED(13),
	NUMBERED(14),
	NUMBERED(15),
	[ZYDIS_REGISTER_AH] = { X86_HIGH_BYTE, X86_RAX },
	[ZYDIS_REGISTER_BH] = { X86_HIGH_BYTE, X86_RBX },
	[ZYDIS_REGISTER_CH] = { X86_HIGH_BYTE, X86_RCX },
	[ZYDIS_REGISTER_DH] = { X86_HIGH_BYTE, X86_RDX },
	[ZYDIS_REGISTER_NONE] = { X86_ABSENT, REG_NONE },
};

static struct register_info describe_register(ZydisRegister reg)
{
	ZyanI8 number;

	if (reg < ARRAY_SIZE(general_registers))
		return general_registers[reg];
	switch (ZydisRegisterGetClass(reg)) {
	case ZYDIS_REGCLASS_XMM:
	case ZYDIS_REGCLASS_YMM:
	case ZYDIS_REGCLASS_ZMM:
		number = X86_XMM0 + ZydisRegisterGetId(reg);
		return (struct register_info){ X86_VECTOR,
					       number < X86_NR_REGS ? number : X86_UNTRACKED };
	case ZYDIS_REGCLASS_X87:
	case ZYDIS_REGCLASS_MMX:
		return (struct register_info){ X86_VECTOR, X86_UNTRACKED };
	default:
		return (struct register_info){ X86_SYSTEM, X86_UNTRACKED };
	}
}

static bool is_cache_operation(const ZydisDecodedInstruction *zydis)
{
	switch (zydis->meta.category) {
	case ZYDIS_CATEGORY_PREFETCH:
	case ZYDIS_CATEGORY_PREFETCHWT1:
	case ZYDIS_CATEGORY_CLDEMOTE:
	case ZYDIS_CATEGORY_CLFLUSHOPT:
	case ZYDIS_CATEGORY_CLWB:
		return true;
	default:
		return zydis->mnemonic == ZYDIS_MNEMONIC_CLFLUSH;
	}
}

static u8 memory_flags(const ZydisDecodedInstruction *zydis, const ZydisDecodedOperand *operand)
{
	u8 flags = 0;

	if (is_cache_operation(zydis))
		return MEM_READ | MEM_PREFETCH;
	if (operand->actions & ZYDIS_OPERAND_ACTION_MASK_READ)
		flags |= MEM_READ;
	if (operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE)
		flags |= MEM_WRITE;
	if ((zydis->attributes & ZYDIS_ATTRIB_HAS_LOCK) || zydis->mnemonic == ZYDIS_MNEMONIC_XCHG)
		flags |= MEM_ATOMIC;
	return flags;
}

/* A 32-bit address wraps round, xlat adds %al, and `bt %reg,mem` may reach far from its operand. */
static bool has_irregular_address(const ZydisDecodedInstruction *zydis)
{
	return zydis->address_width != X86_QWORD * CHAR_BIT ||
	       zydis->mnemonic == ZYDIS_MNEMONIC_XLAT ||
	       (!zydis->raw.imm[0].size &&
		(zydis->mnemonic == ZYDIS_MNEMONIC_BT || zydis->mnemonic == ZYDIS_MNEMONIC_BTS ||
		 zydis->mnemonic == ZYDIS_MNEMONIC_BTR || zydis->mnemonic == ZYDIS_MNEMONIC_BTC));
}

static void add_memory(struct x86_decoding *decoding, const ZydisDecodedOperand *operand)
{
	struct insn *insn = decoding->insn;
	struct mem_operand *mem = &insn->mems[insn->nr_mems++];
	ZydisRegister base = operand->mem.base;

	*mem = (struct mem_operand){
		.displacement = operand->mem.disp.value,
		.size = MAX(operand->size / CHAR_BIT, 1),
		.index = describe_register(operand->mem.index).reg,
		.scale = MAX(operand->mem.scale, 1),
		.flags = memory_flags(&decoding->zydis, operand),
		.form = has_irregular_address(&decoding->zydis) ? ADDRESS_IRREGULAR : ADDRESS_PLAIN,
	};
	if (base == ZYDIS_REGISTER_RIP || base == ZYDIS_REGISTER_EIP) {
		mem->base = REG_PC;
		mem->displacement = (s64)(insn->address + insn->length + mem->displacement);
	} else {
		mem->base = describe_register(base).reg;
	}
	if (operand->mem.type == ZYDIS_MEMOP_TYPE_VSIB)
		mem->index = X86_UNTRACKED;
	if (mem->flags & MEM_PREFETCH)
		mem->size = 1;
	if (operand->mem.segment == ZYDIS_REGISTER_FS)
		mem->segment = SEGMENT_THREAD;
	else if (operand->mem.segment == ZYDIS_REGISTER_GS)
		mem->segment = SEGMENT_CPU;
}

/* lea has its address listed here too, until its lowering takes it away. */
static bool has_address(const ZydisDecodedInstruction *zydis, const ZydisDecodedOperand *operand)
{
	return operand->mem.type == ZYDIS_MEMOP_TYPE_MEM ||
	       operand->mem.type == ZYDIS_MEMOP_TYPE_VSIB || zydis->mnemonic == ZYDIS_MNEMONIC_LEA;
}

static struct x86_operand add_operand(struct x86_decoding *decoding,
				      const ZydisDecodedOperand *operand)
{
	struct x86_operand reduced = { .size = operand->size / CHAR_BIT, .reg = X86_UNTRACKED };
	struct insn *insn = decoding->insn;

	if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER) {
		struct register_info info = describe_register(operand->reg.value);

		reduced.kind = info.kind;
		reduced.reg = info.reg;
		if (info.reg < NR_REGS && (operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE))
			insn->written |= BIT(info.reg);
	} else if (operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE) {
		reduced.kind = X86_IMMEDIATE;
		reduced.value = operand->imm.value.s;
	} else if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY && insn->nr_mems < INSN_MAX_MEMS &&
		   has_address(&decoding->zydis, operand)) {
		reduced.kind = X86_MEMORY;
		add_memory(decoding, operand);
	}
	return reduced;
}

/* `cvtsi2sd` and `fild` work on a floating-point register, but what they read is an integer. */
static bool converts_integer(const struct x86_decoding *decoding,
			     const ZydisDecodedOperand *operand)
{
	ZydisInstructionCategory category = decoding->zydis.meta.category;

	return operand->type == ZYDIS_OPERAND_TYPE_MEMORY &&
	       (operand->element_type == ZYDIS_ELEMENT_TYPE_INT ||
		operand->element_type == ZYDIS_ELEMENT_TYPE_UINT) &&
	       (category == ZYDIS_CATEGORY_CONVERT || category == ZYDIS_CATEGORY_X87_ALU);
}

static void add_operands(struct x86_decoding *decoding, const ZydisDecodedOperand *operands,
			 u8 count)
{
	bool uses_vector = decoding->zydis.meta.category == ZYDIS_CATEGORY_X87_ALU;
	bool is_integer = false;

	for (u8 i = 0; i < count; i++) {
		struct x86_operand reduced = add_operand(decoding, &operands[i]);

		uses_vector |= reduced.kind == X86_VECTOR;
		is_integer |= converts_integer(decoding, &operands[i]);
		if (i == 1 && i < decoding->zydis.operand_count_visible && reduced.reg < NR_REGS)
			decoding->insn->second_operand = reduced.reg + 1;
		if (i < decoding->zydis.operand_count_visible &&
		    operands[i].encoding != ZYDIS_OPERAND_ENCODING_MASK)
			decoding->operands[decoding->nr_operands++] = reduced;
	}
	if (uses_vector && !is_integer && decoding->insn->nr_mems)
		decoding->insn->mems[0].flags |= MEM_FLOAT;
}

static bool is_nop(const ZydisDecodedInstruction *zydis)
{
	return zydis->mnemonic == ZYDIS_MNEMONIC_NOP || zydis->mnemonic == ZYDIS_MNEMONIC_ENDBR64 ||
	       zydis->mnemonic == ZYDIS_MNEMONIC_ENDBR32;
}

/*
 * A locked instruction that changes nothing is a cheaper fence than mfence. GCC and clang write
 * `lock or $0,(%rsp)`, and the kernel `lock add $0,-4(%rsp)`. The stack is used only because its
 * top is sure to be in the cache.
 */
static bool is_locked_no_op(const struct x86_decoding *decoding)
{
	const struct mem_operand *mem = &decoding->insn->mems[0];
	const struct x86_operand *value = &decoding->operands[1];

	if (!(decoding->zydis.attributes & ZYDIS_ATTRIB_HAS_LOCK) || mem->base != X86_RSP ||
	    mem->index != REG_NONE || mem->segment || value->kind != X86_IMMEDIATE)
		return false;
	switch (decoding->zydis.mnemonic) {
	case ZYDIS_MNEMONIC_ADD:
	case ZYDIS_MNEMONIC_SUB:
	case ZYDIS_MNEMONIC_OR:
	case ZYDIS_MNEMONIC_XOR:
		return !value->value;
	case ZYDIS_MNEMONIC_AND:
		return !truncate_to(~value->value, mem->size);
	default:
		return false;
	}
}

/* False if Zydis does not know the instruction. */
static bool decode_known(const u8 *bytes, size_t size, u64 address, struct insn *insn)
{
	ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
	struct x86_decoding decoding;
	ZydisDecoderContext context;
	ZydisDecoder decoder;
	x86_lowering *lower;
	u8 count;

	x86__init_decoder(&decoder);
	if (!ZYAN_SUCCESS(ZydisDecoderDecodeInstruction(&decoder, &context, bytes, size,
							&decoding.zydis)))
		return false;
	insn__begin(insn, address, decoding.zydis.length);
	if (is_nop(&decoding.zydis)) {
		insn->class = INSN_NOP;
		return true;
	}

	/* Each operand costs time, and a lowering knows the hidden ones of its instruction. */
	lower = x86__find_lowering(&decoding.zydis);
	count = lower ? decoding.zydis.operand_count_visible : decoding.zydis.operand_count;
	if (count && !ZYAN_SUCCESS(ZydisDecoderDecodeOperands(&decoder, &context, &decoding.zydis,
							      operands, count)))
		return false;

	decoding.insn = insn;
	decoding.nr_operands = 0;
	memset(decoding.operands, 0, sizeof(decoding.operands));
	add_operands(&decoding, operands, count);
	if (is_locked_no_op(&decoding)) {
		insn->flags |= INSN_FENCE;
		insn->nr_mems = 0;
	} else if (lower) {
		lower(&decoding);
	}
	return true;
}

void x86__decode_any(const u8 *bytes, size_t size, u64 address, struct insn *insn)
{
	if (!x86__may_be_apx(bytes, size) && decode_known(bytes, size, address, insn))
		return;
	if (x86__decode_newer(bytes, size, address, insn, decode_known))
		return;
	insn__begin(insn, address, 1);
	insn->class = INSN_INVALID;
}

void x86__decode(const struct arch *arch __maybe_unused, const u8 *bytes, size_t size, u64 address,
		 struct insn *insn)
{
	if (!x86__decode_common(bytes, size, address, insn))
		x86__decode_any(bytes, size, address, insn);
}
