// SPDX-License-Identifier: GPL-2.0-only
/* powerpc64's calling conventions: ELFv1 and ELFv2, and Go's. */
#include "arch/powerpc/annotate/powerpc.h"

#define NR_ARGUMENTS 8
#define GO_TEMPORARY 31

/* A float, or a homogeneous aggregate of up to eight, is in the floating-point registers. */
static bool is_floating(const struct abi_value *value)
{
	return value->nr_floats && value->nr_floats <= 8;
}

/*
 * Arguments are laid out in words as if in memory, and the first eight words have registers. So a
 * float uses up a register too, and a large struct uses several.
 */
static struct abi_place place_argument(const struct abi_value *value, struct abi_taken *taken)
{
	bool is_aligned = value->is_aggregate && value->alignment >= 16 && !is_floating(value);
	u8 first = is_aligned ? ROUND_UP(taken->integers, 2) : taken->integers;

	taken->integers = MIN(first + ROUND_UP(value->size, 8) / 8, NR_ARGUMENTS);
	return (struct abi_place){ .first = first,
				   .words = is_floating(value) ? 0 :
								 BIT(taken->integers - first) - 1 };
}

/* ELFv2 returns a small aggregate in registers, and ELFv1 returns every one in memory. */
static struct abi_place place_result(const struct abi_value *value, bool has_descriptors)
{
	if (has_descriptors ? value->is_aggregate : value->size > 16 && !is_floating(value))
		return (struct abi_place){ .is_indirect = true };
	return (struct abi_place){ .words = is_floating(value) ? 0 : abi_value__all_words(value) };
}

/* Go loads a byte into the assembler's temporary register, which the compiler never reads. */
static bool is_nil_check(const struct insn *insn)
{
	return insn->written == BIT(GO_TEMPORARY) && insn->mems[0].flags == MEM_READ &&
	       insn->mems[0].size == 1;
}

const struct abi powerpc_abi = {
	.caller_saved = BIT(0) | REG_RANGE(3, 12) | REG_RANGE(PPC_LR, PPC_F25 - 1) |
			REG_RANGE(PPC_V0, PPC_V30 - 1),
	.arguments = { 3, 4, 5, 6, 7, 8, 9, 10 },
	.nr_arguments = NR_ARGUMENTS,
	.results = { 3, 4 },
	.goroutine = REG_NONE,
	.indirect_result = REG_NONE,
	.place_argument = place_argument,
	.place_result = place_result,
};

const struct abi powerpc_go_abi = {
	.caller_saved = REG_RANGE(3, 12) | REG_RANGE(14, 29) | REG_RANGE(31, NR_REGS - 1),
	.arguments = { 3, 4, 5, 6, 7, 8, 9, 10, 14, 15, 16, 17 },
	.nr_arguments = 12,
	.results = { 3, 4 },
	.goroutine = 30,
	.is_nil_check = is_nil_check,
	.hook_results = BIT(29),
	.indirect_result = REG_NONE,
};
