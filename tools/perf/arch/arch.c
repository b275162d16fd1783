// SPDX-License-Identifier: GPL-2.0-only
/* The list of architectures. */
#include <elf.h>

#include "arch/arch.h"

static const struct {
	unsigned int machine;
	const struct arch *arch;
} architectures[] = {
	{ EM_X86_64, &arch_x86_64 },
	{ EM_AARCH64, &arch_arm64 },
	{ EM_PPC64, &arch_ppc64le },
	{ EM_PPC64, &arch_ppc64 },
};

const struct arch *arch__for_elf(unsigned int machine, bool big_endian)
{
	for (size_t i = 0; i < ARRAY_SIZE(architectures); i++) {
		if (architectures[i].machine == machine &&
		    architectures[i].arch->big_endian == big_endian)
			return architectures[i].arch;
	}
	return NULL;
}
