/* SPDX-License-Identifier: GPL-2.0-only */
/* Calling conventions: which integer registers carry the arguments and the result of a call. */
#ifndef ARCH_ABI_H
#define ARCH_ABI_H

#include "arch/insn.h"

#define ABI_MAX_ARGUMENTS 16

/* What the conventions ask of a type. It holds only integers, pointers, floats and doubles. */
struct abi_value {
	u64 size;
	u64 alignment;
	u64 member_alignment; /* the same without what the source asks for the type as a whole */
	u8 integer_words; /* of its first two words, bit n: word n has an integer or pointer in it
			   */
	u8 float_words;	  /* the same, for floats and doubles */
	u8 nr_floats;	  /* how many it has, if it is all floats or all doubles; else 0 */
	bool is_aggregate;
	bool is_misaligned; /* packing has moved a member off its natural alignment */
};

/* The registers that the earlier arguments of a call have taken. */
struct abi_taken {
	u8 integers, floats;
};

struct abi_place {
	u8 first; /* the first integer register, by its place in `arguments` or `results` */
	u8 words; /* bit n: word n of the value is in the next of the registers from `first` */
	bool is_indirect; /* the register has the address of the value, and not the value */
};

/* The arrays list integer registers only, in order. */
struct abi {
	u64 caller_saved;
	u64 hook_results; /* what a hook that keeps all else may write: Go's write barrier gives a
			     buffer */
	u8 arguments[ABI_MAX_ARGUMENTS];
	u8 nr_arguments;
	u8 results[2];
	u8 goroutine;	    /* Go: the register that always points to runtime.g; else REG_NONE */
	u8 indirect_result; /* where a result's address is passed; REG_NONE: as the first argument
			     */

	/* Place the next argument, and add its registers to `taken`. NULL for Go. */
	struct abi_place (*place_argument)(const struct abi_value *value, struct abi_taken *taken);
	/*
	 * Place a result; an indirect one is built where the caller says. An object with function
	 * descriptors may follow an older convention. NULL for Go.
	 */
	struct abi_place (*place_result)(const struct abi_value *value, bool has_descriptors);
	/* Whether a load is made only so that it faults on a null pointer. NULL unless Go. */
	bool (*is_nil_check)(const struct insn *insn);
};

/* The `words` of a value that is wholly in integer registers. */
static inline u8 abi_value__all_words(const struct abi_value *value)
{
	return BIT(MIN(ROUND_UP(value->size, 8) / 8, 8)) - 1;
}

#endif
