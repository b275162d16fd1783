/* SPDX-License-Identifier: GPL-2.0-only */
/* An instruction's text in its parts, and its name, on any architecture. */
#ifndef ARCH_INSN_TEXT_H
#define ARCH_INSN_TEXT_H

#include "arch/arch.h"
#include "lib/strpool.h"

/* Interned strings; each may be empty. */
struct insn_text {
	const char *prefixes; /* "lock", "notrack" */
	const char *mnemonic;
	/* Without a direct branch's target, which is better shown as a label or a name. */
	const char *operands;
};

/* Whether it is a jump or call to `insn->target`. */
static inline bool insn__has_direct_target(const struct insn *insn)
{
	return (insn->class == INSN_JUMP || insn->class == INSN_CALL) &&
	       !(insn->flags & INSN_INDIRECT);
}

/* The text of an instruction that was decoded from `bytes`. `strings` owns it. */
struct insn_text insn__text(const struct insn *insn, const struct arch *arch, const u8 *bytes,
			    const struct insn_text_style *style, struct strpool *strings);

/*
 * The name by which instructions are grouped: the manufacturer's mnemonic, with no prefix and no
 * branch hint. AT&T's size suffixes are thus never there to be taken off: `lock addl` is "add",
 * `callq` is "call", `movsbl` is "movsx", and `jb`, `shl` and `movsb` are themselves.
 */
const char *insn__name(const struct insn *insn, const struct arch *arch, const u8 *bytes,
		       struct strpool *strings);

#endif
