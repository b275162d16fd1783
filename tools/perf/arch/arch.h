/* SPDX-License-Identifier: GPL-2.0-only */
/* What the rest of the tool knows of an architecture: a decoder, a printer and an ABI table. */
#ifndef ARCH_ARCH_H
#define ARCH_ARCH_H

#include "arch/insn.h"
#include "lib/textbuf.h"

#define ABI_MAX_ARGUMENTS 16

/* A calling convention. The arrays list integer registers only, in order. */
struct abi {
	u64 caller_saved;
	u8 arguments[ABI_MAX_ARGUMENTS];
	u8 nr_arguments;
	u8 results[2];
	u8 goroutine;	    /* Go: the register that always points to runtime.g; else REG_NONE */
	u8 indirect_result; /* where a large result's address is passed; REG_NONE: first argument */
	bool floats_take_slots; /* a floating-point argument also uses up an integer register */
};

enum tls_layout {
	TLS_BELOW, /* the executable's block ends at the thread pointer */
	TLS_ABOVE, /* it starts `tls_offset` from it, rounded up to its alignment if positive */
};

struct insn_text_style {
	bool intel_syntax;
};

struct arch {
	const char *name; /* as in the path arch/NAME/annotate */
	bool big_endian;
	u8 nr_regs;
	u8 stack_pointer, frame_pointer;
	u8 link_register;   /* or REG_NONE */
	u8 thread_register; /* thread pointer in user code, paca in the kernel; or REG_NONE */
	u8 toc_register;    /* or REG_NONE */
	u8 repeat_count;    /* the register that counts a MEM_REPEAT access, or REG_NONE */
	u8 cfa_offset;	    /* canonical frame address - the stack pointer on entry */
	u8 tls_layout;
	s32 tls_offset;
	s32 canary_offset;	     /* from the thread pointer; 0 if the canary is a global */
	bool timer_skid_is_measured; /* timer samples are known to land one instruction late */
	const struct abi *abi, *go_abi;
	const char *const *register_names; /* nr_regs of them, spelled as in assembly */

	/* Our number for a DWARF register, or REG_NONE. */
	u8 (*dwarf_register)(u64 number);

	/*
	 * Decode the instruction at `address` from `size` (> 0) bytes. Always sets a length of 1 to
	 * `size`; what cannot be decoded is INSN_INVALID. Safe on any bytes and any thread.
	 */
	void (*decode)(const struct arch *arch, const u8 *bytes, size_t size, u64 address,
		       struct insn *insn);

	/* Append "mnemonic operands" for a decoded instruction, with targets as bare hex. */
	void (*format)(const struct arch *arch, const u8 *bytes, const struct insn *insn,
		       const struct insn_text_style *style, struct textbuf *text);
};

extern const struct arch arch_x86_64, arch_arm64, arch_ppc64le, arch_ppc64;

/* The architecture of a 64-bit ELF file with this e_machine, or NULL if it has no decoder. */
const struct arch *arch__for_elf(unsigned int machine, bool big_endian);

#endif
