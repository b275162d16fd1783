/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The one way to parse untrusted bytes. A read past the end gives 0 (or NULL) and sets `overrun`,
 * which stays set, so a parser reads a whole structure and checks once.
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

static inline struct cursor cursor__over(const void *bytes, size_t size, bool big_endian)
{
	const u8 *start = bytes ? bytes : (const void *)"";

	return (struct cursor){ start, start, start + (bytes ? size : 0), big_endian, false };
}

static inline size_t cursor__left(const struct cursor *cursor)
{
	return cursor->end - cursor->next;
}

static inline size_t cursor__offset(const struct cursor *cursor)
{
	return cursor->next - cursor->start;
}

/* Step over `size` bytes and give their address. */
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

static inline void cursor__seek(struct cursor *cursor, u64 offset)
{
	cursor->next = cursor->start;
	cursor__take(cursor, offset);
}

/* Step over `size` bytes and give a cursor over them alone. */
static inline struct cursor cursor__slice(struct cursor *cursor, u64 size)
{
	struct cursor slice = cursor__over(cursor__take(cursor, size), size, cursor->big_endian);

	slice.overrun = cursor->overrun;
	return slice;
}

static inline void cursor__copy(struct cursor *cursor, void *to, size_t size)
{
	const void *bytes = cursor__take(cursor, size);

	if (bytes)
		memcpy(to, bytes, size);
	else
		memset(to, 0, size);
}

static inline u8 cursor__u8(struct cursor *cursor)
{
	u8 value;

	cursor__copy(cursor, &value, sizeof(value));
	return value;
}

static inline u16 cursor__u16(struct cursor *cursor)
{
	u16 value;

	cursor__copy(cursor, &value, sizeof(value));
	return cursor->big_endian ? be16toh(value) : le16toh(value);
}

static inline u32 cursor__u32(struct cursor *cursor)
{
	u32 value;

	cursor__copy(cursor, &value, sizeof(value));
	return cursor->big_endian ? be32toh(value) : le32toh(value);
}

static inline u64 cursor__u64(struct cursor *cursor)
{
	u64 value;

	cursor__copy(cursor, &value, sizeof(value));
	return cursor->big_endian ? be64toh(value) : le64toh(value);
}

/* An unsigned integer of 0 to 8 bytes. */
u64 cursor__uint(struct cursor *cursor, size_t size);
u64 cursor__uleb128(struct cursor *cursor);
s64 cursor__sleb128(struct cursor *cursor);
/* A NUL-terminated string, in place. */
const char *cursor__string(struct cursor *cursor);

#endif
