// SPDX-License-Identifier: GPL-2.0-only
#include "util/object/unnamed-code.h"

#include <string.h>

#include "util/object/internal.h"

/*
 * What linkers write: version 1, a 4-byte pointer to .eh_frame, a 4-byte count, and then pairs of
 * 4-byte offsets from the section's start: a function, and its entry in .eh_frame.
 */
static const u8 header[] = { 1, 0x1b, 0x03, 0x3b };
#define TABLE_START 12
#define PAIR_SIZE 8

bool object__find_unnamed_code(const struct object *object, u64 address, u64 *low, u64 *high)
{
	const struct elf_section *section =
		object->binary ? elf_file__section(object->binary, ".eh_frame_hdr") : NULL;
	struct cursor table;
	size_t first = 0, end, available;
	const u8 *entry;
	u64 start;

	if (!section || !section->bytes || section->header.sh_size < TABLE_START ||
	    memcmp(section->bytes, header, sizeof(header)) != 0)
		return false;
	table = elf_file__cursor(object->binary, section);
	start = section->header.sh_addr;
	for (end = (section->header.sh_size - TABLE_START) / PAIR_SIZE; first + 1 < end;) {
		size_t middle = first + (end - first) / 2;

		cursor__seek(&table, TABLE_START + middle * PAIR_SIZE);
		*(start + (s32)cursor__u32(&table) <= address ? &first : &end) = middle;
	}
	cursor__seek(&table, TABLE_START + first * PAIR_SIZE);
	*low = start + (s32)cursor__u32(&table);
	entry = object__bytes(object, start + (s32)cursor__u32(&table), &available);

	/* The entry has its length, its CIE, the function's start, and then the function's size. */
	table = cursor__over(entry, available, object->binary->big_endian);
	cursor__seek(&table, 3 * sizeof(u32));
	*high = *low + cursor__u32(&table);
	return *low <= address && address < *high;
}
