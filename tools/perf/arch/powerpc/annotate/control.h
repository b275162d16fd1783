/* SPDX-License-Identifier: GPL-2.0-only */
/* The fields of powerpc64's branches, for both the decoder and the printer. */
#ifndef ARCH_POWERPC_CONTROL_H
#define ARCH_POWERPC_CONTROL_H

#include "arch/powerpc/annotate/powerpc.h"

enum {
	XO_BCLR = 16,
	XO_BCCTR = 528,
	XO_BCTAR = 560,
};

/* The BO field. The bits that a branch does not need hold its prediction hint. */
enum branch_option {
	BO_IF_COUNT_IS_ZERO = 1 << 1,
	BO_KEEPS_COUNT = 1 << 2,
	BO_IF_TRUE = 1 << 3,
	BO_IGNORES_CONDITION = 1 << 4,
};

/* Its bits, as a set of `enum branch_option`. */
static inline unsigned int branch_options(u32 word)
{
	return bit_field(word, 21, 5);
}

/* The condition register has eight fields: less, greater, equal, overflow. */
enum {
	CR_EQUAL = 2,
	CR_FIELD_BITS = 4
};

/* BI: which bit of that register a branch tests. */
static inline unsigned int condition_bit(u32 word)
{
	return bit_field(word, 16, 5);
}

/* LK: the branch leaves its return address in the link register. */
static inline bool branch_links(u32 word)
{
	return bit_field(word, 0, 1);
}

/* AA: the target is an address, not an offset. */
static inline bool branch_is_absolute(u32 word)
{
	return bit_field(word, 1, 1);
}

/* BD, in bytes. */
static inline s64 conditional_branch_offset(u32 word)
{
	return signed_field(word, 2, 14) * PPC_WORD_SIZE;
}

/* The signed 16 bits that addpcis keeps in three fields. */
static inline s64 addpcis_immediate(u32 word)
{
	return (s16)(bit_field(word, 6, 10) << 6 | bit_field(word, 16, 5) << 1 |
		     bit_field(word, 0, 1));
}

#endif
