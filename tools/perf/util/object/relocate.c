// SPDX-License-Identifier: GPL-2.0-only
/*
 * The relocations that the kernel's module loader knows, for our three architectures. Each is a way
 * to compute a value, and a field of bits to put part of that value in.
 */
#include "util/object/internal.h"

#ifndef R_PPC64_REL24_NOTOC
#define R_PPC64_REL24_NOTOC 116
#define R_PPC64_PCREL34 132
#endif

#define ARM64_PAGE_MASK (~(u64)0xfff)
/* powerpc adds a signed low half to the high one, which must make up for it. */
#define PPC_HIGH_ADJUSTMENT 0x8000

enum relative_to {
	TO_ZERO,
	TO_PLACE,
	TO_PAGE,
	TO_TOC,
	IS_TOC
};

enum field_form {
	FIELD_PLAIN,
	FIELD_CALL,
	FIELD_HIGH_ADJUSTED,
	FIELD_ARM64_ADR,    /* two low bits at 29, the rest at 5 */
	FIELD_PPC_PREFIXED, /* 18 high bits in one word, 16 low bits in the next */
};

/* `width` bits of the value, from bit `from`, go to bit `to` of the `size` bytes at the place. */
struct relocation_rule {
	u16 machine, type;
	u8 relative_to, size, from, width, to, form;
};

static const struct relocation_rule rules[] = {
	{ EM_X86_64, R_X86_64_32, TO_ZERO, 4, 0, 32, 0, FIELD_PLAIN },
	{ EM_X86_64, R_X86_64_32S, TO_ZERO, 4, 0, 32, 0, FIELD_PLAIN },
	{ EM_X86_64, R_X86_64_64, TO_ZERO, 8, 0, 64, 0, FIELD_PLAIN },
	{ EM_X86_64, R_X86_64_PC32, TO_PLACE, 4, 0, 32, 0, FIELD_PLAIN },
	{ EM_X86_64, R_X86_64_PC64, TO_PLACE, 8, 0, 64, 0, FIELD_PLAIN },
	{ EM_X86_64, R_X86_64_PLT32, TO_PLACE, 4, 0, 32, 0, FIELD_CALL },

	{ EM_AARCH64, R_AARCH64_ABS32, TO_ZERO, 4, 0, 32, 0, FIELD_PLAIN },
	{ EM_AARCH64, R_AARCH64_ABS64, TO_ZERO, 8, 0, 64, 0, FIELD_PLAIN },
	{ EM_AARCH64, R_AARCH64_PREL32, TO_PLACE, 4, 0, 32, 0, FIELD_PLAIN },
	{ EM_AARCH64, R_AARCH64_PREL64, TO_PLACE, 8, 0, 64, 0, FIELD_PLAIN },
	{ EM_AARCH64, R_AARCH64_CALL26, TO_PLACE, 4, 2, 26, 0, FIELD_CALL },
	{ EM_AARCH64, R_AARCH64_JUMP26, TO_PLACE, 4, 2, 26, 0, FIELD_CALL },
	{ EM_AARCH64, R_AARCH64_CONDBR19, TO_PLACE, 4, 2, 19, 5, FIELD_CALL },
	{ EM_AARCH64, R_AARCH64_TSTBR14, TO_PLACE, 4, 2, 14, 5, FIELD_CALL },
	{ EM_AARCH64, R_AARCH64_LD_PREL_LO19, TO_PLACE, 4, 2, 19, 5, FIELD_PLAIN },
	{ EM_AARCH64, R_AARCH64_ADR_PREL_LO21, TO_PLACE, 4, 0, 21, 0, FIELD_ARM64_ADR },
	{ EM_AARCH64, R_AARCH64_ADR_PREL_PG_HI21, TO_PAGE, 4, 12, 21, 0, FIELD_ARM64_ADR },
	{ EM_AARCH64, R_AARCH64_ADR_PREL_PG_HI21_NC, TO_PAGE, 4, 12, 21, 0, FIELD_ARM64_ADR },
	{ EM_AARCH64, R_AARCH64_ADD_ABS_LO12_NC, TO_ZERO, 4, 0, 12, 10, FIELD_PLAIN },
	{ EM_AARCH64, R_AARCH64_LDST8_ABS_LO12_NC, TO_ZERO, 4, 0, 12, 10, FIELD_PLAIN },
	{ EM_AARCH64, R_AARCH64_LDST16_ABS_LO12_NC, TO_ZERO, 4, 1, 11, 10, FIELD_PLAIN },
	{ EM_AARCH64, R_AARCH64_LDST32_ABS_LO12_NC, TO_ZERO, 4, 2, 10, 10, FIELD_PLAIN },
	{ EM_AARCH64, R_AARCH64_LDST64_ABS_LO12_NC, TO_ZERO, 4, 3, 9, 10, FIELD_PLAIN },
	{ EM_AARCH64, R_AARCH64_LDST128_ABS_LO12_NC, TO_ZERO, 4, 4, 8, 10, FIELD_PLAIN },
	{ EM_AARCH64, R_AARCH64_MOVW_UABS_G0_NC, TO_ZERO, 4, 0, 16, 5, FIELD_PLAIN },
	{ EM_AARCH64, R_AARCH64_MOVW_UABS_G1_NC, TO_ZERO, 4, 16, 16, 5, FIELD_PLAIN },
	{ EM_AARCH64, R_AARCH64_MOVW_UABS_G2_NC, TO_ZERO, 4, 32, 16, 5, FIELD_PLAIN },
	{ EM_AARCH64, R_AARCH64_MOVW_UABS_G3, TO_ZERO, 4, 48, 16, 5, FIELD_PLAIN },

	{ EM_PPC64, R_PPC64_ADDR32, TO_ZERO, 4, 0, 32, 0, FIELD_PLAIN },
	{ EM_PPC64, R_PPC64_ADDR64, TO_ZERO, 8, 0, 64, 0, FIELD_PLAIN },
	{ EM_PPC64, R_PPC64_REL32, TO_PLACE, 4, 0, 32, 0, FIELD_PLAIN },
	{ EM_PPC64, R_PPC64_REL64, TO_PLACE, 8, 0, 64, 0, FIELD_PLAIN },
	{ EM_PPC64, R_PPC64_REL24, TO_PLACE, 4, 2, 24, 2, FIELD_CALL },
	{ EM_PPC64, R_PPC64_REL24_NOTOC, TO_PLACE, 4, 2, 24, 2, FIELD_CALL },
	{ EM_PPC64, R_PPC64_REL14, TO_PLACE, 4, 2, 14, 2, FIELD_CALL },
	{ EM_PPC64, R_PPC64_REL16_LO, TO_PLACE, 2, 0, 16, 0, FIELD_PLAIN },
	{ EM_PPC64, R_PPC64_REL16_HA, TO_PLACE, 2, 16, 16, 0, FIELD_HIGH_ADJUSTED },
	{ EM_PPC64, R_PPC64_TOC, IS_TOC, 8, 0, 64, 0, FIELD_PLAIN },
	{ EM_PPC64, R_PPC64_TOC16, TO_TOC, 2, 0, 16, 0, FIELD_PLAIN },
	{ EM_PPC64, R_PPC64_TOC16_LO, TO_TOC, 2, 0, 16, 0, FIELD_PLAIN },
	{ EM_PPC64, R_PPC64_TOC16_DS, TO_TOC, 2, 2, 14, 2, FIELD_PLAIN },
	{ EM_PPC64, R_PPC64_TOC16_LO_DS, TO_TOC, 2, 2, 14, 2, FIELD_PLAIN },
	{ EM_PPC64, R_PPC64_TOC16_HA, TO_TOC, 2, 16, 16, 0, FIELD_HIGH_ADJUSTED },
	{ EM_PPC64, R_PPC64_PCREL34, TO_PLACE, 8, 0, 34, 0, FIELD_PPC_PREFIXED },
};

static const struct relocation_rule *rule_of(unsigned int machine, u32 type)
{
	for (size_t i = 0; i < ARRAY_SIZE(rules); i++)
		if (rules[i].machine == machine && rules[i].type == type)
			return &rules[i];
	return NULL;
}

bool relocation__is_call(unsigned int machine, u32 type)
{
	const struct relocation_rule *rule = rule_of(machine, type);

	return rule && rule->form == FIELD_CALL;
}

static void put_bits(const struct elf_file *file, u8 *place, size_t size, u64 value,
		     unsigned int width, unsigned int to)
{
	struct cursor old = cursor__over(place, size, file->big_endian);
	u64 mask = UINT64_MAX >> (64 - width) << to;

	elf_file__put(file, place, (cursor__uint(&old, size) & ~mask) | (value << to & mask), size);
}

static void put_field(const struct elf_file *file, const struct relocation_rule *rule, u8 *place,
		      u64 value)
{
	if (rule->form == FIELD_HIGH_ADJUSTED)
		value += PPC_HIGH_ADJUSTMENT;
	value >>= rule->from;
	if (rule->form == FIELD_ARM64_ADR) {
		put_bits(file, place, sizeof(u32), value, 2, 29);
		put_bits(file, place, sizeof(u32), value >> 2, 19, 5);
	} else if (rule->form == FIELD_PPC_PREFIXED) {
		put_bits(file, place, sizeof(u32), value >> 16, 18, 0);
		put_bits(file, place + sizeof(u32), sizeof(u32), value, 16, 0);
	} else {
		put_bits(file, place, rule->size, value, rule->width, rule->to);
	}
}

struct relocator {
	const struct object *object;
	const struct elf_file *file;
	struct u64map imports; /* hash of the name -> address */
};

static u64 address_of_symbol(const struct relocator *relocator, const struct elf_symbol *symbol,
			     const struct relocation_rule *rule)
{
	u64 address = symbol->address;

	if (symbol->entry.st_shndx == SHN_UNDEF) {
		if (!strcmp(symbol->name, ".TOC."))
			return relocator->object->traits.toc;
		return u64map__get(&relocator->imports, hash__add_string(0, symbol->name));
	}
	if (rule->machine != EM_PPC64 || rule->form != FIELD_CALL)
		return address;
	if (symbol->section && !strcmp(symbol->section->name, ".opd"))
		object__descriptor_code(relocator->object, symbol->address, &address);
	return address + PPC64_LOCAL_ENTRY_OFFSET(symbol->entry.st_other);
}

static u64 relative_value(const struct relocator *relocator, const struct relocation_rule *rule,
			  u64 address, u64 place)
{
	switch (rule->relative_to) {
	case TO_PLACE:
		return address - place;
	case TO_PAGE:
		return (address & ARM64_PAGE_MASK) - (place & ARM64_PAGE_MASK);
	case TO_TOC:
		return address - relocator->object->traits.toc;
	case IS_TOC:
		return relocator->object->traits.toc;
	default:
		return address;
	}
}

static void apply_section(const struct relocator *relocator, const struct elf_section *section,
			  const struct elf_section *target)
{
	const struct elf_file *file = relocator->file;
	struct elf_relocations relocations = elf_file__relocations(file, section);
	u64 size = target->header.sh_type == SHT_STRTAB ? 0 : target->header.sh_size;

	for (size_t i = 0; i < relocations.len; i++) {
		const struct relocation_rule *rule;
		struct elf_symbol symbol;
		GElf_Rela entry;
		u64 address;

		if (!gelf_getrela(relocations.entries, (int)i, &entry))
			return;
		rule = rule_of(file->header.e_machine, GELF_R_TYPE(entry.r_info));
		if (!rule || entry.r_offset > size || rule->size > size - entry.r_offset ||
		    !elf_symtab__get(&relocations.symtab, GELF_R_SYM(entry.r_info), &symbol))
			continue;
		address = address_of_symbol(relocator, &symbol, rule) + entry.r_addend;
		put_field(file, rule, target->bytes + entry.r_offset,
			  relative_value(relocator, rule, address,
					 target->header.sh_addr + entry.r_offset));
	}
}

static void apply_sections(const struct relocator *relocator, const struct elf_file *target,
			   enum relocated_part part, bool code)
{
	const struct elf_file *file = relocator->file;

	vec__for_each(section, &file->sections) {
		size_t index = section->header.sh_info;
		u64 flags;

		if (section->header.sh_type != SHT_RELA || index >= file->sections.len ||
		    index >= target->sections.len || !target->sections.items[index].bytes)
			continue;
		flags = file->sections.items[index].header.sh_flags;
		if (!(flags & SHF_ALLOC) == (part == RELOCATE_DWARF) &&
		    !(flags & SHF_EXECINSTR) != code)
			apply_section(relocator, section, &target->sections.items[index]);
	}
}

void object__relocate(const struct object *object, const struct elf_file *file,
		      const struct elf_file *target, enum relocated_part part)
{
	struct relocator relocator = { .object = object, .file = file };

	for (enum symbol_kind kind = SYMBOL_FUNCTION; kind <= SYMBOL_VARIABLE; kind++)
		vec__for_each(symbol, &object->symbols.lists[kind])
			if (symbol->is_import)
				u64map__set(&relocator.imports, hash__add_string(0, symbol->name),
					    symbol->address);
	/* Data first: calls in ELFv1 code go where the descriptors point. */
	apply_sections(&relocator, target, part, false);
	apply_sections(&relocator, target, part, true);
	u64map__deinit(&relocator.imports);
}
