/* SPDX-License-Identifier: GPL-2.0-only */
/* Compressed debug sections: SHF_COMPRESSED with zlib or zstd, and the older .zdebug_*. */
#ifndef UTIL_OBJECT_UNPACK_H
#define UTIL_OBJECT_UNPACK_H

#include "util/object/elf-file.h"

/* Whether any section is compressed. */
bool unpack__has_packed_dwarf(const struct elf_file *file);

/*
 * The making of a new image with the DWARF sections of a file unpacked, at the same indexes, and no
 * other bytes: libdw cannot be given unpacked sections any other way.
 */
struct unpacking;

/*
 * Set aside the memory. The file must outlive the result. With `defers_lines`, the line table stays
 * zeroed until unpacking__fill_lines(). NULL and an error if a section is too large.
 */
struct unpacking *unpacking__create(const struct elf_file *file, bool defers_lines,
				    struct error *error);
/* Unpack the sections of them all, side by side on this many threads. Those done are passed over.
 */
void unpacking__run(struct unpacking *const *all, size_t count, unsigned int nr_threads);
/* Run it if need be, and give the image, which the caller closes. NULL and an error at damage. */
struct elf_file *unpacking__finish(struct unpacking *plan, struct error *error);
/* While that image is open. At damage it fails and leaves zeros. A second call does nothing. */
int unpacking__fill_lines(struct unpacking *plan, struct error *error);
/* Takes NULL. */
void unpacking__destroy(struct unpacking *plan);

/* All those steps for one file, on the caller's thread. */
struct elf_file *unpack__dwarf(const struct elf_file *file, struct error *error);

#endif
