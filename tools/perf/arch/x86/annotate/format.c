// SPDX-License-Identifier: GPL-2.0-only
/* The text of an x86-64 instruction. Zydis writes what the other libraries cannot, AVX-512 mostly.
 */
#include "arch/library-text.h"
#include "arch/x86/annotate/x86.h"

#define MAX_TEXT 256

static const struct {
	ZydisFormatterProperty property;
	ZyanUPointer value;
} like_capstone[] = {
	{ ZYDIS_FORMATTER_PROP_HEX_UPPERCASE, ZYAN_FALSE },
	{ ZYDIS_FORMATTER_PROP_FORCE_RELATIVE_RIPREL, ZYAN_TRUE },
	{ ZYDIS_FORMATTER_PROP_ADDR_PADDING_ABSOLUTE, ZYDIS_PADDING_DISABLED },
	{ ZYDIS_FORMATTER_PROP_ADDR_PADDING_RELATIVE, ZYDIS_PADDING_DISABLED },
	{ ZYDIS_FORMATTER_PROP_DISP_PADDING, ZYDIS_PADDING_DISABLED },
	{ ZYDIS_FORMATTER_PROP_IMM_PADDING, ZYDIS_PADDING_DISABLED },
};

static bool append_zydis_text(const u8 *bytes, const struct insn *insn, bool intel_syntax,
			      struct textbuf *text)
{
	ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
	ZydisDecodedInstruction zydis;
	ZydisFormatter formatter;
	ZydisDecoder decoder;
	char buffer[MAX_TEXT];

	x86__init_decoder(&decoder);
	if (!ZYAN_SUCCESS(ZydisDecoderDecodeFull(&decoder, bytes, insn->length, &zydis, operands)))
		return false;
	ZydisFormatterInit(&formatter,
			   intel_syntax ? ZYDIS_FORMATTER_STYLE_INTEL : ZYDIS_FORMATTER_STYLE_ATT);
	for (size_t i = 0; i < ARRAY_SIZE(like_capstone); i++)
		ZydisFormatterSetProperty(&formatter, like_capstone[i].property,
					  like_capstone[i].value);
	ZydisFormatterSetProperty(&formatter, ZYDIS_FORMATTER_PROP_FORCE_SIZE, intel_syntax);
	if (!ZYAN_SUCCESS(ZydisFormatterFormatInstruction(&formatter, &zydis, operands,
							  zydis.operand_count_visible, buffer,
							  sizeof(buffer), insn->address, NULL)))
		return false;
	textbuf__add(text, buffer);
	return true;
}

void x86__format(const struct arch *arch, const u8 *bytes, const struct insn *insn,
		 const struct insn_text_style *style, struct textbuf *text)
{
	if (insn->class == INSN_INVALID ||
	    !(library_text__append(arch, bytes, insn, style, text) ||
	      append_zydis_text(bytes, insn, style->intel_syntax, text)))
		textbuf__printf(text, ".byte %#04x", bytes[0]);
}
