// SPDX-License-Identifier: GPL-2.0-only
/*
 * Relocate a kernel module, as the kernel's loader does. Each relocation is a way to compute a
 * value and a field of bits to put part of that value in; arch/NAME/linking.c lists them.
 */
#include "util/object/internal.h"

static const struct relocation_rule *rule_of(const struct arch *arch, u32 type)
{
	for (const struct relocation_rule *rule = arch ? arch->linking->rules : NULL;
	     rule && rule->type; rule++)
		if (rule->type == type)
			return rule;
	return NULL;
}

bool relocation__is_call(const struct arch *arch, u32 type)
{
	const struct relocation_rule *rule = rule_of(arch, type);

	return rule && rule->relative_to == TO_CALL;
}

static void put_field(const struct elf_file *file, const struct relocation_rule *rule, u8 *field,
		      u64 value)
{
	struct cursor old = cursor__over(field, rule->size, file->big_endian);
	u64 mask = UINT64_MAX >> (64 - rule->width) << rule->to;

	value = (value + rule->bias) >> rule->from << rule->to;
	elf_file__put(file, field, (cursor__uint(&old, rule->size) & ~mask) | (value & mask),
		      rule->size);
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
	if (rule->relative_to != TO_CALL)
		return address;
	object__code_of_symbol(relocator->object, symbol, &address);
	return address + object__local_entry(relocator->object, symbol);
}

static u64 relative_value(const struct relocator *relocator, const struct relocation_rule *rule,
			  u64 address, u64 place)
{
	u64 page = ~(u64)relocator->object->traits.arch->page_mask;

	switch (rule->relative_to) {
	case TO_PLACE:
	case TO_CALL:
		return address - place;
	case TO_PAGE:
		return (address & page) - (place & page);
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
		u64 value;

		if (!gelf_getrela(relocations.entries, (int)i, &entry))
			return;
		rule = rule_of(relocator->object->traits.arch, GELF_R_TYPE(entry.r_info));
		if (!rule || entry.r_offset > size ||
		    !elf_symtab__get(&relocations.symtab, GELF_R_SYM(entry.r_info), &symbol))
			continue;
		value = address_of_symbol(relocator, &symbol, rule) + entry.r_addend;
		value = relative_value(relocator, rule, value,
				       target->header.sh_addr + entry.r_offset);
		for (; rule->type == GELF_R_TYPE(entry.r_info); rule++)
			if ((u64)rule->offset + rule->size <= size - entry.r_offset)
				put_field(file, rule, target->bytes + entry.r_offset + rule->offset,
					  value);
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
