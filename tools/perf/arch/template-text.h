/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Instruction text from templates, for the fixed-width instructions that Capstone lacks.
 *
 * A template is literal text, with fields of the instruction word in angle brackets:
 *
 *	<5.3>		the 3 bits from bit 5 up, in decimal; <5> is bit 5 alone
 *	<0.1,21.5>	two fields joined, the high part first
 *	<s12.9*16>	a signed field, multiplied
 *	<0.5+1>		the next register, wrapping round within the field
 *	<22.2|b|h|s>	the text that the value chooses; the last serves all larger values
 *	<5.5=31|no|yes>	the text that a comparison chooses
 *	<@>		the branch target
 *
 * Choices are templates too.
 */
#ifndef ARCH_TEMPLATE_TEXT_H
#define ARCH_TEMPLATE_TEXT_H

#include "arch/insn.h"
#include "lib/textbuf.h"

/* The text of the words for which (word & mask) == bits. */
struct text_template {
	u32 mask, bits;
	const char *text;
};

/* Append the first template that fits `word`. False if none does. */
bool template_text__append(const struct text_template *templates, size_t count, u32 word,
			   const struct insn *insn, struct textbuf *text);

#endif
