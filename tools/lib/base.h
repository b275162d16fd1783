/* SPDX-License-Identifier: GPL-2.0-only */
/* Integer names, attributes and small macros that every file uses. */
#ifndef LIB_BASE_H
#define LIB_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;
typedef int8_t s8;
typedef int16_t s16;
typedef int32_t s32;
typedef int64_t s64;

#define __cleanup(function) __attribute__((cleanup(function)))
#define __printf(string, first) __attribute__((format(printf, string, first)))
#define __maybe_unused __attribute__((unused))

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define BIT(n) (1ULL << (n))

/* These evaluate an argument twice. COMPARE() gives -1, 0 or 1, as a qsort() callback must. */
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
#define SWAP(a, b)                                                                                 \
	({                                                                                         \
		typeof(a) swapped = (a);                                                           \
		(a) = (b);                                                                         \
		(b) = swapped;                                                                     \
	})
#define ROUND_UP(n, multiple) (((n) + (multiple)-1) / (multiple) * (multiple))

/* Run the body with `bit` set to the number of each set bit of `mask`, lowest first. */
#define for_each_bit(bit, mask)                                                                    \
	for (u64 bit##_left = (mask), bit;                                                         \
	     bit##_left && ((bit) = __builtin_ctzll(bit##_left), true);                            \
	     bit##_left &= bit##_left - 1)

/* The low `bits` (1 to 64) bits of `value`, as a signed number. */
static inline s64 sign_extend(u64 value, unsigned int bits)
{
	return (s64)(value << (64 - bits)) >> (64 - bits);
}

#endif
