// SPDX-License-Identifier: GPL-2.0-only
/* What the dynamic linker would write into the GOT and into initialised pointers. */
#include <limits.h>

#include "util/object/internal.h"

#ifndef SHT_RELR
#define SHT_RELR 19
#endif

static enum slot_meaning meaning_of(const struct linking *linking, u32 type)
{
	for (enum slot_meaning meaning = 0; meaning < MEANS_UNKNOWN; meaning++)
		for (size_t i = 0; i < ARRAY_SIZE(linking->dynamic_types[0]); i++)
			if (linking->dynamic_types[meaning][i] == type)
				return meaning;
	return MEANS_UNKNOWN;
}

static bool read_word(const struct object *object, u64 address, u64 *word)
{
	size_t available;
	const u8 *bytes = object__bytes(object, address, &available);
	struct cursor cursor = cursor__over(bytes, available, object->binary->big_endian);

	*word = cursor__uint(&cursor, object->binary->pointer_size);
	return !cursor.overrun;
}

/* With no symbol, the linker has already put the offset in the argument's second word. */
static u64 local_tls_offset(const struct object *object, u64 address)
{
	u64 offset;

	read_word(object, address + object->binary->pointer_size, &offset);
	return offset + object->linking->tls_bias;
}

static void add_slot(struct object *object, const struct elf_symtab *symtab, const GElf_Rela *entry)
{
	enum slot_meaning meaning = meaning_of(object->linking, GELF_R_TYPE(entry->r_info));
	struct relocated_slot slot = { .address = entry->r_offset, .value = entry->r_addend };
	bool is_import = false;
	struct elf_symbol symbol;

	if (GELF_R_SYM(entry->r_info)) {
		if (!elf_symtab__get(symtab, GELF_R_SYM(entry->r_info), &symbol))
			return;
		slot.name = symbol_table__clean_name(&object->symbols, symbol.name);
		is_import = symbol.entry.st_shndx == SHN_UNDEF ||
			    GELF_ST_TYPE(symbol.entry.st_info) == STT_GNU_IFUNC;
		slot.value += is_import ? 0 : symbol.address;
	} else if (meaning == MEANS_TLS_MODULE) {
		slot.value = local_tls_offset(object, slot.address);
	}
	if (meaning == MEANS_TLS_OFFSET)
		slot.kind = is_import ? SLOT_IMPORT_TLS_OFFSET : SLOT_TLS_OFFSET;
	else if (meaning == MEANS_TLS_MODULE || meaning == MEANS_TLS_DESCRIPTOR)
		slot.kind = is_import ? SLOT_IMPORT_TLS_INDEX : SLOT_TLS_INDEX;
	else
		slot.kind = is_import ? SLOT_IMPORT : SLOT_ADDRESS;
	slot.is_resolver = meaning == MEANS_IFUNC;
	slot.is_unknown = meaning == MEANS_UNKNOWN;
	vec__push(&object->slots, slot);
}

static void add_relative_slot(struct object *object, u64 address)
{
	struct relocated_slot slot = { .address = address, .kind = SLOT_ADDRESS };

	if (read_word(object, address, &slot.value))
		vec__push(&object->slots, slot);
}

/* In .relr.dyn an even word is a slot's address, and an odd one a bitmap of the following slots. */
static void add_packed_slots(struct object *object, const struct elf_section *section)
{
	struct cursor words = elf_file__cursor(object->binary, section);
	size_t most = object->binary->size / sizeof(u64);
	u64 next = 0;

	while (cursor__left(&words) && object->slots.len < most) {
		u64 word = cursor__u64(&words);

		if (word % 2 == 0) {
			add_relative_slot(object, word);
			next = word + sizeof(word);
			continue;
		}
		for_each_bit(bit, word >> 1)
			add_relative_slot(object, next + bit * sizeof(word));
		next += (sizeof(word) * CHAR_BIT - 1) * sizeof(word);
	}
}

static int compare_slots(const void *left, const void *right)
{
	const struct relocated_slot *a = left, *b = right;

	return COMPARE(a->address, b->address);
}

void object__load_slots(struct object *object)
{
	if (!object->traits.arch)
		return;
	vec__for_each(section, &object->binary->sections) {
		struct elf_relocations relocations;
		GElf_Rela entry;

		if (!(section->header.sh_flags & SHF_ALLOC))
			continue;
		if (section->header.sh_type == SHT_RELR)
			add_packed_slots(object, section);
		relocations = elf_file__relocations(object->binary, section);
		for (size_t i = 0; i < relocations.len; i++)
			if (gelf_getrela(relocations.entries, (int)i, &entry) &&
			    GELF_R_TYPE(entry.r_info))
				add_slot(object, &relocations.symtab, &entry);
	}
	vec__sort(&object->slots, compare_slots);
}

static const struct relocated_slot *find_slot(const struct object *object, u64 address)
{
	const struct relocated_slot *slot =
		sorted__floor(object->slots.items, object->slots.len, address, address);

	return slot && slot->address == address ? slot : NULL;
}

/* The address of the code, which is the first word of a function descriptor. */
static bool descriptor_code(const struct object *object, u64 descriptor, u64 *code)
{
	const struct relocated_slot *slot = find_slot(object, descriptor);

	if (!slot)
		return read_word(object, descriptor, code);
	*code = slot->value;
	return slot->kind == SLOT_ADDRESS;
}

bool object__code_of_symbol(const struct object *object, const struct elf_symbol *symbol, u64 *code)
{
	const char *descriptors = object->linking->descriptor_section;

	return !descriptors || !symbol->section ||
	       strcmp(symbol->section->name, descriptors) != 0 ||
	       descriptor_code(object, symbol->address, code);
}

u8 object__local_entry(const struct object *object, const struct elf_symbol *symbol)
{
	return object->linking->local_entry ? object->linking->local_entry(symbol->entry.st_other) :
					      0;
}

/* The resolver has the name of the function that it stands for. */
static bool read_ifunc_slot(const struct object *object, u64 resolver, struct slot_value *slot)
{
	const struct symbol *ifunc =
		symbol_table__find(&object->symbols, SYMBOL_FUNCTION, resolver);
	u64 code;

	if (!ifunc && object__region(object, resolver) != REGION_CODE &&
	    descriptor_code(object, resolver, &code))
		ifunc = symbol_table__find(&object->symbols, SYMBOL_FUNCTION, code);
	if (ifunc)
		*slot = (struct slot_value){ .kind = SLOT_IMPORT, .name = ifunc->name };
	return ifunc;
}

bool object__read_slot(const struct object *object, u64 address, struct slot_value *slot)
{
	const struct relocated_slot *relocated = find_slot(object, address);

	*slot = (struct slot_value){ .kind = SLOT_ADDRESS };
	if (!relocated)
		return object->binary && !object->traits.position_independent &&
		       read_word(object, address, &slot->value);
	if (relocated->is_resolver)
		return read_ifunc_slot(object, relocated->value, slot);
	*slot = (struct slot_value){ relocated->kind, relocated->value, relocated->name };
	return !relocated->is_unknown;
}
