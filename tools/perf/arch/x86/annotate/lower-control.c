// SPDX-License-Identifier: GPL-2.0-only
/* The x86-64 instructions whose operands are mostly hidden: branches, the stack and strings. */
#include "arch/x86/annotate/operands.h"

#define LEGACY_SYSCALL_VECTOR 0x80
#define ENTER_MAX_LEVEL 31

static u8 operand_size(const struct x86_decoding *decoding)
{
	return decoding->zydis.operand_width / CHAR_BIT;
}

static u8 add_pushed_slot(struct insn *insn, u8 size)
{
	return add_implicit_memory(insn, X86_RSP, -size, size, MEM_WRITE | MEM_STACK);
}

static u8 add_popped_slot(struct insn *insn, u8 base, u8 size)
{
	return add_implicit_memory(insn, base, 0, size, MEM_READ | MEM_STACK);
}

static void set_target(struct x86_decoding *decoding)
{
	const struct x86_operand *target = &decoding->operands[0];
	struct insn *insn = decoding->insn;

	if (target->kind == X86_IMMEDIATE) {
		insn->target = insn->address + insn->length + target->value;
		return;
	}
	insn->flags |= INSN_INDIRECT;
	insn->target_reg = emit_read(insn, target, REG_TMP0);
}

static void lower_jump(struct x86_decoding *decoding)
{
	decoding->insn->class = INSN_JUMP;
	set_target(decoding);
}

static void lower_conditional_jump(struct x86_decoding *decoding)
{
	decoding->insn->flags |= INSN_CONDITIONAL;
	if (decoding->zydis.mnemonic == ZYDIS_MNEMONIC_JZ)
		decoding->insn->flags |= INSN_IF_EQUAL;
	else if (decoding->zydis.mnemonic == ZYDIS_MNEMONIC_JNZ)
		decoding->insn->flags |= INSN_IF_UNEQUAL;
	lower_jump(decoding);
}

static void lower_loop(struct x86_decoding *decoding)
{
	emit_offset(decoding->insn, X86_RCX, X86_RCX, -1);
	lower_conditional_jump(decoding);
}

/* An aborted transaction resumes at the target, with the reason in %eax. */
static void lower_xbegin(struct x86_decoding *decoding)
{
	decoding->insn->written |= BIT(X86_RAX);
	lower_conditional_jump(decoding);
}

static void lower_call(struct x86_decoding *decoding)
{
	decoding->insn->class = INSN_CALL;
	set_target(decoding);
	add_pushed_slot(decoding->insn, X86_QWORD);
}

static void lower_return(struct x86_decoding *decoding)
{
	s64 arguments = decoding->nr_operands ? decoding->operands[0].value : 0;
	struct insn *insn = decoding->insn;

	insn->class = INSN_RETURN;
	add_popped_slot(insn, X86_RSP, X86_QWORD);
	emit_offset(insn, X86_RSP, X86_RSP, X86_QWORD + arguments);
}

static void lower_interrupt_return(struct x86_decoding *decoding)
{
	decoding->insn->class = INSN_RETURN;
	decoding->insn->written |= BIT(X86_RSP);
	add_popped_slot(decoding->insn, X86_RSP, operand_size(decoding));
}

static void lower_syscall_return(struct x86_decoding *decoding)
{
	decoding->insn->class = INSN_RETURN;
}

static void lower_syscall(struct x86_decoding *decoding)
{
	decoding->insn->class = INSN_SYSCALL;
	decoding->insn->written |= BIT(X86_RAX) | BIT(X86_RCX) | BIT(X86_R11);
}

static void lower_trap(struct x86_decoding *decoding)
{
	decoding->insn->class = INSN_TRAP;
	decoding->insn->nr_mems = 0; /* ud1 has an address that it never uses */
}

static void lower_interrupt(struct x86_decoding *decoding)
{
	if (truncate_to(decoding->operands[0].value, X86_BYTE) != LEGACY_SYSCALL_VECTOR) {
		lower_trap(decoding);
		return;
	}
	decoding->insn->class = INSN_SYSCALL;
	decoding->insn->written |= BIT(X86_RAX);
}

static void lower_push(struct x86_decoding *decoding)
{
	const struct x86_operand *source = &decoding->operands[0];
	struct insn *insn = decoding->insn;
	u8 size = operand_size(decoding);
	u8 value = REG_NONE;

	if (decoding->nr_operands && source->kind != X86_SYSTEM)
		value = emit_read(insn, source, REG_TMP0);
	emit_operand_store(insn, add_pushed_slot(insn, size), value);
	emit_offset(insn, X86_RSP, X86_RSP, -size);
}

static void lower_pop(struct x86_decoding *decoding)
{
	const struct x86_operand *destination = &decoding->operands[0];
	enum x86_operand_kind kind = decoding->nr_operands ? destination->kind : X86_ABSENT;
	struct insn *insn = decoding->insn;
	u8 size = operand_size(decoding);
	u8 slot = add_popped_slot(insn, X86_RSP, size);

	if (kind == X86_GENERAL) {
		emit_operand_load(insn, destination->reg, slot, false);
		if (destination->reg == X86_RSP)
			return;
	} else if (kind == X86_MEMORY) {
		/* The one address that the processor computes after it has moved %rsp. */
		if (insn->mems[0].base == X86_RSP)
			insn->mems[0].displacement += size;
		emit_operand_load(insn, REG_TMP0, slot, false);
		emit_operand_store(insn, 0, REG_TMP0);
	}
	emit_offset(insn, X86_RSP, X86_RSP, size);
}

static void lower_enter(struct x86_decoding *decoding)
{
	s64 locals = truncate_to(decoding->operands[0].value, X86_WORD);
	s64 outer_frames = decoding->operands[1].value & ENTER_MAX_LEVEL;
	struct insn *insn = decoding->insn;

	emit_operand_store(insn, add_pushed_slot(insn, X86_QWORD), X86_RBP);
	emit_offset(insn, X86_RBP, X86_RSP, -X86_QWORD);
	emit_offset(insn, X86_RSP, X86_RBP, -(outer_frames * X86_QWORD + locals));
}

static void lower_leave(struct x86_decoding *decoding)
{
	struct insn *insn = decoding->insn;

	emit_offset(insn, X86_RSP, X86_RBP, X86_QWORD);
	emit_operand_load(insn, X86_RBP, add_popped_slot(insn, X86_RBP, X86_QWORD), false);
}

/* The low bit of a string opcode chooses between a byte and the operand size. */
enum string_opcode {
	STRING_MOVE = 0xa4,
	STRING_COMPARE = 0xa6,
	STRING_STORE = 0xaa,
	STRING_LOAD = 0xac,
	STRING_SCAN = 0xae,
};

static void add_string_operands(struct x86_decoding *decoding, enum string_opcode opcode, u8 flags)
{
	ZydisInstructionAttributes attributes = decoding->zydis.attributes;
	u8 size = decoding->zydis.opcode & 1 ? operand_size(decoding) : X86_BYTE;
	bool writes = opcode == STRING_MOVE || opcode == STRING_STORE;
	struct insn *insn = decoding->insn;

	if (opcode != STRING_STORE && opcode != STRING_SCAN) {
		add_implicit_memory(insn, X86_RSI, 0, size, flags | MEM_READ);
		if (attributes & ZYDIS_ATTRIB_HAS_SEGMENT_FS)
			insn->mems[0].segment = SEGMENT_THREAD;
		else if (attributes & ZYDIS_ATTRIB_HAS_SEGMENT_GS)
			insn->mems[0].segment = SEGMENT_CPU;
	}
	if (opcode != STRING_LOAD)
		add_implicit_memory(insn, X86_RDI, 0, size,
				    flags | (writes ? MEM_WRITE : MEM_READ));
}

static void lower_single_string(struct insn *insn, enum string_opcode opcode)
{
	if (opcode == STRING_MOVE) {
		emit_operand_load(insn, REG_TMP0, 0, false);
		emit_operand_store(insn, 1, REG_TMP0);
	} else if (opcode == STRING_STORE) {
		emit_operand_store(insn, 0, X86_RAX);
	} else if (opcode == STRING_LOAD) {
		emit_operand_load(insn, X86_RAX, 0, false);
	}
	for (u8 i = 0; i < insn->nr_mems; i++)
		emit_offset(insn, insn->mems[i].base, insn->mems[i].base, insn->mems[i].size);
}

static void lower_repeated_string(struct insn *insn, enum string_opcode opcode)
{
	bool stops_early = opcode == STRING_COMPARE || opcode == STRING_SCAN;
	u8 count = stops_early ? X86_UNTRACKED : X86_RCX;

	for (u8 i = 0; i < insn->nr_mems; i++) {
		u8 pointer = insn->mems[i].base;

		insn__emit(insn, make_sum(pointer, pointer, count, insn->mems[i].size, 0));
	}
	if (!stops_early)
		emit_constant(insn, X86_RCX, 0);
	insn->written |= BIT(X86_RCX) | (opcode == STRING_LOAD ? BIT(X86_RAX) : 0);
}

/* The ABI keeps the direction flag clear, so the pointers go up. */
static void lower_string(struct x86_decoding *decoding)
{
	enum string_opcode opcode = decoding->zydis.opcode & ~1;
	bool repeats = decoding->zydis.attributes &
		       (ZYDIS_ATTRIB_HAS_REP | ZYDIS_ATTRIB_HAS_REPE | ZYDIS_ATTRIB_HAS_REPNE);

	add_string_operands(decoding, opcode, repeats ? MEM_REPEAT : 0);
	if (repeats)
		lower_repeated_string(decoding->insn, opcode);
	else
		lower_single_string(decoding->insn, opcode);
}

x86_lowering *x86__find_control_lowering(const ZydisDecodedInstruction *zydis)
{
	switch (zydis->mnemonic) {
	case ZYDIS_MNEMONIC_JMP:
		return lower_jump;
	case ZYDIS_MNEMONIC_LOOP:
	case ZYDIS_MNEMONIC_LOOPE:
	case ZYDIS_MNEMONIC_LOOPNE:
		return lower_loop;
	case ZYDIS_MNEMONIC_XBEGIN:
		return lower_xbegin;
	case ZYDIS_MNEMONIC_RET:
		return lower_return;
	case ZYDIS_MNEMONIC_IRET:
	case ZYDIS_MNEMONIC_IRETD:
	case ZYDIS_MNEMONIC_IRETQ:
		return lower_interrupt_return;
	case ZYDIS_MNEMONIC_SYSRET:
	case ZYDIS_MNEMONIC_SYSEXIT:
		return lower_syscall_return;
	case ZYDIS_MNEMONIC_SYSCALL:
	case ZYDIS_MNEMONIC_SYSENTER:
		return lower_syscall;
	case ZYDIS_MNEMONIC_INT:
		return lower_interrupt;
	case ZYDIS_MNEMONIC_INT1:
	case ZYDIS_MNEMONIC_INT3:
	case ZYDIS_MNEMONIC_UD0:
	case ZYDIS_MNEMONIC_UD1:
	case ZYDIS_MNEMONIC_UD2:
		return lower_trap;
	case ZYDIS_MNEMONIC_ENTER:
		return lower_enter;
	case ZYDIS_MNEMONIC_LEAVE:
		return lower_leave;
	default:
		break;
	}
	switch (zydis->meta.category) {
	case ZYDIS_CATEGORY_COND_BR:
		return zydis->operand_count_visible == 1 ? lower_conditional_jump : NULL; /* xend */
	case ZYDIS_CATEGORY_CALL:
		return zydis->mnemonic == ZYDIS_MNEMONIC_CALL ? lower_call : NULL;
	case ZYDIS_CATEGORY_PUSH:
		return lower_push;
	case ZYDIS_CATEGORY_POP:
		return lower_pop;
	case ZYDIS_CATEGORY_STRINGOP:
		return lower_string;
	default:
		return NULL;
	}
}
