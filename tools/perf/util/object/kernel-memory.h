/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A kernel that we have only as memory: /proc/kcore, the copy of it that `perf record --kcore`
 * makes, or a raw boot image. Memory has no sections, so they are made from the symbols that bound
 * them, and the rest of this folder sees an ELF file like any other. Its addresses are those of the
 * kallsyms, so run-time ones. The BTF among its constants becomes a section .BTF.
 */
#ifndef UTIL_OBJECT_KERNEL_MEMORY_H
#define UTIL_OBJECT_KERNEL_MEMORY_H

#include "util/object/elf-file.h"
#include "util/object/symbols.h"

/*
 * A file with the code and constants of the kcore that is open as `fd`. `symbols` must be from the
 * same boot. NULL and an error that has the cause only.
 */
struct elf_file *kernel_memory__read_kcore(int fd, const char *path,
					   const struct symbol_table *symbols, struct error *error);

/* Give sections to a raw image from boot_image__open(). The error has the cause only. */
int kernel_memory__describe_image(struct elf_file *image, const struct symbol_table *symbols,
				  struct error *error);

#endif
