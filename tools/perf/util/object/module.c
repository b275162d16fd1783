// SPDX-License-Identifier: GPL-2.0-only
/*
 * A kernel module is a relocatable file: its sections have no addresses, and its references are not
 * filled in. We do what the kernel's loader does, at an address of our own:
 *
 *	MODULE_BASE	its code, in the kernel's order, so that offsets match the recorded mapping
 *			room for the call stubs that the loader adds, which are not in the file
 *			constants, data, and what the kernel frees after initialisation
 *			a few bytes for each function that it imports, within reach of a call
 *			room for each variable that it imports
 */
#include "util/object/internal.h"

/* In the top 2 GiB, which a signed 32-bit field can address, and far from any constant. */
#define MODULE_BASE 0xffffffff90000000
#define LOADER_STUBS_SIZE ((u64)1 << 18)
#define IMPORTED_FUNCTION_SIZE 16
#define IMPORTED_VARIABLE_SIZE ((u64)1 << 18)

enum placement {
	PLACE_CODE,
	PLACE_READ_ONLY,
	PLACE_DATA,
	PLACE_INIT,
	PLACE_NOWHERE
};

static enum placement placement_of(const struct elf_section *section)
{
	u64 flags = section->header.sh_flags;

	if (!(flags & SHF_ALLOC))
		return PLACE_NOWHERE;
	if (!strncmp(section->name, ".init", strlen(".init")))
		return PLACE_INIT;
	if (flags & SHF_EXECINSTR)
		return PLACE_CODE;
	return flags & SHF_WRITE ? PLACE_DATA : PLACE_READ_ONLY;
}

static u64 place_sections(struct elf_file *file, enum placement placement, u64 next)
{
	vec__for_each(section, &file->sections) {
		GElf_Shdr *header = &section->header;
		u64 alignment = MIN(MAX(header->sh_addralign, 1), MAX_MODULE_SECTION_SIZE);

		if (placement_of(section) != placement)
			continue;
		header->sh_addr = ROUND_UP(next, alignment);
		next = header->sh_addr + MIN(header->sh_size, MAX_MODULE_SECTION_SIZE);
	}
	return next;
}

u64 module__lay_out(struct elf_file *file)
{
	u64 code_end = place_sections(file, PLACE_CODE, MODULE_BASE);
	u64 next = code_end + LOADER_STUBS_SIZE;

	for (enum placement placement = PLACE_READ_ONLY; placement < PLACE_NOWHERE; placement++)
		next = place_sections(file, placement, next);
	return code_end;
}

/* Which symbols the module calls or jumps to, by index. The file does not give their types. */
static bool *find_called(const struct object *object, size_t nr_symbols)
{
	const struct elf_file *file = object->binary;
	bool *called = xcalloc(nr_symbols + 1, sizeof(*called));

	vec__for_each(section, &file->sections) {
		struct elf_relocations relocations;
		GElf_Rela entry;

		if (section->header.sh_info >= file->sections.len ||
		    !(file->sections.items[section->header.sh_info].header.sh_flags &
		      SHF_EXECINSTR))
			continue;
		relocations = elf_file__relocations(file, section);
		for (size_t i = 0; i < relocations.len; i++)
			if (gelf_getrela(relocations.entries, (int)i, &entry) &&
			    GELF_R_SYM(entry.r_info) < nr_symbols &&
			    relocation__is_call(object->traits.arch, GELF_R_TYPE(entry.r_info)))
				called[GELF_R_SYM(entry.r_info)] = true;
	}
	return called;
}

/* Give addresses to the imports of one kind, after everything that has some already. */
static void add_imports(struct object *object, const struct elf_symtab *symtab, const bool *called,
			enum symbol_kind kind)
{
	bool functions = kind == SYMBOL_FUNCTION;
	u64 size = functions ? IMPORTED_FUNCTION_SIZE : IMPORTED_VARIABLE_SIZE;
	const struct address_range *last = vec__last(&object->ranges);
	struct address_range range = {
		.address = ROUND_UP(last->address + last->size, size),
		.region = functions ? REGION_CODE : REGION_DATA,
	};
	struct elf_symbol symbol;

	for (size_t i = 0; range.address > last->address && elf_symtab__get(symtab, i, &symbol);
	     i++) {
		u64 address = range.address + range.size;

		if (symbol.entry.st_shndx != SHN_UNDEF || !symbol.name[0] ||
		    called[i] != functions || address + size < address)
			continue;
		vec__push(&object->symbols.lists[kind],
			  (struct symbol){
				  .address = address,
				  .size = size,
				  .name = symbol_table__clean_name(&object->symbols, symbol.name),
				  .is_global = true,
				  .is_import = true,
			  });
		range.size += size;
	}
	if (range.size)
		vec__push(&object->ranges, range);
}

static void load_imports(struct object *object)
{
	const struct elf_file *file = object->binary;
	struct elf_symtab symtab =
		elf_file__symtab(file, elf_file__section_of_type(file, SHT_SYMTAB));
	bool *called __autofree = find_called(object, symtab.len);

	add_imports(object, &symtab, called, SYMBOL_FUNCTION);
	add_imports(object, &symtab, called, SYMBOL_VARIABLE);
}

void object__load_module(struct object *object)
{
	struct symbol stubs = { .size = LOADER_STUBS_SIZE, .name = ".plt" };

	stubs.address = module__lay_out(object->binary);
	vec__push(&object->symbols.lists[SYMBOL_STUB], stubs);
	object->anchor = MODULE_BASE;
	object->has_anchor = true;
	object__load_regions(object);
	if (object->ranges.len)
		load_imports(object);
	object__relocate(object, object->binary, object->binary, RELOCATE_LOADED);
}
