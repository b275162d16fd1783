// SPDX-License-Identifier: GPL-2.0-only
/*
 * powerpc64: instruction text, in the spelling of GNU objdump. Loads, stores and branches are
 * always ours: Capstone 4 lacks those of POWER9 and later, or takes them for other instructions.
 */
#include "arch/library-text.h"
#include "arch/powerpc/annotate/control.h"
#include "arch/powerpc/annotate/memory-forms.h"

#include <inttypes.h>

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
		textbuf__printf(text, "%s%u,", register_prefix(form->data),
				form->data == DATA_VR ? reg - VSR_OF_V0 : reg);
	if (is_pc_relative(code)) {
		textbuf__printf(text, "%" PRId64 " # 0x%" PRIx64, found->displacement,
				insn->mems[0].displacement);
	} else if (found->is_indexed) {
		bool rb_is_number = form->traits & FORM_NO_INDEX && form->data < DATA_FPR;

		add_base(code.word, text);
		textbuf__printf(text, rb_is_number ? ",%u" : ",r%u", gpr(code.word, RB));
	} else {
		textbuf__printf(text, "%" PRId64 "(", found->displacement);
		add_base(code.word, text);
		textbuf__add(text, ")");
	}
	if (form->data == DATA_HINT && reg)
		textbuf__printf(text, ",%u", reg);
	/* A load that reserves may hint that it takes a lock. */
	if (form->flags == (MEM_READ | MEM_ATOMIC) && bit_field(code.word, 0, 1))
		textbuf__add(text, ",1");
}

static const char *prediction_hint(unsigned int options)
{
	unsigned int unused = options & (BO_KEEPS_COUNT | BO_IGNORES_CONDITION);
	bool has_hint = (unused == BO_KEEPS_COUNT && options & BO_IF_COUNT_IS_ZERO) ||
			(unused == BO_IGNORES_CONDITION && options & BO_IF_TRUE);

	return !has_hint ? "" : options & 1 ? "+" : "-";
}

/* `through` is "lr", "ctr" or "tar", or "" for a direct branch. */
static void format_conditional(u32 word, const char *through, const struct insn *insn,
			       struct textbuf *text)
{
	static const char conditions[2][4][3] = { { "ge", "le", "ne", "ns" },
						  { "lt", "gt", "eq", "so" } };
	unsigned int options = branch_options(word), bit = bit_field(word, 16, 5);
	bool counts = !(options & BO_KEEPS_COUNT), tests = !(options & BO_IGNORES_CONDITION);
	bool if_true = options & BO_IF_TRUE, is_direct = !*through;
	bool is_bare = is_direct && !counts && !tests;
	const char *separator = " ";

	textbuf__add(text, is_bare ? "bc" : "b");
	if (counts)
		textbuf__add(text, options & BO_IF_COUNT_IS_ZERO ? "dz" : "dnz");
	if (tests)
		textbuf__add(text, !counts ? conditions[if_true][bit % 4] : if_true ? "t" : "f");
	textbuf__printf(text, "%s%s%s%s", through, branch_links(word) ? "l" : "",
			is_direct && branch_is_absolute(word) ? "a" : "", prediction_hint(options));
	if (is_bare || (tests && (counts || bit >= 4))) {
		if (is_bare)
			textbuf__printf(text, " %u,%u", options, bit);
		else
			textbuf__printf(text, counts ? " %u" : " cr%u", counts ? bit : bit / 4);
		separator = ",";
	}
	if (is_direct)
		textbuf__printf(text, "%s0x%" PRIx64, separator,
				(branch_is_absolute(word) ? 0 : insn->address) +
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

void ppc__format(const struct arch *arch, const u8 *bytes, const struct insn *insn,
		 const struct insn_text_style *style, struct textbuf *text)
{
	struct memory_insn found;
	struct ppc_code code;

	if (!ppc__fetch(arch, bytes, insn->length, &code))
		textbuf__add(text, "(bad)");
	else if (ppc__find_memory_form(code, &found))
		format_memory(code, &found, insn, text);
	else if (!code.prefix && format_branch(code.word, insn, text))
		return;
	else if (code.prefix || !library_text__append(arch, bytes, insn, style, text))
		textbuf__printf(text, ".long 0x%x", code.word);
}
