// SPDX-License-Identifier: GPL-2.0-only
/*
 * Names for the stubs through which code calls other objects. Linkers differ in how they order and
 * size them, so each stub is read to see which slot it jumps through.
 */
#include "util/object/internal.h"

/* Name the stubs between two addresses of a section. */
static void scan(struct object *object, const struct stub_section *section, u64 from, u64 to)
{
	for (u64 at = ROUND_UP(from, STUB_ALIGNMENT); at >= from && at < to; at += STUB_ALIGNMENT) {
		struct stub stub = object->linking->read_stub(section, at);
		struct symbol symbol = { .address = stub.address, .size = stub.size };
		struct slot_value slot;

		if (!stub.size || !object__read_slot(object, stub.slot, &slot) || !slot.name)
			continue;
		symbol.name = arena__printf(&object->symbols.names, "%s@plt", slot.name);
		vec__push(&object->symbols.lists[SYMBOL_STUB], symbol);
	}
}

static bool is_plt(const struct elf_section *section)
{
	return !strncmp(section->name, ".plt", strlen(".plt")) || !strcmp(section->name, ".iplt");
}

static void scan_section(struct object *object, const struct elf_section *section)
{
	u64 from = section->header.sh_addr, end = from + section->header.sh_size;
	struct stub_section code = { elf_file__cursor(object->binary, section), from,
				     section->header.sh_entsize, object->traits.toc };

	/* Stubs that lie among functions have no names in a stripped file: read every gap. */
	vec__for_each(function, &object->symbols.lists[SYMBOL_FUNCTION]) {
		if (is_plt(section) || function->address < code.address || function->address >= end)
			continue;
		scan(object, &code, from, function->address);
		from = MAX(from, function->address + function->size);
	}
	scan(object, &code, from, end);
}

void object__load_stubs(struct object *object)
{
	vec__for_each(section, &object->binary->sections)
		if (object->slots.len && section->bytes &&
		    section->header.sh_flags & SHF_EXECINSTR &&
		    (is_plt(section) || object->linking->stubs_lie_among_functions))
			scan_section(object, section);
	symbol_table__finish(&object->symbols, SYMBOL_STUB, NULL, NULL);
}
