/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * One machine instruction, in terms that name no architecture.
 *
 * A decoder gives an instruction's class, the memory that it touches, the exact set of registers
 * that it writes, and a few neutral operations that explain those writes. They mean:
 *
 *  1. every memory operand's address is computed from the registers as they were before;
 *  2. the operations run in order, and may pass values through REG_TMP0 and REG_TMP1;
 *  3. a register in `written` that no operation assigned becomes unknown, and so does the memory
 *     of a MEM_WRITE operand that no OP_STORE filled.
 *
 * So `pop %rbx` is { mem[0] = 0(%rsp); rbx = LOAD 0; rsp = ADD rsp, 8 }, and `add 8(%rdi),%rax` is
 * { mem[0] = 8(%rdi); TMP0 = LOAD 0; rax = ADD rax, TMP0 }. A call leaves the stack pointer as it
 * found it, and its `written` omits the caller-saved registers: those come from `struct abi`.
 */
#ifndef ARCH_INSN_H
#define ARCH_INSN_H

#include "lib/base.h"

/*
 * General registers have their DWARF numbers, below 32. An architecture numbers the others that can
 * hold a pointer or a jump target (low halves of vector registers, ctr, lr) densely after its
 * general ones, up to NR_REGS. Flags and the rest are not tracked. A zero register is REG_NONE.
 */
enum {
	NR_REGS = 64,
	REG_TMP0 = NR_REGS,
	REG_TMP1,
	REG_PC, /* only as a memory operand's base: `displacement` is then the whole address */
	REG_NONE,
};

enum insn_class {
	INSN_PLAIN,
	INSN_NOP, /* padding and landing marks: nop, endbr64, bti */
	INSN_JUMP,
	INSN_CALL,
	INSN_RETURN,
	INSN_SYSCALL,
	INSN_TRAP, /* execution does not go on: ud2, int3, brk, trap */
	INSN_INVALID,
};

enum insn_flag {
	INSN_CONDITIONAL = 1 << 0, /* a jump, call, return or trap that may fall through */
	INSN_INDIRECT = 1 << 1,	   /* the target is in `target_reg`, which may be a temporary */
	INSN_FUSES = 1 << 2,	/* a comparison that the CPU retires as one with a following jump */
	INSN_IF_EQUAL = 1 << 3, /* a jump that is taken just when a comparison found equality */
	INSN_IF_UNEQUAL = 1 << 4, /* or just when it did not */
	INSN_FENCE = 1 << 5,	  /* a barrier, however it is spelled; it has no memory operand */
	/*
	 * Too new for the decoder. Its length and class are right, and `written` has every register
	 * that it may write. Its memory operand only tells which stack slot it may overwrite.
	 */
	INSN_UNSUPPORTED = 1 << 6,
};

enum mem_flag {
	MEM_READ = 1 << 0,
	MEM_WRITE = 1 << 1,
	MEM_ATOMIC = 1 << 2,   /* locked, exclusive or atomic read-modify-write */
	MEM_PREFETCH = 1 << 3, /* a hint or cache operation; `size` is 1 */
	MEM_PAIR = 1 << 4,     /* two registers, each `size` / 2 bytes */
	MEM_REPEAT = 1 << 5,   /* a rep string instruction; `size` is one element */
	MEM_FLOAT = 1 << 6,    /* to or from a floating-point or vector register, as it is */
	MEM_STACK = 1 << 7,    /* the implicit operand of push, pop, call, ret or leave */
};

enum mem_segment {
	SEGMENT_NONE,
	SEGMENT_THREAD, /* relative to the thread pointer: %fs */
	SEGMENT_CPU,	/* relative to this CPU's area: %gs */
};

/* How far base + index * scale + displacement is the address to the bit. */
enum address_form {
	ADDRESS_PLAIN,
	ADDRESS_UNSIGNED_INDEX, /* only the low 32 bits of the index count */
	ADDRESS_SIGNED_INDEX,
	ADDRESS_IRREGULAR, /* something else has a part in it, such as a bit's number in a register
			    */
};

/* `size` bytes at segment + base + index * scale + displacement. `lea` and `nop` have none. */
struct mem_operand {
	s64 displacement;
	u16 size;
	u8 base, index; /* or REG_NONE; a gather's vector of indexes is an unknown temporary */
	u8 scale;
	u8 segment;
	u8 flags;
	u8 form; /* enum address_form */
};

/*
 * REG_NONE as a source reads as 0, except in OP_STORE. A mask or a shift takes the value of src2,
 * if it has one, in place of imm. A shift by 64 or more is unknown.
 */
enum op_kind {
	OP_ADD, /* dst = src + src2 * scale + imm: also constants, copies, sub, lea, shl, mul by imm
		 */
	OP_ADDRESS,	/* dst = imm, an address computed from the PC */
	OP_MULTIPLY,	/* dst = src * src2 */
	OP_AND,		/* dst = src & imm; `test` and `tbz` assign to a temporary */
	OP_OR,		/* dst = src | imm */
	OP_SHIFT_RIGHT, /* dst = src >> imm */
	OP_EXTEND,	/* dst = the low `size` bytes of src; 32-bit arithmetic ends with this */
	OP_SELECT,	/* dst = src or src2 */
	OP_LOAD,	/* dst = `size` bytes at mem[operand] + imm */
	OP_STORE, /* `size` bytes at mem[operand] + imm = src; REG_NONE stores something unknown */
	OP_COMPARE,    /* src is compared with src2, or with imm if src2 is REG_NONE; no dst */
	OP_SPECIAL,    /* dst = the `enum special_value` imm */
	OP_SHIFT_LEFT, /* dst = src << imm, where no `scale` can say so */
};

enum special_value {
	SPECIAL_THREAD_POINTER, /* tpidr_el0, rdfsbase */
	SPECIAL_CPU_OFFSET,	/* tpidr_el1, tpidr_el2 */
	SPECIAL_CURRENT_TASK,	/* sp_el0 */
};

/* Sixteen bytes: a function's instructions are most of the memory that its analysis takes. */
struct op {
	s64 imm;
	s32 scale;
	u32 kind : 4;
	u32 dst : 7, src : 7, src2 : 7;
	u32 operand : 1; /* OP_LOAD, OP_STORE */
	u32 size : 4;	 /* OP_LOAD, OP_STORE, OP_EXTEND: at most 8; a wider load is of its first 8
			    bytes */
	u32 is_signed : 1; /* OP_LOAD, OP_EXTEND */
};

#define INSN_MAX_OPS 6
#define INSN_MAX_MEMS 2

struct insn {
	u64 address;
	u64 target;  /* of a direct jump or call */
	u64 written; /* bit n: register n */
	u8 length;
	u8 class;
	u8 flags;
	u8 target_reg;
	u8 condition; /* a jump tests a comparison only if the two have the same number here */
	u8 nr_mems, nr_ops;
	u8 second_operand; /* 1 + its register, even if no op says what is done with that; or 0 */
	/* The explicit operand comes first (`call *8(%rax)`); of a string copy, the source. */
	struct mem_operand mems[INSN_MAX_MEMS];
	struct op ops[INSN_MAX_OPS];
};

/* For decoders: append an operation, and note the register that it writes. */
static inline void insn__emit(struct insn *insn, struct op op)
{
	insn->ops[insn->nr_ops++] = op;
	if (op.kind != OP_STORE && op.kind != OP_COMPARE && op.dst < NR_REGS)
		insn->written |= BIT(op.dst);
}

#endif
