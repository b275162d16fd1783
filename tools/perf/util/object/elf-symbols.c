// SPDX-License-Identifier: GPL-2.0-only
/* Symbols from .symtab, in the binary or its debug file, and from .dynsym. */
#include "util/object/internal.h"
#include "util/object/unpack.h"

#define PPC64_STUB_LABEL ".plt_call."
#define LLD_STUB_PREFIX "__plt_"
#define LLD_PCREL_STUB_PREFIX "__plt_pcrel_"

/* Marks that assemblers leave: local labels, and Arm's and RISC-V's "$x" and "$d". */
static bool is_assembler_mark(const struct elf_symbol *symbol)
{
	return GELF_ST_TYPE(symbol->entry.st_info) == STT_NOTYPE &&
	       (symbol->name[0] == '$' || !strncmp(symbol->name, ".L", strlen(".L")));
}

/* A linker script may give an address, such as the kernel's _text, no section. */
static bool has_address(const struct elf_symbol *symbol)
{
	if (symbol->entry.st_shndx == SHN_ABS)
		return GELF_ST_TYPE(symbol->entry.st_info) == STT_NOTYPE;
	return symbol->section && symbol->section->header.sh_flags & SHF_ALLOC;
}

/* The function that a linker's own name for a powerpc call stub refers to, or NULL. */
static const char *stub_target(const char *name)
{
	const char *label = strstr(name, PPC64_STUB_LABEL);

	if (label)
		return label + strlen(PPC64_STUB_LABEL);
	if (!strncmp(name, LLD_PCREL_STUB_PREFIX, strlen(LLD_PCREL_STUB_PREFIX)))
		return name + strlen(LLD_PCREL_STUB_PREFIX);
	if (!strncmp(name, LLD_STUB_PREFIX, strlen(LLD_STUB_PREFIX)))
		return name + strlen(LLD_STUB_PREFIX);
	return NULL;
}

/* Gives false if the symbol is a function with no code. */
static bool adjust_for_powerpc(struct object *object, const struct elf_symbol *source,
			       struct symbol *symbol)
{
	const char *target = stub_target(symbol->name);

	if (target)
		symbol->name = arena__printf(&object->symbols.names, "%s@plt", target);
	else if (symbol->name[0] == '.' && symbol->name[1])
		symbol->name++; /* old ELFv1 compilers name the code of `f` ".f" */
	symbol->local_entry = PPC64_LOCAL_ENTRY_OFFSET(source->entry.st_other);
	return strcmp(source->section->name, ".opd") != 0 ||
	       object__descriptor_code(object, source->address, &symbol->address);
}

static enum symbol_kind kind_of(const struct elf_symbol *symbol)
{
	if (!symbol->section)
		return SYMBOL_MARK;
	switch (GELF_ST_TYPE(symbol->entry.st_info)) {
	case STT_FUNC:
	case STT_GNU_IFUNC:
		return SYMBOL_FUNCTION;
	case STT_TLS:
		return SYMBOL_THREAD_LOCAL;
	case STT_OBJECT:
		return symbol->entry.st_size ? SYMBOL_VARIABLE : SYMBOL_MARK;
	case STT_NOTYPE:
		if (symbol->section->header.sh_flags & SHF_EXECINSTR)
			return SYMBOL_FUNCTION;
		return symbol->entry.st_size ? SYMBOL_VARIABLE : SYMBOL_MARK;
	default:
		return NR_SYMBOL_KINDS;
	}
}

static void add_symbol(struct object *object, const struct elf_symbol *source)
{
	unsigned int machine = object->binary->header.e_machine;
	enum symbol_kind kind = kind_of(source);
	struct symbol symbol = {
		.address = source->address,
		.size = source->entry.st_size,
		.is_global = GELF_ST_BIND(source->entry.st_info) != STB_LOCAL,
		.is_weak = GELF_ST_BIND(source->entry.st_info) == STB_WEAK,
		.is_label = GELF_ST_TYPE(source->entry.st_info) == STT_NOTYPE,
	};

	if (kind == NR_SYMBOL_KINDS)
		return;
	symbol.name = symbol_table__clean_name(&object->symbols, source->name);
	if (kind == SYMBOL_FUNCTION && machine == EM_ARM)
		symbol.address &= ~BIT(0); /* the Thumb bit */
	if (kind == SYMBOL_FUNCTION && machine == EM_PPC64 &&
	    !adjust_for_powerpc(object, source, &symbol))
		return;
	vec__push(&object->symbols.lists[kind], symbol);
}

static bool add_symbols(struct object *object, const struct elf_file *file, u32 section_type)
{
	struct elf_symtab symtab =
		elf_file__symtab(file, elf_file__section_of_type(file, section_type));
	struct elf_symbol symbol;

	for (size_t i = 0; elf_symtab__get(&symtab, i, &symbol); i++)
		if (has_address(&symbol) && symbol.name[0] && !is_assembler_mark(&symbol))
			add_symbol(object, &symbol);
	return symtab.len;
}

/* Fedora keeps the symbols that .dynsym lacks in a small compressed ELF file inside the binary. */
static void add_mini_debug_info(struct object *object)
{
	const struct elf_section *section = elf_file__section(object->binary, ".gnu_debugdata");
	struct error ignored;
	size_t size;
	u8 *bytes;

	if (!section || !section->bytes ||
	    !unpack__recognises(section->bytes, section->header.sh_size))
		return;
	bytes = unpack__file(section->bytes, section->header.sh_size, &size, &ignored);
	if (bytes)
		object->mini_debug_info =
			elf_file__adopt(object->binary->path, bytes, size, &ignored);
	if (object->mini_debug_info)
		add_symbols(object, object->mini_debug_info, SHT_SYMTAB);
}

static u64 end_of_range(const void *object, u64 address)
{
	const struct address_range *range = object__range(object, address);

	return range ? range->address + range->size : address;
}

void object__load_elf_symbols(struct object *object)
{
	if (!add_symbols(object, object->binary, SHT_SYMTAB)) {
		object__find_debug_file(object);
		if (!object->debug_file || !add_symbols(object, object->debug_file, SHT_SYMTAB)) {
			add_symbols(object, object->binary, SHT_DYNSYM);
			add_mini_debug_info(object);
		}
	}
	symbol_table__finish(&object->symbols, SYMBOL_FUNCTION, end_of_range, object);
	symbol_table__finish(&object->symbols, SYMBOL_VARIABLE, NULL, NULL);
	symbol_table__finish(&object->symbols, SYMBOL_THREAD_LOCAL, NULL, NULL);
}
