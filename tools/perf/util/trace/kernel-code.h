/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The kernel's code as it ran.
 *
 * Linux rewrites itself at boot and afterwards: ftrace's calls become nops, static keys become
 * jumps, retpolines and return thunks become plain branches. A trace that is followed through
 * vmlinux would take paths that never ran, often with no mismatch to show it. So the code comes
 * from the copy that `perf record --kcore` makes, kept up to date by the TEXT_POKE records.
 */
#ifndef UTIL_TRACE_KERNEL_CODE_H
#define UTIL_TRACE_KERNEL_CODE_H

#include "lib/vec.h"
#include "util/recording/aux.h"

struct kernel_segment {
	u64 address, size;
	u8 *bytes;
};

/* Zeroed, it has no copy. */
struct kernel_code {
	u8 *image;			     /* the whole file */
	VEC(struct kernel_segment) segments; /* by address */
};

/* Read the copy at `path`, unless that is NULL. One that cannot be read gives a warning. */
void kernel_code__init(struct kernel_code *code, struct recording *recording, const char *path);
/* Free the copy, and go on without one. */
void kernel_code__deinit(struct kernel_code *code);

/* The bytes from a run-time address to the end of their segment, or NULL. They may be changed. */
u8 *kernel_code__bytes(const struct kernel_code *code, u64 address, size_t *available);

/* Whether the code of this kernel or module differs, once it runs, from what its file holds. */
bool dso__is_rewritten(struct dso *dso);

#endif
