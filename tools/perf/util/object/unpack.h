/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Decompression of whole files (.ko.xz, .ko.zst, .ko.gz) and of debug sections (zlib, zstd,
 * .zdebug), within limits that stop a small file from taking all memory.
 */
#ifndef UTIL_OBJECT_UNPACK_H
#define UTIL_OBJECT_UNPACK_H

#include "util/object/elf-file.h"

bool unpack__recognises(const u8 *bytes, size_t size);
/* The contents of a compressed file, on the heap. */
u8 *unpack__file(const u8 *bytes, size_t size, size_t *unpacked_size, struct error *error);

bool unpack__has_packed_dwarf(const struct elf_file *file);
/*
 * A new image with the DWARF sections of `file` unpacked, at the same indexes, and no other bytes.
 * libdw cannot be given unpacked sections any other way.
 */
struct elf_file *unpack__dwarf(const struct elf_file *file, struct error *error);
/* For a file that libdw will unpack by itself: fail if it cannot, or if it is past the limits. */
int unpack__check_for_libdw(const struct elf_file *file, struct error *error);

#endif
