/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A file that is read through a mapping, and that someone may cut short or overwrite meanwhile, as
 * a new `perf record -o - >FILE` does.
 *
 * Touching a mapped page past a file's end raises SIGBUS. A handler puts zeros in place of the
 * whole mapping and marks the file, so the reader runs on to its next check. Use these from one
 * thread.
 */
#ifndef UTIL_RECORDING_MAPPED_FILE_H
#define UTIL_RECORDING_MAPPED_FILE_H

#include <signal.h>

#include "lib/base.h"

struct mapped_file {
	u8 *bytes;
	size_t size;
	int fd;
	volatile sig_atomic_t has_changed; /* so what was read from it cannot be trusted */
	u8 ending[256]; /* a copy of its last bytes: appending leaves them, and rewriting does not
			 */
	struct mapped_file *next; /* of all that are open */
};

/* Map the first `size` bytes of a file, and take `fd` over. NULL and errno on failure. */
struct mapped_file *mapped_file__open(int fd, size_t size);
/* Unmap and close the file, and free it. */
void mapped_file__close(struct mapped_file *file);

/* Let the kernel drop its pages, and bring `has_changed` up to date. `bytes` stays valid. */
void mapped_file__refresh(struct mapped_file *file);

#endif
