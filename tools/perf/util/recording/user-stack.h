/* SPDX-License-Identifier: GPL-2.0-only */
/* Call chains for `perf record --call-graph dwarf`, which samples registers and the stack's top. */
#ifndef UTIL_RECORDING_USER_STACK_H
#define UTIL_RECORDING_USER_STACK_H

#include "util/dwarf/unwind.h"
#include "util/recording/sample.h"

/*
 * Write the user's part of a call chain, its marker first, and give its length: at most
 * MAX_UNWOUND_FRAMES, and 0 if the sample has that part already or nothing to find it from.
 */
size_t sample__unwind(const struct sample *sample, struct unwinder *unwinder, bool big_endian,
		      u64 *chain);

#endif
