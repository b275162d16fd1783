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

s64 cursor__sleb128(struct cursor *cursor)
{
	const u8 *start = cursor->next;
	u64 value = cursor__uleb128(cursor);

	return value ? sign_extend(value, MIN(7 * (cursor->next - start), 64)) : 0;
}

const char *cursor__string(struct cursor *cursor)
{
	return cursor__take(cursor, strnlen((const char *)cursor->next, cursor__left(cursor)) + 1);
}
