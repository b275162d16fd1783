/* SPDX-License-Identifier: GPL-2.0-only */
/* The registers that a sample carries: `perf record --user-regs`, `--intr-regs` or `-g`. */
#ifndef UTIL_RECORDING_REGISTERS_H
#define UTIL_RECORDING_REGISTERS_H

#include "util/recording/sample.h"

/* By perf's register number. False, and `*value` is left alone, if it was not recorded. */
static inline bool sample_regs__get(const struct sample_regs *regs, unsigned int number, u64 *value)
{
	if (regs->abi != PERF_SAMPLE_REGS_ABI_64 || !(regs->mask & BIT(number)))
		return false;
	*value = regs->values[__builtin_popcountll(regs->mask & (BIT(number) - 1))];
	return true;
}

/* Those of the user's code or of the kernel's, as they were at the interrupt. They may be empty. */
static inline const struct sample_regs *sample__regs_of(const struct sample *sample,
							enum cpumode cpumode)
{
	static const struct sample_regs none;

	if (cpumode == CPUMODE_USER && sample->user_regs.abi)
		return &sample->user_regs;
	return cpumode == sample->cpumode ? &sample->interrupt_regs : &none;
}

/* A return address without its signature, which leaves bit 55 to tell the kernel's half. */
static inline u64 arch__strip_signature(const struct arch *arch, u64 address)
{
	u64 bits = arch->sampled->signature_bits;

	return address & BIT(55) ? address | bits : address & ~bits;
}

#endif
