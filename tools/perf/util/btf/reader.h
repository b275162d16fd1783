/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * util/debuginfo.h, implemented on BTF: the compact types that kernels carry for BPF. It has every
 * struct and the prototypes of functions, but no local variables, no lines and no units, and in a
 * kernel only the per-CPU globals. So types start from prototypes, and inference does the rest.
 */
#ifndef UTIL_BTF_READER_H
#define UTIL_BTF_READER_H

#include "util/debuginfo.h"

/* The kernel's BTF, which its modules' builds on. A zeroed one is ready. */
struct kernel_btf {
	const struct object *object; /* the recorded kernel, if the caller knows it */
	struct btf_file *file;
	bool is_sought;
	struct error error; /* why there is no `file`, or "" if the kernel has none */
};

/* Call it once all programs that were opened with it are closed. */
void kernel_btf__deinit(struct kernel_btf *kernel);

/*
 * As debug_program__open(), for an object that has code and a decoder. The error does not name the
 * object, and is empty if that has no BTF at all.
 */
struct debug_program *btf_program__open(struct object *object, struct kernel_btf *kernel,
					unsigned int nr_workers, struct error *error);

#endif
