// SPDX-License-Identifier: GPL-2.0-only
/*
 * Names for the stubs through which code calls other objects. Linkers differ in how they order and
 * size them, so each stub is read to see which slot it jumps through.
 */
#include "util/object/internal.h"

static void add_stub(struct object *object, u64 address, u64 size, u64 slot_address)
{
	struct slot_value slot;

	if (object__read_slot(object, slot_address, &slot) && slot.name)
		vec__push(
			&object->symbols.lists[SYMBOL_STUB],
			(struct symbol){
				.address = address,
				.size = size,
				.name = arena__printf(&object->symbols.names, "%s@plt", slot.name),
			});
}

/* The 32-bit word at `address`, or 0, which is no instruction. */
static u32 word_at(const struct object *object, u64 address, bool big_endian)
{
	size_t available;
	const u8 *bytes = object__bytes(object, address, &available);
	struct cursor cursor = cursor__over(bytes, available, big_endian);

	return cursor__u32(&cursor);
}

#define X86_ENTRY_SIZE 16
#define X86_SHORT_ENTRY_SIZE 8
#define X86_JUMP_SIZE 6

/* Entries that are never bound lazily are just the jump and a nop; sh_entsize may not say so. */
static u64 x86_entry_size(const struct elf_section *section)
{
	static const u8 nop[] = { 0x66, 0x90 };
	bool is_short = section->header.sh_entsize == X86_SHORT_ENTRY_SIZE ||
			(section->header.sh_size >= X86_SHORT_ENTRY_SIZE &&
			 !memcmp(section->bytes + X86_JUMP_SIZE, nop, sizeof(nop)));

	return is_short ? X86_SHORT_ENTRY_SIZE : X86_ENTRY_SIZE;
}

/* Every entry has `jmp *slot(%rip)`, after an optional endbr64, bnd prefix or move of its index. */
static void scan_x86(struct object *object, const struct elf_section *section)
{
	static const u8 jump[] = { 0xff, 0x25 };
	u64 size = x86_entry_size(section);

	for (u64 at = 0; at + size <= section->header.sh_size; at += size) {
		const u8 *found =
			memmem(section->bytes + at, size - sizeof(s32), jump, sizeof(jump));
		u64 address;

		if (!found)
			continue;
		address = section->header.sh_addr + (found - section->bytes);
		add_stub(object, section->header.sh_addr + at, size,
			 address + X86_JUMP_SIZE +
				 (s32)word_at(object, address + sizeof(jump), false));
	}
}

#define INSN_SIZE sizeof(u32)
/* No stub has more instructions than this between loading its slot and jumping. */
#define MAX_STUB_TAIL 8

#define ARM64_BTI_C 0xd503245f
#define ARM64_ADRP_X16 0x90000010
#define ARM64_ADRP_MASK 0x9f00001f
#define ARM64_LDR_X17_X16 0xf9400211
#define ARM64_LDR_MASK 0xffc003ff
#define ARM64_BR_X17 0xd61f0220
#define ARM64_PAGE 4096

/* [bti c]; adrp x16, page; ldr x17, [x16, offset]; ...; br x17 */
static void scan_arm64(struct object *object, const struct elf_section *section)
{
	for (u64 offset = 0; offset < section->header.sh_size; offset += INSN_SIZE) {
		u64 at = section->header.sh_addr + offset, start = at, end = at + INSN_SIZE, slot;
		u32 adrp = word_at(object, at, false), ldr = word_at(object, end, false);
		s64 pages = sign_extend((adrp >> 5 & 0x7ffff) << 2 | (adrp >> 29 & 3), 21);

		if ((adrp & ARM64_ADRP_MASK) != ARM64_ADRP_X16 ||
		    (ldr & ARM64_LDR_MASK) != ARM64_LDR_X17_X16)
			continue;
		slot = (at / ARM64_PAGE + pages) * ARM64_PAGE + (ldr >> 10 & 0xfff) * sizeof(u64);
		if (word_at(object, at - INSN_SIZE, false) == ARM64_BTI_C)
			start -= INSN_SIZE;
		for (int i = 0; i < MAX_STUB_TAIL && word_at(object, end, false) != ARM64_BR_X17;
		     i++)
			end += INSN_SIZE;
		add_stub(object, start, end + INSN_SIZE - start, slot);
	}
}

/* These are compared with an instruction's upper half: its opcode and two registers. */
#define PPC_STD_R2_R1 0xf841
#define PPC_ADDIS_R11_R2 0x3d62
#define PPC_ADDIS_R12_R2 0x3d82
#define PPC_LD_R12_R2 0xe982
#define PPC_LD_R12_R11 0xe98b
#define PPC_LD_R12_R12 0xe98c
#define PPC_PLD_R12 0xe580

#define PPC_PCREL_PREFIX 0x04100000
#define PPC_PREFIX_OFFSET_MASK 0x3ffff
#define PPC_MTCTR_R12 0x7d8903a6
#define PPC_BCTR 0x4e800420
#define PPC_B 0x48000000
#define PPC_B_MASK 0xfc000003

static u32 ppc_word(const struct object *object, u64 address)
{
	return word_at(object, address, object->binary->big_endian);
}

/* Follow the load of r12 back from `*start`, where it is moved to ctr. Gives the slot, or 0. */
static u64 ppc_slot_before(const struct object *object, u64 *start)
{
	u32 load = ppc_word(object, *start - INSN_SIZE);
	u32 first = ppc_word(object, *start - 2 * INSN_SIZE);
	u64 slot = object->traits.toc + (s16)load;

	if (load >> 16 == PPC_LD_R12_R2) {
		*start -= INSN_SIZE;
		return slot;
	}
	*start -= 2 * INSN_SIZE;
	if ((load >> 16 == PPC_LD_R12_R12 && first >> 16 == PPC_ADDIS_R12_R2) ||
	    (load >> 16 == PPC_LD_R12_R11 && first >> 16 == PPC_ADDIS_R11_R2))
		return slot + (s32)(first << 16);
	if (load >> 16 == PPC_PLD_R12 && (first & ~PPC_PREFIX_OFFSET_MASK) == PPC_PCREL_PREFIX)
		return *start + sign_extend((u64)first << 16 | (u16)load, 34);
	return 0;
}

/* [std r2, N(r1)]; load r12 from the slot; mtctr r12; ...; bctr, or under ELFv1 a plain branch */
static void scan_powerpc(struct object *object, u64 from, u64 to)
{
	for (u64 at = ROUND_UP(from, INSN_SIZE); at >= from && at < to; at += INSN_SIZE) {
		u64 start = at, slot;

		if (ppc_word(object, at) != PPC_MTCTR_R12)
			continue;
		slot = ppc_slot_before(object, &start);
		if (ppc_word(object, start - INSN_SIZE) >> 16 == PPC_STD_R2_R1)
			start -= INSN_SIZE;
		for (u64 end = at; slot && end < at + MAX_STUB_TAIL * INSN_SIZE; end += INSN_SIZE) {
			u32 word = ppc_word(object, end);

			if (word == PPC_BCTR || (word & PPC_B_MASK) == PPC_B) {
				add_stub(object, start, end + INSN_SIZE - start, slot);
				break;
			}
		}
	}
}

/* powerpc's stubs lie among the functions, with no names if the file is stripped. */
static void scan_between_functions(struct object *object, const struct address_range *range)
{
	u64 from = range->address, end = range->address + range->size;

	vec__for_each(function, &object->symbols.lists[SYMBOL_FUNCTION]) {
		if (function->address < range->address || function->address >= end)
			continue;
		scan_powerpc(object, from, function->address);
		from = MAX(from, function->address + function->size);
	}
	scan_powerpc(object, from, end);
}

static bool is_plt(const struct elf_section *section)
{
	return section->bytes && section->header.sh_flags & SHF_EXECINSTR &&
	       (!strncmp(section->name, ".plt", strlen(".plt")) || !strcmp(section->name, ".iplt"));
}

void object__load_stubs(struct object *object)
{
	unsigned int machine = object->binary->header.e_machine;

	if (!object->slots.len)
		return;
	vec__for_each(section, &object->binary->sections) {
		if (machine == EM_X86_64 && is_plt(section))
			scan_x86(object, section);
		if (machine == EM_AARCH64 && is_plt(section))
			scan_arm64(object, section);
	}
	vec__for_each(range, &object->ranges)
		if (machine == EM_PPC64 && range->region == REGION_CODE && range->bytes)
			scan_between_functions(object, range);
	symbol_table__finish(&object->symbols, SYMBOL_STUB, NULL, NULL);
}
