/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Bounds-checked reading of bytes from a file. All parsers of untrusted input use it.
 *
 * Each read advances the cursor. A read past the end gives 0 or NULL, moves the cursor to the end
 * and sets `overrun`, which stays set. So a parser can read a whole structure and check once:
 *
 *	type = cursor__u32(&cursor);
 *	name = cursor__string(&cursor);
 *	if (cursor.overrun)
 *		return error__set(error, "%s: the record is cut short", path);
 */
#ifndef LIB_CURSOR_H
#define LIB_CURSOR_H

#include <endian.h>
#include <string.h>

#include "lib/base.h"

struct cursor {
	const u8 *start, *next, *end;
	bool big_endian;
	bool overrun;
};

/*
 * A cursor at the start of `size` bytes, which it borrows: they must outlive it and the pointers
 * that it returns. If `bytes` is NULL, the cursor is empty.
 */
static inline struct cursor cursor__over(const void *bytes, size_t size, bool big_endian)
{
	const u8 *start = bytes ? bytes : (const void *)"";

	return (struct cursor){ start, start, start + (bytes ? size : 0), big_endian, false };
}

/* How many bytes remain to be read. */
static inline size_t cursor__left(const struct cursor *cursor)
{
	return cursor->end - cursor->next;
}

/* The position of the next read, in bytes from the start. */
static inline size_t cursor__offset(const struct cursor *cursor)
{
	return cursor->next - cursor->start;
}

/* Step over `size` bytes and return their address, which may be unaligned; NULL on overrun. */
static inline const void *cursor__take(struct cursor *cursor, u64 size)
{
	const u8 *bytes = cursor->next;

	if (size > cursor__left(cursor)) {
		cursor->next = cursor->end;
		cursor->overrun = true;
		return NULL;
	}
	cursor->next += size;
	return bytes;
}

/* Move to `offset` bytes from the start. An offset past the end is an overrun. */
static inline void cursor__seek(struct cursor *cursor, u64 offset)
{
	cursor->next = cursor->start;
	cursor__take(cursor, offset);
}

/*
 * Step over `size` bytes and return a cursor over them alone, empty if they are not all there. It
 * inherits the byte order and `overrun`.
 */
static inline struct cursor cursor__slice(struct cursor *cursor, u64 size)
{
	struct cursor slice = cursor__over(cursor__take(cursor, size), size, cursor->big_endian);

	slice.overrun = cursor->overrun;
	return slice;
}

/* Read `size` bytes into `to` as they are. On overrun, `to` is zeroed. */
static inline void cursor__copy(struct cursor *cursor, void *to, size_t size)
{
	const void *bytes = cursor__take(cursor, size);

	if (bytes)
		memcpy(to, bytes, size);
	else
		memset(to, 0, size);
}

/* Read one byte. */
static inline u8 cursor__u8(struct cursor *cursor)
{
	u8 value;

	cursor__copy(cursor, &value, sizeof(value));
	return value;
}

/* Read 2 bytes as an integer in the cursor's byte order. */
static inline u16 cursor__u16(struct cursor *cursor)
{
	u16 value;

	cursor__copy(cursor, &value, sizeof(value));
	return cursor->big_endian ? be16toh(value) : le16toh(value);
}

/* Read 4 bytes as an integer in the cursor's byte order. */
static inline u32 cursor__u32(struct cursor *cursor)
{
	u32 value;

	cursor__copy(cursor, &value, sizeof(value));
	return cursor->big_endian ? be32toh(value) : le32toh(value);
}

/* Read 8 bytes as an integer in the cursor's byte order. */
static inline u64 cursor__u64(struct cursor *cursor)
{
	u64 value;

	cursor__copy(cursor, &value, sizeof(value));
	return cursor->big_endian ? be64toh(value) : le64toh(value);
}

/* Read `size` bytes, from 0 to 8, as an integer in the cursor's byte order. */
u64 cursor__uint(struct cursor *cursor, size_t size);

/* Read an unsigned LEB128, DWARF's integer of variable length. Bits past 64 are dropped. */
static __always_inline u64 cursor__uleb128(struct cursor *cursor)
{
	u8 byte = cursor__u8(cursor);
	u64 value = byte & 0x7f;

	for (unsigned int bits = 7; byte & 0x80; bits = MIN(bits + 7, 64)) {
		byte = cursor__u8(cursor);
		value |= bits < 64 ? (u64)(byte & 0x7f) << bits : 0;
	}
	return value;
}

/* Read a signed LEB128. Bits past 64 are dropped. */
s64 cursor__sleb128(struct cursor *cursor);
/* Step over a string and its NUL, and return it in place. With no NUL, it is an overrun. */
const char *cursor__string(struct cursor *cursor);

#endif
