/* SPDX-License-Identifier: GPL-2.0-only */
/* The ELF images that hold an object's DWARF: found, checked, unpacked and relocated. */
#ifndef UTIL_OBJECT_DWARF_IMAGE_H
#define UTIL_OBJECT_DWARF_IMAGE_H

#include "util/object/elf-file.h"

struct dwarf_images {
	const struct elf_file *dwarf;
	const struct elf_file *dwz;    /* the part shared with other objects, or NULL */
	const struct elf_file *binary; /* which has .eh_frame */
};

/*
 * The object owns the images. `binary` is NULL if it has no file. The other two are valid only once
 * object__problem() has returned OBJECT_OK.
 */
struct dwarf_images object__dwarf_images(const struct object *object);

#endif
