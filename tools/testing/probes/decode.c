// SPDX-License-Identifier: GPL-2.0-only
/*
 * Usage: decode ELF_MACHINE little|big <INSTRUCTIONS
 *
 * For each line of "ADDRESS BYTES", both in hex, print what the decoder makes of it, with tabs
 * between: length, control flow, memory operands, registers written, text, operations.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "arch/arch.h"

#define MAX_BYTES 32

static const char *register_name(const struct arch *arch, u8 reg)
{
	if (reg < arch->nr_regs)
		return arch->register_names[reg];
	return reg == REG_NONE ? "-" : reg == REG_PC ? "pc" : "?";
}

static void print_flow(const struct insn *insn)
{
	static const char *const classes[] = { "plain",	 "nop",	    "jump", "call",
					       "return", "syscall", "trap", "invalid" };

	printf("\t%s%s", classes[insn->class], insn->flags & INSN_CONDITIONAL ? "?" : "");
	if (insn->flags & INSN_INDIRECT)
		printf(" *");
	else if (insn->class == INSN_JUMP || insn->class == INSN_CALL)
		printf(" %" PRIx64, insn->target);
}

static void print_memory(const struct arch *arch, const struct mem_operand *mem)
{
	static const char *const directions[] = { "none", "load", "store", "update" };
	static const char *const segments[] = { "", "fs:", "gs:" };

	printf("%s %u %s%s %s %u %" PRId64 ";",
	       mem->flags & MEM_PREFETCH ? "hint" : directions[mem->flags & (MEM_READ | MEM_WRITE)],
	       mem->size, segments[mem->segment], register_name(arch, mem->base),
	       register_name(arch, mem->index), mem->index < NR_REGS ? mem->scale : 1,
	       mem->displacement);
}

static void print_insn(const struct arch *arch, const u8 *bytes, const struct insn *insn)
{
	struct textbuf text __cleanup(textbuf__deinit) = { 0 };

	printf("%u", insn->length);
	print_flow(insn);
	printf("\t");
	for (u8 i = 0; i < insn->nr_mems; i++) {
		if (!(insn->mems[i].flags & MEM_STACK))
			print_memory(arch, &insn->mems[i]);
	}
	printf("\t");
	for_each_bit(reg, insn->written)
		printf("%s ", register_name(arch, reg));
	if (insn->nr_mems || insn->class != INSN_PLAIN)
		arch->format(arch, bytes, insn, &(struct insn_text_style){ 0 }, &text);
	printf("\t%s\t", textbuf__text(&text));
	for (const struct op *op = insn->ops; op < insn->ops + insn->nr_ops; op++)
		printf("%u %u %u %u %d %" PRId64 " %u %u;", op->kind, op->dst, op->src, op->src2,
		       op->scale, op->imm, op->size, op->is_signed);
	printf("\n");
}

static size_t parse_bytes(const char *hex, u8 *bytes)
{
	size_t size = 0;

	for (; size < MAX_BYTES && hex[0] && hex[1]; hex += 2)
		bytes[size++] = strtoul((char[]){ hex[0], hex[1], 0 }, NULL, 16);
	return size;
}

int main(int argc, char **argv)
{
	const struct arch *arch =
		argc == 3 ? arch__for_elf(strtoul(argv[1], NULL, 0), !strcmp(argv[2], "big")) :
			    NULL;
	char line[4 * MAX_BYTES];

	if (!arch) {
		fprintf(stderr, "usage: decode ELF_MACHINE little|big <INSTRUCTIONS\n");
		return EXIT_FAILURE;
	}
	while (fgets(line, sizeof(line), stdin)) {
		char *hex;
		u64 address = strtoull(line, &hex, 16);
		u8 bytes[MAX_BYTES];
		size_t size = parse_bytes(hex + strspn(hex, " "), bytes);
		struct insn insn;

		if (!size)
			return EXIT_FAILURE;
		arch->decode(arch, bytes, size, address, &insn);
		print_insn(arch, bytes, &insn);
	}
	return EXIT_SUCCESS;
}
