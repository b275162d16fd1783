// SPDX-License-Identifier: GPL-2.0-only
/*
 * powerpc64: instruction text. Loads, stores and branches are always ours, with GNU objdump's
 * mnemonics: Capstone 4 lacks those of POWER9 and later, or takes them for other instructions.
 */
#include "arch/library-text.h"
#include "arch/powerpc/annotate/control.h"
#include "arch/powerpc/annotate/memory-forms.h"

#include "arch/template-text.h"

#include <inttypes.h>

/* clang-format off */
#define RT_RA_RB	" r<21.5>, r<16.5>, r<11.5>"
#define RA_RS		" r<16.5>, r<21.5>"
#define RA_RS_RB	RA_RS ", r<11.5>"
#define XT		"vs<0,21.5>"
#define CR_BIT		"<18.3||4*cr<18.3>+><16.2|lt|gt|eq|so>"

/* What compilers for POWER8 to POWER10 put in ordinary code, and Capstone 4 lacks. */
static const struct text_template templates[] = {
	{ 0xfc00fffe, 0x7c000066, "mfvsrd r<16.5>, " XT },
	{ 0xfc00fffe, 0x7c0000e6, "mfvsrwz r<16.5>, " XT },
	{ 0xfc00fffe, 0x7c000266, "mfvsrld r<16.5>, " XT },
	{ 0xfc00fffe, 0x7c000166, "mtvsrd " XT ", r<16.5>" },
	{ 0xfc00ffbe, 0x7c0001a6, "mtvsrw<6|a|z> " XT ", r<16.5>" },
	{ 0xfc00fffe, 0x7c000326, "mtvsrws " XT ", r<16.5>" },
	{ 0xfc0007fe, 0x7c000366, "mtvsrdd " XT ", <16.5|0|r<16.5>>, r<11.5>" },
	{ 0xfc0007fc, 0x7c0006f4, "extswsli<0||.>" RA_RS ", <1,11.5>" },
	{ 0xfc00ffbe, 0x7c000434, "cnttz<6|w|d><0||.>" RA_RS },
	{ 0xfc0003fb, 0x7c000212, "mod<10|u|s><2|d|w>" RT_RA_RB },
	{ 0xfc00003c, 0x10000030, "madd<0.2|hd|hdu|ld>" RT_RA_RB ", r<6.5>" },
	{ 0xfc0007ff, 0x7c0003f8, "cmpb" RA_RS_RB },
	{ 0xfc0007ff, 0x7c0001f8, "bpermd" RA_RS_RB },
	{ 0xfc00ffbf, 0x7c000136, "br<6|w|d>" RA_RS },
	{ 0xfc00ffff, 0x7c0001b6, "brh" RA_RS },
	{ 0xfc03ffff, 0x7c000100, "setb r<21.5>, cr<18.3>" },
	{ 0xfc00ff3f, 0x7c000300, "set<7||n>bc<6||r> r<21.5>, " CR_BIT },
	{ 0xfc00003e, 0x4c000004, "addpcis r<21.5>, <s6.10,16.5,0>" },
	{ 0xfc1807fe, 0xf00002d0, "xxspltib " XT ", <11.8>" },
	{ 0xfffff01f, 0x44000001, "scv <5.7>" },
};
/* clang-format on */

static void add_base(u32 word, struct textbuf *text)
{
	textbuf__printf(text, gpr(word, RA) ? "r%u" : "%u", gpr(word, RA));
}

static const char *register_prefix(enum data_register data)
{
	if (data < DATA_FPR)
		return "r";
	return data < DATA_VR ? "f" : data == DATA_VR ? "v" : "vs";
}

static void format_memory(struct ppc_code code, const struct memory_insn *found,
			  const struct insn *insn, struct textbuf *text)
{
	const struct memory_form *form = found->form;
	unsigned int reg = memory_form__register(form, code.word);

	textbuf__printf(text, "%s ", form->name);
	if (form->data > DATA_HINT)
		textbuf__printf(text, "%s%u, ", register_prefix(form->data),
				form->data == DATA_VR ? reg - VSR_OF_V0 : reg);
	if (is_pc_relative(code)) {
		textbuf__printf(text, "%" PRId64 " # 0x%" PRIx64, found->displacement,
				insn->mems[0].displacement);
	} else if (found->is_indexed) {
		bool rb_is_number = form->traits & FORM_NO_INDEX && form->data < DATA_FPR;

		add_base(code.word, text);
		textbuf__printf(text, rb_is_number ? ", %u" : ", r%u", gpr(code.word, RB));
	} else {
		textbuf__printf(text, "%" PRId64 "(", found->displacement);
		add_base(code.word, text);
		textbuf__add(text, ")");
	}
	if (form->data == DATA_HINT && reg)
		textbuf__printf(text, ", %u", reg);
	/* A load that reserves may hint that it takes a lock. */
	if (form->flags == (MEM_READ | MEM_ATOMIC) && bit_field(code.word, 0, 1))
		textbuf__add(text, ", 1");
}

static const char *prediction_hint(unsigned int options)
{
	unsigned int unused = options & (BO_KEEPS_COUNT | BO_IGNORES_CONDITION);
	bool has_hint = (unused == BO_KEEPS_COUNT && options & BO_IF_COUNT_IS_ZERO) ||
			(unused == BO_IGNORES_CONDITION && options & BO_IF_TRUE);

	return !has_hint ? "" : options & 1 ? "+" : "-";
}

static bool decrements(u32 word)
{
	return !(branch_options(word) & BO_KEEPS_COUNT);
}

static bool tests(u32 word)
{
	return !(branch_options(word) & BO_IGNORES_CONDITION);
}

static const char *condition_name(u32 word, bool if_true)
{
	static const char names[2][4][3] = { { "ge", "le", "ne", "ns" },
					     { "lt", "gt", "eq", "so" } };

	return names[if_true][condition_bit(word) % CR_FIELD_BITS];
}

/* What a mnemonic such as bdnzt or bge says of the options. */
static void add_condition(u32 word, struct textbuf *text)
{
	bool if_true = branch_options(word) & BO_IF_TRUE;

	if (decrements(word))
		textbuf__add(text, branch_options(word) & BO_IF_COUNT_IS_ZERO ? "dz" : "dnz");
	if (tests(word) && decrements(word))
		textbuf__add(text, if_true ? "t" : "f");
	else if (tests(word))
		textbuf__add(text, condition_name(word, if_true));
}

/* What the mnemonic leaves unsaid. False if that is nothing. */
static bool add_condition_operands(u32 word, bool is_bare, struct textbuf *text)
{
	unsigned int field = condition_bit(word) / CR_FIELD_BITS;

	if (is_bare || (tests(word) && decrements(word))) {
		textbuf__printf(text, is_bare ? " %u, " : " ", branch_options(word));
		if (field)
			textbuf__printf(text, "4*cr%u+", field);
		textbuf__add(text, condition_name(word, true));
		return true;
	}
	if (field)
		textbuf__printf(text, " cr%u", field);
	return field;
}

/* `through` is "lr", "ctr" or "tar", or "" for a direct branch. */
static void format_conditional(u32 word, const char *through, const struct insn *insn,
			       struct textbuf *text)
{
	bool is_direct = !*through, is_absolute = is_direct && branch_is_absolute(word);
	/* No simplified mnemonic fits. */
	bool is_bare = !tests(word) && (condition_bit(word) || (is_direct && !decrements(word)));
	bool has_operands;

	textbuf__add(text, is_bare ? "bc" : "b");
	if (!is_bare)
		add_condition(word, text);
	textbuf__printf(text, "%s%s%s%s", through, branch_links(word) ? "l" : "",
			is_absolute ? "a" : "", prediction_hint(branch_options(word)));
	has_operands = add_condition_operands(word, is_bare, text);
	if (is_direct)
		textbuf__printf(text, "%s0x%" PRIx64, has_operands ? ", " : " ",
				(is_absolute ? 0 : insn->address) +
					conditional_branch_offset(word));
}

static bool format_branch(u32 word, const struct insn *insn, struct textbuf *text)
{
	unsigned int xl_opcode = primary_opcode(word) == OPCODE_XL_FORM ? extended_opcode(word) : 0;

	if (primary_opcode(word) == OPCODE_B)
		textbuf__printf(text, "b%s%s 0x%" PRIx64, branch_links(word) ? "l" : "",
				branch_is_absolute(word) ? "a" : "", insn->target);
	else if (primary_opcode(word) == OPCODE_BC)
		format_conditional(word, "", insn, text);
	else if (xl_opcode == XO_BCLR)
		format_conditional(word, "lr", insn, text);
	else if (xl_opcode == XO_BCCTR)
		format_conditional(word, "ctr", insn, text);
	else if (xl_opcode == XO_BCTAR)
		format_conditional(word, "tar", insn, text);
	else
		return false;
	return true;
}

static void format_prefixed(struct ppc_code code, const struct insn *insn, struct textbuf *text)
{
	unsigned int dst = gpr(code.word, RT), src = gpr(code.word, RA);
	s64 imm = prefixed_immediate(code);

	if (insn->class == INSN_NOP)
		textbuf__add(text, "pnop");
	else if (!is_paddi(code))
		textbuf__printf(text, ".long 0x%x, 0x%x", code.prefix, code.word);
	else if (is_pc_relative(code))
		textbuf__printf(text, "pla r%u, %" PRId64 " # 0x%" PRIx64, dst, imm,
				insn->address + imm);
	else if (src)
		textbuf__printf(text, "paddi r%u, r%u, %" PRId64, dst, src, imm);
	else
		textbuf__printf(text, "pli r%u, %" PRId64, dst, imm);
}

void ppc__format(const struct arch *arch, const u8 *bytes, const struct insn *insn,
		 const struct insn_text_style *style, struct textbuf *text)
{
	struct memory_insn found;
	struct ppc_code code;

	if (!ppc__fetch(arch, bytes, insn->length, &code))
		textbuf__add(text, "(bad)");
	else if (ppc__find_memory_form(code, &found))
		format_memory(code, &found, insn, text);
	else if (code.prefix)
		format_prefixed(code, insn, text);
	else if (!format_branch(code.word, insn, text) &&
		 !template_text__append(templates, ARRAY_SIZE(templates), code.word, insn, text) &&
		 !library_text__append(arch, bytes, insn, style, text))
		textbuf__printf(text, ".long 0x%x", code.word);
}
