// SPDX-License-Identifier: GPL-2.0-only
#include "lib/cursor.h"

u64 cursor__uint(struct cursor *cursor, size_t size)
{
	const u8 *bytes = cursor__take(cursor, size);
	u64 value = 0;

	for (size_t i = 0; bytes && i < size; i++)
		value = value << 8 | bytes[cursor->big_endian ? i : size - 1 - i];
	return value;
}

static u64 read_leb128(struct cursor *cursor, unsigned int *bits)
{
	u64 value = 0;
	u8 byte;

	*bits = 0;
	do {
		byte = cursor__u8(cursor);
		if (*bits < 64) {
			value |= (u64)(byte & 0x7f) << *bits;
			*bits += 7;
		}
	} while (byte & 0x80);
	return value;
}

u64 cursor__uleb128(struct cursor *cursor)
{
	unsigned int bits;

	return read_leb128(cursor, &bits);
}

s64 cursor__sleb128(struct cursor *cursor)
{
	unsigned int bits;
	u64 value = read_leb128(cursor, &bits);

	return sign_extend(value, MIN(bits, 64));
}

const char *cursor__string(struct cursor *cursor)
{
	return cursor__take(cursor, strnlen((const char *)cursor->next, cursor__left(cursor)) + 1);
}
