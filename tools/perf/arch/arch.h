/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * All that the rest of the tool knows of an architecture: one `struct arch`. No code outside arch/
 * asks which architecture it has, apart from the decoders of one vendor's trace format.
 *
 * To add one, make the folder arch/NAME/ and add its `struct arch` to `architectures`:
 *
 *	annotate/	a decoder into the neutral instructions of arch/insn.h, their text, and the
 *			`struct arch` itself, with its registers and calling conventions
 *	linking.c	relocations and call stubs: arch/linking.h
 */
#ifndef ARCH_ARCH_H
#define ARCH_ARCH_H

#include "arch/abi.h"
#include "arch/linking.h"
#include "lib/textbuf.h"

enum tls_layout {
	TLS_BELOW, /* the executable's block ends at the thread pointer */
	TLS_ABOVE, /* it starts `tls_offset` from it, rounded up to its alignment if positive */
};

struct insn_text_style {
	bool intel_syntax;
};

/* Unwinding follows the DWARF registers below this, which include every link register. */
#define UNWIND_REGISTERS 66

/* Registers as perf samples number them: the kernel's arch/NAME/include/uapi/asm/perf_regs.h. */
struct sampled_registers {
	/* From `first_named` on they have `names`. Any other is `prefix` and number - `skipped`. */
	const char *names[16], *prefix;
	u8 first_named, skipped;
	u8 pc;
	/* perf's number for each DWARF register. The first `nr_alike` have one number in both. */
	u8 nr_alike, of_dwarf[UNWIND_REGISTERS];
	u8 link;	       /* perf's number for the link register, if there is one */
	u8 nr_general;	       /* the registers that hold addresses, from DWARF's number 0 on */
	bool ignores_top_byte; /* of a data address, so that it may hold a tag */
	bool chain_has_link;   /* the kernel puts that register second in every call chain */
	u8 flags;	       /* perf's number for the condition flags, if there is a `may_jump` */
	/* Optional. False only if the direct jump at `bytes` is not taken under these flags. */
	bool (*may_jump)(const u8 *bytes, u64 flags);
	u64 signature_bits; /* of a return address on the stack, which are no part of the address */
};

/* What Capstone and libopcodes call the architecture; see arch/library-text.h. */
struct library_names {
	int capstone_arch, capstone_mode;
	const char *bfd_name, *opcodes_options;
	const char *opcodes_comment; /* what starts a comment in libopcodes' text */
};

/* A prefetch for reading, for the languages that have none of their own. */
struct prefetch_assembly {
	const char *rust;    /* a template for asm!, with the address as its operand */
	const char *go_name; /* GOARCH */
	const char *go;	     /* lines of Go's assembly, for the argument `address` */
};

struct arch {
	const char *uname; /* a pattern for what `uname -m` prints */
	u16 elf_machine;
	bool big_endian;
	u8 nr_regs;
	u8 stack_pointer, frame_pointer;
	u8 link_register;	 /* or REG_NONE */
	u8 thread_register;	 /* thread pointer in user code, paca in the kernel; or REG_NONE */
	u8 toc_register;	 /* or REG_NONE */
	u8 repeat_count;	 /* the register that counts a MEM_REPEAT access, or REG_NONE */
	u8 cfa_offset;		 /* canonical frame address - the stack pointer on entry */
	bool has_relative_words; /* code names other code by a 32-bit offset from the word's own end
				  */
	u8 tls_layout;
	s32 tls_offset;
	s32 canary_offset;	     /* from the thread pointer; 0 if the canary is a global */
	bool timer_skid_is_measured; /* timer samples are known to land one instruction late */
	bool watchpoints_are_late;   /* their samples name the instruction after the access */
	bool has_intel_syntax;
	bool spaces_operands;	  /* its tools print ", " between operands, not "," */
	u16 page_mask;		  /* the low bits that a PC-relative page address lacks, or 0 */
	u16 cache_line_size;	  /* for a recording that does not say; 0 for the usual 64 */
	u16 max_vector_alignment; /* 0 if a vector of any size is aligned to that size */
	/* If only some events give true data addresses: the bit that marks those in their code. */
	u32 marked_event_bit;
	/* The struct that `thread_register` points to in the kernel, and two of its members. */
	const char *cpu_area_type, *cpu_offset_member, *canary_member;
	const struct linking *linking;
	const struct sampled_registers *sampled;
	struct library_names libraries;
	const struct abi *abi, *go_abi;
	struct prefetch_assembly prefetch;
	const char *const *register_names; /* nr_regs of them, spelled as in assembly */

	/*
	 * Whether a symbol is an atomic operation that the compiler calls in place of an
	 * instruction; if so, which argument is its address and how many bytes it touches. NULL if
	 * there are none.
	 */
	bool (*is_atomic_routine)(const char *name, u8 *argument, u8 *size);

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
/* All of them, ended by NULL. */
extern const struct arch *const architectures[];

/* The architecture of a 64-bit ELF file with this e_machine, or NULL if it has no decoder. */
const struct arch *arch__for_elf(unsigned int machine, bool big_endian);
/* The one that `uname -m` calls `machine`, in either byte order. NULL if none, or for NULL. */
const struct arch *arch__for_uname(const char *machine);

/* These two serve any ELF file, with a decoder or not. */

/* Whether the `machine` of `uname -m` runs code of this e_machine. An unknown one may run any. */
bool arch__machine_runs(const char *machine, unsigned int elf_machine);
/* Where a function starts, from its symbol's value: 32-bit Arm keeps the Thumb bit there. */
u64 arch__function_start(unsigned int elf_machine, u64 value);

#endif
