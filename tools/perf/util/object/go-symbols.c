// SPDX-License-Identifier: GPL-2.0-only
/*
 * The functions of a stripped Go program. Its runtime needs their names for stack traces, so they
 * stay in .gopclntab, whose layout since Go 1.18 is read here.
 */
#include "lib/printable.h"
#include "util/object/internal.h"

#define MAGIC_GO_1_18 0xfffffff0
#define MAGIC_GO_1_20 0xfffffff1

/* After the magic number and four bytes of sizes, the header has these pointer-sized words. */
enum header_word {
	NR_FUNCTIONS,
	NR_FILES,
	TEXT_START,
	NAMES_OFFSET,
	UNITS_OFFSET,
	FILES_OFFSET,
	LINES_OFFSET,
	FUNCTIONS_OFFSET,
	NR_HEADER_WORDS
};

#define WORDS_OFFSET 8

/* A cursor over the part of the table from `offset` on. */
static struct cursor part_at(struct cursor table, u64 offset)
{
	cursor__seek(&table, offset);
	return cursor__slice(&table, cursor__left(&table));
}

/*
 * The address from which the table counts. In a position-independent program it is relocated, and
 * newer linkers leave it 0; then .text serves, but only if no C code comes before Go's.
 */
static u64 text_start(const struct object *object, u64 word_address, u64 word, u64 text_size)
{
	const struct elf_section *text = elf_file__section(object->binary, ".text");
	const u64 padding = 64;
	struct slot_value slot;

	if (object__read_slot(object, word_address, &slot) && slot.value)
		return slot.value;
	return word							   ?:
		       text && text->header.sh_size - text_size <= padding ? text->header.sh_addr :
									     0;
}

void object__add_go_symbols(struct object *object)
{
	const struct elf_file *file = object->binary;
	const struct elf_section *section =
		elf_file__section(file, ".gopclntab") ?:
			elf_file__section(file, ".data.rel.ro.gopclntab");
	struct cursor table = elf_file__cursor(file, section), functions, last;
	u32 magic = cursor__u32(&table);
	u64 words[NR_HEADER_WORDS], text;
	size_t name_bytes = 0;

	cursor__seek(&table, WORDS_OFFSET);
	for (size_t i = 0; i < NR_HEADER_WORDS; i++)
		words[i] = cursor__uint(&table, file->pointer_size);
	if (!section || table.overrun || (magic != MAGIC_GO_1_18 && magic != MAGIC_GO_1_20))
		return;
	/* Each function has its start and the offset of its record. After the last comes its end.
	 */
	functions = part_at(table, words[FUNCTIONS_OFFSET]);
	last = part_at(functions, words[NR_FUNCTIONS] * 2 * sizeof(u32));
	text = text_start(object,
			  section->header.sh_addr + WORDS_OFFSET +
				  (u64)TEXT_START * file->pointer_size,
			  words[TEXT_START], cursor__u32(&last));
	/* No two functions share a name's bytes, so a table in which they add up to more is
	 * damaged. */
	for (u64 i = 0, start = cursor__u32(&functions);
	     text && i < words[NR_FUNCTIONS] && name_bytes < file->size; i++) {
		u64 record_offset = cursor__u32(&functions);
		struct cursor record = part_at(functions, record_offset + sizeof(u32));
		struct cursor names = part_at(table, words[NAMES_OFFSET] + cursor__u32(&record));
		const char *name = cursor__string(&names);
		u64 end = cursor__u32(&functions);

		if (functions.overrun || record.overrun || !name || end < start)
			return;
		name_bytes += strlen(name);
		vec__push(&object->symbols.lists[SYMBOL_FUNCTION],
			  (struct symbol){ text + start, end - start,
					   printable(&object->symbols.names, name),
					   .is_global = true });
		start = end;
	}
}
