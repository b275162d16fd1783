// SPDX-License-Identifier: GPL-2.0-only
/*
 * Every decoder and printer, on any bytes at any address. The first byte chooses the architecture
 * and the next eight are the address. $FUZZ_ARCH keeps a run to one, named as by `uname -m`.
 */
#include <assert.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "arch/arch.h"
#include "lib/cursor.h"

static bool is_operand(const struct arch *arch, u8 reg)
{
	return reg < arch->nr_regs || reg == REG_TMP0 || reg == REG_TMP1 || reg == REG_NONE;
}

static void check_op(const struct arch *arch, const struct insn *insn, const struct op *op)
{
	assert(is_operand(arch, op->src) && is_operand(arch, op->src2));
	if (op->kind != OP_STORE && op->kind != OP_COMPARE) {
		assert(is_operand(arch, op->dst) && op->dst != REG_NONE);
		assert(op->dst >= NR_REGS || insn->written & BIT(op->dst));
	}
	if (op->kind == OP_LOAD || op->kind == OP_STORE) {
		assert(op->operand < insn->nr_mems && op->imm >= 0);
		assert(op->imm + op->size <= insn->mems[op->operand].size);
	}
	if (op->kind == OP_LOAD || op->kind == OP_STORE || op->kind == OP_EXTEND)
		assert(op->size && op->size <= sizeof(u64));
	if (op->kind == OP_SHIFT_RIGHT)
		assert(op->imm >= 0 && op->imm < 64);
}

/* What arch/insn.h promises the engine. */
static void check_insn(const struct arch *arch, const struct insn *insn, size_t available)
{
	assert(insn->length && insn->length <= available);
	assert(insn->nr_mems <= INSN_MAX_MEMS && insn->nr_ops <= INSN_MAX_OPS);
	assert(arch->nr_regs == NR_REGS || !(insn->written >> arch->nr_regs));
	assert(is_operand(arch, insn->target_reg));
	for (const struct mem_operand *mem = insn->mems; mem < insn->mems + insn->nr_mems; mem++) {
		assert(mem->base == REG_PC || is_operand(arch, mem->base));
		assert(is_operand(arch, mem->index) && mem->size && mem->scale);
	}
	for (u8 i = 0; i < insn->nr_ops; i++)
		check_op(arch, insn, &insn->ops[i]);
}

static void check_text(const struct arch *arch, const u8 *bytes, const struct insn *insn)
{
	struct textbuf text __cleanup(textbuf__deinit) = { 0 };
	struct insn_text_style style = { .intel_syntax = insn->address % 2 };

	arch->format(arch, bytes, insn, &style, &text);
	assert(text.len && strlen(text.items) == text.len);
}

static const struct arch *choose_arch(u8 number)
{
	size_t count = 1;

	while (architectures[count])
		count++;
	return architectures[number % count];
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	struct cursor input = cursor__over(data, size, false);
	const struct arch *arch = choose_arch(cursor__u8(&input));
	const char *wanted = getenv("FUZZ_ARCH");
	u64 address = cursor__u64(&input);
	struct insn insn;

	if (wanted && fnmatch(arch->uname, wanted, 0))
		return 0;
	for (; cursor__left(&input); address += insn.length) {
		arch->decode(arch, input.next, cursor__left(&input), address, &insn);
		check_insn(arch, &insn, cursor__left(&input));
		check_text(arch, input.next, &insn);
		cursor__take(&input, insn.length);
	}
	return 0;
}
