// SPDX-License-Identifier: GPL-2.0-only
/*
 * The text of an x86-64 instruction. Zydis writes what the other libraries cannot, AVX-512 mostly.
 */
#include "arch/library-text.h"
#include "arch/x86/annotate/newer.h"

#define MAX_TEXT 256

const char *const x86__register_names[X86_NR_REGS] = {
	"%rax",	 "%rdx",  "%rcx",   "%rbx",   "%rsi",	"%rdi",	  "%rbp",   "%rsp",
	"%r8",	 "%r9",	  "%r10",   "%r11",   "%r12",	"%r13",	  "%r14",   "%r15",
	"%xmm0", "%xmm1", "%xmm2",  "%xmm3",  "%xmm4",	"%xmm5",  "%xmm6",  "%xmm7",
	"%xmm8", "%xmm9", "%xmm10", "%xmm11", "%xmm12", "%xmm13", "%xmm14", "%xmm15",
};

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

static void init_formatter(ZydisFormatter *formatter, bool intel_syntax)
{
	const void *plain_mnemonic = NULL;

	/* For AT&T, Zydis would add suffixes that no assembler knows, as in "vpbroadcastbb". */
	ZydisFormatterInit(formatter, ZYDIS_FORMATTER_STYLE_INTEL);
	if (!intel_syntax) {
		ZydisFormatterSetHook(formatter, ZYDIS_FORMATTER_FUNC_PRINT_MNEMONIC,
				      &plain_mnemonic);
		ZydisFormatterInit(formatter, ZYDIS_FORMATTER_STYLE_ATT);
		ZydisFormatterSetHook(formatter, ZYDIS_FORMATTER_FUNC_PRINT_MNEMONIC,
				      &plain_mnemonic);
	}
	for (size_t i = 0; i < ARRAY_SIZE(like_capstone); i++)
		ZydisFormatterSetProperty(formatter, like_capstone[i].property,
					  like_capstone[i].value);
	ZydisFormatterSetProperty(formatter, ZYDIS_FORMATTER_PROP_FORCE_SIZE, intel_syntax);
}

void x86__format(const struct arch *arch, const u8 *bytes, const struct insn *insn,
		 const struct insn_text_style *style, struct textbuf *text)
{
	ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
	ZydisDecodedInstruction zydis;
	ZydisFormatter formatter;
	ZydisDecoder decoder;
	char buffer[MAX_TEXT] = "";

	x86__init_decoder(&decoder);
	if (x86__may_be_apx(bytes, insn->length) ||
	    !ZYAN_SUCCESS(
		    ZydisDecoderDecodeFull(&decoder, bytes, insn->length, &zydis, operands))) {
		for (u8 i = 0; i < insn->length; i++)
			textbuf__printf(text, "%s0x%02x", i ? ", " : ".byte ", bytes[i]);
		return;
	}
	/* Where Capstone 4 knows an AVX-512 instruction, it may still name the wrong registers. */
	if (zydis.encoding != ZYDIS_INSTRUCTION_ENCODING_EVEX &&
	    library_text__append(arch, bytes, insn, style, text))
		return;
	init_formatter(&formatter, style->intel_syntax);
	ZydisFormatterFormatInstruction(&formatter, &zydis, operands, zydis.operand_count_visible,
					buffer, sizeof(buffer), insn->address, NULL);
	textbuf__add(text, buffer);
}
