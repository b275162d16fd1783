/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What linkers and loaders do on one architecture, as its ELF supplement (psABI) and the kernel
 * define it: relocations, call stubs, boot images and code that is patched at boot.
 * Each architecture fills in
 * a `struct linking` in arch/NAME/linking.c, and util/object/ does the work. A zero member means
 * that the architecture has no such thing.
 */
#ifndef ARCH_LINKING_H
#define ARCH_LINKING_H

#include <elf.h>

#include "arch/insn.h"
#include "lib/cursor.h"

/* How a relocation's value is computed from the address of its symbol. */
enum relative_to {
	TO_ZERO,  /* the address itself */
	TO_PLACE, /* its distance from the bytes that are being relocated */
	TO_CALL,  /* the same, in a call or jump: so the symbol is a function */
	TO_PAGE,  /* the distance between their pages; see `page_mask` in struct arch */
	TO_TOC,	  /* its distance from the TOC pointer */
	IS_TOC,	  /* the TOC pointer, whatever the symbol */
};

/*
 * A relocation in a kernel module. `bias` is added to its value; then `width` bits of that, from
 * bit `from`, go to bit `to` of the `size` bytes that lie `offset` past the place. A type that
 * spreads its value over two fields has two rules in a row.
 */
struct relocation_rule {
	u16 type;
	u8 relative_to, offset, size, from, width, to;
	u16 bias;
};

/* What a dynamic relocation puts in its slot. */
enum slot_meaning {
	MEANS_ADDRESS,	      /* of the symbol, if any, plus the addend */
	MEANS_IFUNC,	      /* what the resolver at the addend returns */
	MEANS_TLS_OFFSET,     /* a thread-local's distance from the thread pointer */
	MEANS_TLS_MODULE,     /* the first word of __tls_get_addr()'s argument */
	MEANS_TLS_DESCRIPTOR, /* a function that finds a thread-local, and its argument */
	MEANS_UNKNOWN,
};

/* A section of code in which call stubs may lie. */
struct stub_section {
	struct cursor code;
	u64 address;
	u64 entry_size; /* sh_entsize, or 0 */
	u64 toc;	/* the object's TOC pointer, or 0 */
};

/* `size` bytes of code at `address` that jump through the GOT slot at `slot`. */
struct stub {
	u64 address, size, slot;
};

/* Stubs are looked for at every multiple of this. */
#define STUB_ALIGNMENT sizeof(u32)
/* No linker puts more instructions than this between loading the slot and jumping. */
#define MAX_STUB_TAIL 8

struct linking {
	const struct relocation_rule *rules; /* ended by one of type 0 */
	u16 dynamic_types[MEANS_UNKNOWN][4]; /* the relocation types of each meaning */
	u16 tls_bias; /* __tls_get_addr() adds this to the offset that it is given */
	u16 toc_bias; /* the TOC pointer is this far into .got or .toc */

	/*
	 * The stub that is recognised by the instruction at `at`, which need not be its first. Its
	 * size is 0 if there is none.
	 */
	struct stub (*read_stub)(const struct stub_section *section, u64 at);
	bool stubs_lie_among_functions; /* and not in sections named .plt */
	/* If `symbol` is a linker's own name for a stub, the callee's name in it; else NULL. */
	const char *(*stub_callee)(const char *symbol);

	/* Where functions' symbols point at descriptors, whose first word is the code's address. */
	const char *descriptor_section;
	/* How far into a function calls from its own object land, by its symbol's st_other. */
	u8 (*local_entry)(u8 st_other);

	/* The compressed kernel in a boot image of this architecture; empty if the file is none. */
	struct cursor (*boot_payload)(struct cursor file);
	/* A boot image that is no ELF file, but the kernel's memory from _text on. */
	struct {
		const char *magic;
		u16 magic_offset;
		/* For a kallsyms that lists only code: where _stext is, and what follows the
		 * constants. */
		u32 stext_offset;
		const char *after_constants;
	} raw_image;

	/* The sizes that the kernel's struct alt_instr has had. */
	u8 alternative_sizes[2];
	/* Calls through this table of the kernel become direct at boot... */
	const char *paravirt_table;
	/* ...or a plain instruction, for callees that match this FNM_EXTMATCH pattern. */
	const char *inlined_at_boot;
	/*
	 * If `callee` is a thunk that stands for one instruction, such as a retpoline, make `insn`,
	 * which goes there, that instruction and return true.
	 */
	bool (*undo_thunk)(const char *callee, struct insn *insn);
};

/* The 32 bits at `address`; 0, which no stub has, outside the section. */
static inline u32 stub_section__word(const struct stub_section *section, u64 address)
{
	struct cursor code = section->code;

	cursor__seek(&code, address - section->address);
	return cursor__u32(&code);
}

#endif
