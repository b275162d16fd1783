/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the reader of DWARF needs of an object beyond object.h. Chiefly that is the ELF images that
 * hold the DWARF: found, checked, unpacked and relocated.
 */
#ifndef UTIL_OBJECT_DWARF_IMAGE_H
#define UTIL_OBJECT_DWARF_IMAGE_H

#include "util/object/elf-file.h"

struct dwarf_images {
	const struct elf_file *dwarf;
	const struct elf_file *dwz;	   /* the part shared with other objects, or NULL */
	const struct elf_file *binary;	   /* which has .eh_frame */
	const struct elf_file *debug_file; /* as it is on disk, or NULL */

	/* For finding the files of split DWARF. */
	const struct object *object;
	const struct object_request *request;
	const char *symfs;	  /* "" if there is none */
	const char *process_root; /* as object__process_root() gives it */
};

/*
 * The object owns the images. `binary` is NULL if it has no file. The other two are valid only once
 * object__problem() has returned OBJECT_OK.
 */
struct dwarf_images object__dwarf_images(const struct object *object);

/* Call this before libdw reads a line table, which is unpacked only then. From any thread. */
void object__load_lines(const struct object *object);

/* The symbols that no address gives: further names for one address, and labels. In no order. */
const struct symbol *object__other_symbols(const struct object *object, size_t *count);

/* What a higher layer keeps for as long as an object lives. Closing the object releases it. */
struct object_attachment {
	void (*release)(struct object_attachment *attachment);
};

/* The place for one, which is NULL at first. The caller does its own locking. */
struct object_attachment **object__attachment(struct object *object);

#endif
