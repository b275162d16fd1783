// SPDX-License-Identifier: GPL-2.0-only
/* arm64: instruction text. */
#include "arch/arm64/annotate/arm64.h"
#include "arch/library-text.h"
#include "lib/cursor.h"

void arm64__format(const struct arch *arch, const u8 *bytes, const struct insn *insn,
		   const struct insn_text_style *style, struct textbuf *text)
{
	struct cursor code = cursor__over(bytes, insn->length, false);
	u32 word = cursor__u32(&code);

	if (code.overrun)
		textbuf__add(text, "(bad)");
	else if (!library_text__append(arch, bytes, insn, style, text))
		textbuf__printf(text, ".inst 0x%08x", word);
}
