/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Instructions that are newer than Zydis: those of APX, with its REX2 and extended EVEX prefixes,
 * and any other with a VEX or EVEX prefix. Their formats are regular, so their length and the
 * registers that they may write can be told without knowing what they do. That keeps the
 * instructions after them in step, and stale types out of their registers.
 */
#ifndef ARCH_X86_ANNOTATE_NEWER_H
#define ARCH_X86_ANNOTATE_NEWER_H

#include "arch/x86/annotate/x86.h"

/*
 * Whether the bytes start with a prefix that only APX gives a meaning. They must not go to Zydis:
 * a version that knows APX would name registers that we do not track.
 */
bool x86__may_be_apx(const u8 *bytes, size_t size);

/* Decodes an instruction that Zydis knows, or returns false. */
typedef bool x86_decoder(const u8 *bytes, size_t size, u64 address, struct insn *insn);

/*
 * Decode such an instruction, as INSN_UNSUPPORTED unless it only respells one that `known` decodes.
 * False if the bytes are no such instruction; `*insn` is then undefined.
 */
bool x86__decode_newer(const u8 *bytes, size_t size, u64 address, struct insn *insn,
		       x86_decoder *known);

#endif
