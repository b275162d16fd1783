/* SPDX-License-Identifier: GPL-2.0-only */
/* Compressed debug sections: SHF_COMPRESSED with zlib or zstd, and the older .zdebug_*. */
#ifndef UTIL_OBJECT_UNPACK_H
#define UTIL_OBJECT_UNPACK_H

#include "util/object/elf-file.h"

/* Whether any section is compressed. */
bool unpack__has_packed_dwarf(const struct elf_file *file);
/*
 * A new image with the DWARF sections of `file` unpacked, at the same indexes, and no other bytes:
 * libdw cannot be given unpacked sections any other way. The caller closes it. NULL and an error if
 * a section is damaged or too large.
 */
struct elf_file *unpack__dwarf(const struct elf_file *file, struct error *error);

#endif
