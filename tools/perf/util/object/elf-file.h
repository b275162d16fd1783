/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * An ELF file of either class and byte order, in memory, with its headers checked: the bytes of
 * every section and segment listed here lie within the file.
 */
#ifndef UTIL_OBJECT_ELF_FILE_H
#define UTIL_OBJECT_ELF_FILE_H

#include <gelf.h>
#include <stdio.h>
#include <sys/stat.h>

#include "lib/cursor.h"
#include "lib/map-guard.h"
#include "lib/vec.h"
#include "util/object/object.h"

struct elf_section {
	GElf_Shdr header; /* in a module, sh_addr is where we laid it out */
	const char *name;
	u8 *bytes; /* NULL if it has none in this file */
};

struct elf_file {
	char *path;
	u8 *bytes; /* writable only if the file is relocatable or `is_copy` */
	size_t size;
	bool is_copy;	/* the bytes are on the heap, not a mapping of `path` */
	bool is_memory; /* no ELF file, but a kernel's memory: see kernel-memory.h */
	bool big_endian;
	u8 pointer_size;
	Elf *elf;
	GElf_Ehdr header;
	VEC(struct elf_section) sections; /* by ELF index */
	VEC(GElf_Phdr) segments;
	struct build_id build_id;
	struct stat status; /* these two are zero if there is no file on disk */
	u32 inode_generation;
	struct map_guard guard;
};

struct elf_symbol {
	GElf_Sym entry;
	const char *name;
	const struct elf_section *section; /* NULL if it is undefined, absolute or common */
	u64 address;
};

/* A symbol table section, opened for reading. It is empty if the section is not a sound one. */
struct elf_symtab {
	const struct elf_file *file;
	Elf_Data *entries, *section_indexes;
	const char *names;
	size_t len, names_size;
};

struct elf_relocations {
	Elf_Data *entries;
	size_t len;
	struct elf_symtab symtab;
};

/*
 * Open a regular file for reading, never waiting for a FIFO or a device, and fill in `*status`.
 * Gives the descriptor, or -1 and an error that has the cause only.
 */
int regular_file__open(const char *path, struct stat *status, struct error *error);

/* The same as a stream, or NULL. */
FILE *regular_file__fopen(const char *path, struct error *error);

/* Whether `path` still leads to the file that `before` describes, but that has been written to. */
bool regular_file__was_rewritten(const char *path, const struct stat *before);

/* Map a file, which may be compressed as a whole. NULL and an error that has the cause only. */
struct elf_file *elf_file__open(const char *path, struct error *error);
/* The same for an image on the heap. It takes over `bytes`, even if it fails. */
struct elf_file *elf_file__adopt(const char *path, u8 *bytes, size_t size, struct error *error);
/*
 * The two steps of elf_file__open(), for a file that is wrapped in something else. After the first,
 * only `path`, the bytes and what stat() tells are set. The second takes NULL, and closes the file
 * if it fails.
 */
struct elf_file *elf_file__load(const char *path, struct error *error);
struct elf_file *elf_file__parse(struct elf_file *file, struct error *error);
/* Between those steps: replace its bytes by what `packed`, a part of them, unpacks to. */
int elf_file__unpack(struct elf_file *file, struct cursor packed, struct error *error);
/* Takes NULL. */
void elf_file__close(struct elf_file *file);

/* Whether it was cut short or overwritten in place, so that its bytes are not those it had. */
bool elf_file__has_changed(const struct elf_file *file);

/* If these bytes are in the file and can be read from the disk again, let them leave memory. */
void elf_file__give_back(const struct elf_file *file, const u8 *bytes, size_t size);

/* The first section of this name, or NULL. */
const struct elf_section *elf_file__section(const struct elf_file *file, const char *name);
/* The first section of this SHT_* type, or NULL. */
const struct elf_section *elf_file__section_of_type(const struct elf_file *file, u32 type);
/* Over a section's bytes; empty if `section` is NULL. */
struct cursor elf_file__cursor(const struct elf_file *file, const struct elf_section *section);
/* Store an integer of 1 to 8 bytes in the file's byte order. */
void elf_file__put(const struct elf_file *file, u8 *to, u64 value, size_t size);
/* False for a debug file, whose code sections are placeholders. */
bool elf_file__has_code(const struct elf_file *file);
/* Whether it has a .debug_info that is not empty, compressed or not. */
bool elf_file__has_dwarf(const struct elf_file *file);

/* The symbols of a section, which may be NULL. It borrows from `file`. */
struct elf_symtab elf_file__symtab(const struct elf_file *file, const struct elf_section *section);
/* Read the symbol at `index`. False past the last. */
bool elf_symtab__get(const struct elf_symtab *symtab, size_t index, struct elf_symbol *symbol);

/* Empty unless `section` is of type SHT_RELA, the only kind that our architectures use. */
struct elf_relocations elf_file__relocations(const struct elf_file *file,
					     const struct elf_section *section);

#endif
