// SPDX-License-Identifier: GPL-2.0-only
/* powerpc64: what a load or store does, given its row in memory-forms.c. */
#include "arch/powerpc/annotate/memory-forms.h"

#define NR_GPRS 32
#define LONGEST_STRING 32

static bool moves_vector(const struct memory_form *form)
{
	return form->data >= DATA_FPR;
}

static unsigned int access_size(const struct memory_form *form, u32 word)
{
	if (form->data == DATA_GPR_TO_31)
		return form->size * (NR_GPRS - gpr(word, RT));
	if (form->data == DATA_GPR_STRING && form->traits & FORM_NO_INDEX)
		return gpr(word, RB) ?: LONGEST_STRING;
	return form->size;
}

static unsigned int nr_data_registers(const struct memory_form *form, u32 word)
{
	switch (form->data) {
	case DATA_NONE:
	case DATA_HINT:
		return 0;
	case DATA_GPR_PAIR:
	case DATA_FPR_PAIR:
	case DATA_VSR_PAIR:
		return 2;
	case DATA_GPR_TO_31:
	case DATA_GPR_STRING:
		/* The length of lswx is in XER, so any register may be written. */
		if (form->data == DATA_GPR_STRING && !(form->traits & FORM_NO_INDEX))
			return NR_GPRS;
		return ROUND_UP(access_size(form, word), sizeof(u32)) / sizeof(u32);
	default:
		return 1;
	}
}

static void add_operand(struct ppc_code code, const struct memory_insn *found, struct insn *insn)
{
	const struct memory_form *form = found->form;
	struct mem_operand *mem = insn__add_memory(insn, ra_or_zero(code.word), found->displacement,
						   access_size(form, code.word), form->flags);

	if (moves_vector(form))
		mem->flags |= MEM_FLOAT;
	if (form->data == DATA_GPR_PAIR)
		mem->flags |= MEM_PAIR;
	if (is_pc_relative(code)) {
		mem->base = REG_PC;
		mem->displacement = insn->address + found->displacement;
	} else if (found->is_indexed && !(form->traits & FORM_NO_INDEX)) {
		if (mem->base == REG_NONE)
			mem->base = gpr(code.word, RB);
		else
			mem->index = gpr(code.word, RB);
	}
}

static void update_base(u32 word, const struct memory_insn *found, struct insn *insn)
{
	u8 base = gpr(word, RA);

	if (!(found->form->traits & FORM_UPDATE))
		return;
	if (found->is_indexed)
		emit_scaled_add(insn, base, base, gpr(word, RB), 1);
	else
		emit_immediate(insn, OP_ADD, base, base, found->displacement);
}

static void move_data(u32 word, const struct memory_form *form, bool big_endian, struct insn *insn)
{
	unsigned int first = memory_form__register(form, word);
	bool halves_swap = form->traits & FORM_NATIVE && !big_endian;
	/* stwat and stdat update memory, but give nothing back. */
	bool loads =
		form->flags & MEM_READ && !(form->flags & MEM_WRITE && form->traits & FORM_OPAQUE);

	for (unsigned int i = 0; i < nr_data_registers(form, word); i++) {
		u8 reg = moves_vector(form) ? ppc__vsr(first + i) : (first + i) % NR_GPRS;
		s64 offset = (s64)sizeof(u64) * (i ^ halves_swap);

		if (form->traits & FORM_OPAQUE)
			insn__clobber(insn, loads ? reg : REG_NONE);
		else if (loads)
			emit_load(insn, reg, offset, form->size, form->traits & FORM_SIGNED);
		else
			emit_store(insn, reg, offset, form->size);
	}
}

bool ppc__decode_memory(struct ppc_code code, bool big_endian, struct insn *insn)
{
	struct memory_insn found;

	if (!ppc__find_memory_form(code, &found))
		return false;
	add_operand(code, &found, insn);
	/* A load may overwrite RB, and a store may store the old RA. */
	if (found.form->flags & MEM_READ)
		update_base(code.word, &found, insn);
	move_data(code.word, found.form, big_endian, insn);
	if (!(found.form->flags & MEM_READ))
		update_base(code.word, &found, insn);
	return true;
}
