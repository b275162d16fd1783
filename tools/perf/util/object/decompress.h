/* SPDX-License-Identifier: GPL-2.0-only */
/* Decompression, within limits that stop a small file from taking all memory. */
#ifndef UTIL_OBJECT_DECOMPRESS_H
#define UTIL_OBJECT_DECOMPRESS_H

#include "lib/error.h"

enum packing {
	PACKING_NONE,
	PACKING_ZLIB,
	PACKING_GZIP,
	PACKING_ZSTD,
	PACKING_XZ,
	PACKING_LZ4 /* its legacy format, which only kernels use */
};

enum unpack_result {
	UNPACKED,
	TOO_LARGE,
	CORRUPT,
	NO_LIBRARY
};

/* Compressed bytes. */
struct packed {
	enum packing packing;
	const u8 *bytes;
	u64 size, unpacked_size;
};

/* Unpack into the `*size` bytes at `to`, and leave in `*size` how many were filled. */
enum unpack_result decompress(const struct packed *from, u8 *to, size_t *size);

/* The most that a file of this size may unpack to. */
u64 decompress__limit(u64 file_size);
/* Set the error for a file that would go past that, and give -1. */
int decompress__refuse(u64 file_size, struct error *error);
/* Zeroed room, to be freed. NULL and an error if this machine has too little memory. */
u8 *decompress__allocate(size_t size, struct error *error);

/* Whether these bytes start as a gzip, zstd, xz or legacy lz4 file does. */
bool decompress__recognises(const u8 *bytes, size_t size);
/*
 * The contents of such a file, to be freed; or NULL and an error that gives the cause only. A few
 * bytes may follow the compressed data, as the size does in a kernel's boot image.
 */
u8 *decompress__file(const u8 *bytes, size_t size, size_t *unpacked_size, struct error *error);

#endif
