/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A file of split DWARF: a .dwo file, or a .dwp package of many.
 *
 * libdw reads packages only from version 0.191, and only the first of a .dwo file's sections of one
 * name. So it is never given the file itself. For each .dwo file, packaged or not, it gets an ELF
 * image in memory that has just that file's part of each section.
 */
#ifndef UTIL_DWARF_SPLIT_FILE_H
#define UTIL_DWARF_SPLIT_FILE_H

#include <elfutils/libdw.h>

#include "util/object/elf-file.h"

struct object;
struct split_file;

/*
 * Open a file of `object` for this many workers. NULL if it cannot be read; the error gives the
 * cause only.
 */
struct split_file *split_file__open(const struct object *object, const char *path,
				    unsigned int nr_workers, struct error *error);
/* Frees every handle, and so every entry read through one. Takes NULL too. */
void split_file__close(struct split_file *file);

/* Whether it is a .dwp package. */
bool split_file__is_package(const struct split_file *file);
/* When the file was last written. */
struct timespec split_file__modified_at(const struct split_file *file);

/*
 * The top entry of the compilation unit with this id, in the worker's own handle. Returns 1 if it
 * is found, 0 if the file has no such unit, and -1 if the file is damaged. From any thread.
 */
int split_file__find_unit(struct split_file *file, unsigned int worker, u64 id, Dwarf_Die *die);

/*
 * Follow a reference by signature that libdw could not. A package keeps one copy of each type
 * unit, which may have come from another .dwo file than the reference did. False if there is none.
 */
bool split_file__follow_signature(Dwarf_Attribute *reference, Dwarf_Die *die);

#endif
