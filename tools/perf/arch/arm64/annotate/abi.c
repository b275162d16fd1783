// SPDX-License-Identifier: GPL-2.0-only
/* arm64's calling conventions: AAPCS64, and Go's. */
#include <stdlib.h>
#include <string.h>

#include "arch/arm64/annotate/arm64.h"

#define NR_ARGUMENTS 8
#define LARGEST_IN_REGISTERS 16
#define GO_TEMPORARY 27

/* A float, or a homogeneous aggregate of up to four, is in the floating-point registers. */
static bool is_floating(const struct abi_value *value)
{
	return value->nr_floats && value->nr_floats <= 4;
}

static struct abi_place place_result(const struct abi_value *value,
				     bool has_descriptors __maybe_unused)
{
	if (is_floating(value))
		return (struct abi_place){ 0 };
	if (value->size > LARGEST_IN_REGISTERS)
		return (struct abi_place){ .words = 1, .is_indirect = true };
	return (struct abi_place){ .words = abi_value__all_words(value) };
}

/* Once an argument has gone to the stack for lack of registers, no later one takes any. */
static struct abi_place place_argument(const struct abi_value *value, struct abi_taken *taken)
{
	struct abi_place place = place_result(value, false);
	int count = __builtin_popcount(place.words);

	place.first = count == 2 && value->member_alignment >= 16 ? ROUND_UP(taken->integers, 2) :
								    taken->integers;
	taken->integers = MIN(place.first + count, NR_ARGUMENTS);
	return place.first + count <= NR_ARGUMENTS ? place : (struct abi_place){ 0 };
}

/* Go loads a byte into the assembler's temporary register, which the compiler never reads. */
static bool is_nil_check(const struct insn *insn)
{
	return insn->written == BIT(GO_TEMPORARY) && insn->mems[0].flags == MEM_READ &&
	       insn->mems[0].size == 1;
}

const struct abi arm64_abi = {
	.caller_saved = REG_RANGE(0, 18) | BIT(ARM64_LR) | REG_RANGE(ARM64_V0, ARM64_V0 + 7) |
			REG_RANGE(ARM64_V0 + 16, ARM64_V0 + 31),
	.arguments = { 0, 1, 2, 3, 4, 5, 6, 7 },
	.nr_arguments = NR_ARGUMENTS,
	.place_argument = place_argument,
	.place_result = place_result,
	.results = { 0, 1 },
	.goroutine = REG_NONE,
	.indirect_result = 8,
};

const struct abi arm64_go_abi = {
	.caller_saved = REG_RANGE(0, 27) | BIT(ARM64_LR) | REG_RANGE(ARM64_V0, ARM64_V0 + 31),
	.arguments = { 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15 },
	.nr_arguments = 16,
	.results = { 0, 1 },
	.goroutine = 28,
	.is_nil_check = is_nil_check,
	.hook_results = BIT(25),
	.indirect_result = REG_NONE,
};

/*
 * With -moutline-atomics, the default, an atomic is a call such as __aarch64_ldadd8_relax(value,
 * address). A compare-and-swap has two values before the address, of two registers each if they
 * are 16 bytes.
 */
bool arm64__is_atomic_routine(const char *name, u8 *argument, u8 *size)
{
	static const char *const operations[] = {
		"cas", "swp", "ldadd", "ldclr", "ldeor", "ldset"
	};
	static const char prefix[] = "__aarch64_";

	if (strncmp(name, prefix, strlen(prefix)) != 0)
		return false;
	name += strlen(prefix);
	for (size_t i = 0; i < ARRAY_SIZE(operations); i++) {
		if (strncmp(name, operations[i], strlen(operations[i])) != 0)
			continue;
		*size = strtoul(name + strlen(operations[i]), NULL, 10);
		*argument = (strcmp(operations[i], "cas") == 0 ? 2 : 1) * (*size == 16 ? 2 : 1);
		return *size;
	}
	return false;
}
