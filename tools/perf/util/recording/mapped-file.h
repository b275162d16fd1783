/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A file that is read through a mapping, and that someone may cut short or overwrite meanwhile, as
 * a new `perf record -o - >FILE` does.
 */
#ifndef UTIL_RECORDING_MAPPED_FILE_H
#define UTIL_RECORDING_MAPPED_FILE_H

#include "lib/map-guard.h"

struct mapped_file {
	u8 *bytes;
	size_t size;
	int fd;
	bool has_changed; /* so what was read from it cannot be trusted */
	/* A copy of its last bytes: appending leaves them, and rewriting does not. */
	u8 ending[256];
	struct map_guard guard;
};

/* Map the first `size` bytes of a file, and take `fd` over. NULL and errno on failure. */
struct mapped_file *mapped_file__open(int fd, size_t size);
/* Unmap and close the file, and free it. */
void mapped_file__close(struct mapped_file *file);

/* Let the kernel drop its pages, and bring `has_changed` up to date. `bytes` stays valid. */
void mapped_file__refresh(struct mapped_file *file);

#endif
