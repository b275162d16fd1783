// SPDX-License-Identifier: GPL-2.0-only
/* x86-64: relocations, the PLT, the boot image, and what the kernel patches. */
#include "arch/emit.h"
#include "arch/x86/annotate/x86.h"

#define ENTRY_SIZE 16
#define SHORT_ENTRY_SIZE 8
#define JUMP_SIZE 6
#define TWO_BYTE_NOP 0x9066
#define INDIRECT_THUNK "__x86_indirect_thunk_"

static const struct relocation_rule rules[] = {
	/* type, relative_to, offset, size, from, width, to, bias */
	{ R_X86_64_32, TO_ZERO, 0, 4, 0, 32, 0, 0 },
	{ R_X86_64_32S, TO_ZERO, 0, 4, 0, 32, 0, 0 },
	{ R_X86_64_64, TO_ZERO, 0, 8, 0, 64, 0, 0 },
	{ R_X86_64_PC32, TO_PLACE, 0, 4, 0, 32, 0, 0 },
	{ R_X86_64_PC64, TO_PLACE, 0, 8, 0, 64, 0, 0 },
	{ R_X86_64_PLT32, TO_CALL, 0, 4, 0, 32, 0, 0 },
	{ 0 },
};

/* Every entry has `jmp *slot(%rip)`, after an optional endbr64, bnd prefix or move of its index. */
static struct stub read_stub(const struct stub_section *section, u64 at)
{
	/* An entry that is never bound lazily is the jump and a nop; sh_entsize may not say so. */
	bool is_short =
		section->entry_size == SHORT_ENTRY_SIZE ||
		stub_section__word(section, section->address + sizeof(u32)) >> 16 == TWO_BYTE_NOP;
	u64 size = is_short ? SHORT_ENTRY_SIZE : ENTRY_SIZE, offset = at - section->address;
	const u8 *entry = section->code.start + offset, *jump;
	u64 next;

	if (offset % size || offset + size > cursor__left(&section->code))
		return (struct stub){ 0 };
	jump = memmem(entry, size - sizeof(s32), "\xff\x25", JUMP_SIZE - sizeof(s32));
	if (!jump)
		return (struct stub){ 0 };
	next = at + (jump - entry) + JUMP_SIZE;
	return (struct stub){ at, size,
			      next + (s32)stub_section__word(section, next - sizeof(s32)) };
}

/* `call __x86_indirect_thunk_rax` is `call *%rax`, and `jmp __x86_return_thunk` is `ret`. */
static bool undo_thunk(const char *callee, struct insn *insn)
{
	if (!strcmp(callee, "__x86_return_thunk")) {
		insn->class = INSN_RETURN;
		return true;
	}
	if (strncmp(callee, INDIRECT_THUNK, strlen(INDIRECT_THUNK)) != 0)
		return false;
	callee += strlen(INDIRECT_THUNK);
	/* The table of all thunks shares its address with the first. */
	if (!strcmp(callee, "array"))
		callee = "rax";
	for (int reg = 0; reg < X86_NR_REGS; reg++)
		if (!strcmp(x86__register_names[reg] + strlen("%"), callee))
			insn__branch_indirect(insn, insn->class, reg);
	return true;
}

/* A bzImage, by the kernel's "x86 Boot Protocol", version 2.08 on. */
static struct cursor boot_payload(struct cursor file)
{
	enum {
		SECTOR = 512,
		SETUP_SECTS = 0x1f1,
		HEADER = 0x202,
		PAYLOAD_OFFSET = 0x248
	};
	u64 start, size;

	cursor__seek(&file, SETUP_SECTS);
	start = ((cursor__u8(&file) ?: 4) + 1ULL) * SECTOR;
	cursor__seek(&file, PAYLOAD_OFFSET);
	start += cursor__u32(&file);
	size = cursor__u32(&file);
	if (file.overrun || memcmp(file.start + HEADER, "HdrS", strlen("HdrS")) != 0)
		size = 0;
	cursor__seek(&file, start);
	return cursor__slice(&file, MIN(size, cursor__left(&file)));
}

const struct linking x86__linking = {
	.rules = rules,
	.dynamic_types[MEANS_ADDRESS] = { R_X86_64_RELATIVE, R_X86_64_64, R_X86_64_GLOB_DAT,
					  R_X86_64_JUMP_SLOT },
	.dynamic_types[MEANS_IFUNC] = { R_X86_64_IRELATIVE },
	.dynamic_types[MEANS_TLS_OFFSET] = { R_X86_64_TPOFF64 },
	.dynamic_types[MEANS_TLS_MODULE] = { R_X86_64_DTPMOD64 },
	.dynamic_types[MEANS_TLS_DESCRIPTOR] = { R_X86_64_TLSDESC },
	.read_stub = read_stub,
	.boot_payload = boot_payload,
	.alternative_sizes = { 12, 14 }, /* it grew in Linux 6.3 */
	.paravirt_table = "pv_ops",
	.inlined_at_boot = "*native_@(irq_enable|irq_disable|save_fl)", /* sti, cli, pushf */
	.undo_thunk = undo_thunk,
};
