// SPDX-License-Identifier: GPL-2.0-only
/* The text of an x86-64 instruction. */
#include "arch/x86/annotate/x86.h"

void x86__format(const struct arch *arch __maybe_unused, const u8 *bytes, const struct insn *insn,
		 const struct insn_text_style *style, struct textbuf *text)
{
	ZydisDisassembledInstruction out;

	if (ZYAN_SUCCESS((style->intel_syntax ? ZydisDisassembleIntel : ZydisDisassembleATT)(
		    ZYDIS_MACHINE_MODE_LONG_64, insn->address, bytes, insn->length, &out)))
		textbuf__add(text, out.text);
	else
		textbuf__add(text, "(bad)");
}
