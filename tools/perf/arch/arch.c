// SPDX-License-Identifier: GPL-2.0-only
/* The list of architectures, and the little that is known of those with no decoder. */
#include "arch/arch.h"

#include <fnmatch.h>

const struct arch *const architectures[] = { &arch_x86_64, &arch_arm64, &arch_ppc64le, &arch_ppc64,
					     NULL };

const struct arch *arch__for_elf(unsigned int machine, bool big_endian)
{
	const struct arch *const *arch = architectures;

	while (*arch && ((*arch)->elf_machine != machine || (*arch)->big_endian != big_endian))
		arch++;
	return *arch;
}

const struct arch *arch__for_uname(const char *machine)
{
	const struct arch *const *arch = architectures;

	while (*arch && fnmatch((*arch)->uname, machine ?: "", 0))
		arch++;
	return *arch;
}

bool arch__machine_runs(const char *machine, unsigned int elf_machine)
{
	static const struct {
		const char *pattern;
		u16 native, compatible;
	} machines[] = {
		{ "x86_64", EM_X86_64, EM_386 },    { "i?86", EM_386, EM_386 },
		{ "aarch64*", EM_AARCH64, EM_ARM }, { "arm*", EM_AARCH64, EM_ARM },
		{ "ppc*", EM_PPC64, EM_PPC },	    { "s390*", EM_S390, EM_S390 },
		{ "riscv*", EM_RISCV, EM_RISCV },
	};

	for (size_t i = 0; machine && i < ARRAY_SIZE(machines); i++)
		if (!fnmatch(machines[i].pattern, machine, 0))
			return elf_machine == machines[i].native ||
			       elf_machine == machines[i].compatible;
	return true;
}

u64 arch__function_start(unsigned int elf_machine, u64 value)
{
	return elf_machine == EM_ARM ? value & ~BIT(0) : value;
}
