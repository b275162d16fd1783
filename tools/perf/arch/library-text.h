/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Instruction text from libraries: Capstone, whose spelling upstream perf shows, and then
 * libopcodes in a BUILD_NONDISTRO=1 build. It is for display, and never decides what an instruction
 * does.
 */
#ifndef ARCH_LIBRARY_TEXT_H
#define ARCH_LIBRARY_TEXT_H

#include "arch/arch.h"

/*
 * Append "mnemonic operands". False, with nothing appended, unless a library knows the instruction
 * and agrees on its length.
 */
bool library_text__append(const struct arch *arch, const u8 *bytes, const struct insn *insn,
			  const struct insn_text_style *style, struct textbuf *text);

#endif
