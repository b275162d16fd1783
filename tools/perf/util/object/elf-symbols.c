// SPDX-License-Identifier: GPL-2.0-only
/* Symbols from .symtab, in the binary or its debug file, and from .dynsym. */
#include "util/object/internal.h"
#include "util/object/decompress.h"

/* Marks that assemblers leave: local labels, and mapping symbols such as "$x" and "$d". */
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

/* Make a function's symbol that of its code. Gives false if it has none. */
static bool adjust_function(struct object *object, const struct elf_symbol *source,
			    struct symbol *symbol)
{
	const struct linking *linking = object->linking;
	const char *callee = linking->stub_callee ? linking->stub_callee(symbol->name) : NULL;

	if (callee)
		symbol->name = arena__printf(&object->symbols.names, "%s@plt", callee);
	else if (linking->descriptor_section && symbol->name[0] == '.' && symbol->name[1])
		symbol->name++; /* where `f` is a descriptor, old compilers name its code ".f" */
	symbol->address = arch__function_start(object->binary->header.e_machine, symbol->address);
	symbol->local_entry = object__local_entry(object, source);
	return object__code_of_symbol(object, source, &symbol->address);
}

static enum symbol_kind kind_of(const struct elf_symbol *symbol)
{
	enum symbol_kind data = symbol->entry.st_size ? SYMBOL_VARIABLE : SYMBOL_MARK;

	if (!symbol->section)
		return SYMBOL_MARK;
	switch (GELF_ST_TYPE(symbol->entry.st_info)) {
	case STT_FUNC:
	case STT_GNU_IFUNC:
		return SYMBOL_FUNCTION;
	case STT_TLS:
		return SYMBOL_THREAD_LOCAL;
	case STT_OBJECT:
		return data;
	case STT_NOTYPE:
		return symbol->section->header.sh_flags & SHF_EXECINSTR ? SYMBOL_FUNCTION : data;
	default:
		return NR_SYMBOL_KINDS;
	}
}

static void add_symbol(struct object *object, const struct elf_symbol *source)
{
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
	if (kind != SYMBOL_FUNCTION || adjust_function(object, source, &symbol))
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
	    !decompress__recognises(section->bytes, section->header.sh_size))
		return;
	bytes = decompress__file(section->bytes, section->header.sh_size, &size, &ignored);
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
			object__add_go_symbols(object);
		}
	}
	symbol_table__finish(&object->symbols, SYMBOL_FUNCTION, end_of_range, object);
	symbol_table__finish(&object->symbols, SYMBOL_VARIABLE, NULL, NULL);
	symbol_table__finish(&object->symbols, SYMBOL_THREAD_LOCAL, NULL, NULL);
}
