// SPDX-License-Identifier: GPL-2.0-only
#include "util/object/elf-file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/fs.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "lib/pages.h"
#include "util/object/build-id.h"
#include "util/object/decompress.h"

int regular_file__open(const char *path, struct stat *status, struct error *error)
{
	int fd;

	/* Merely opening a device can act on it, so look first. */
	if (stat(path, status))
		return error__set(error, "%m");
	if (!S_ISREG(status->st_mode))
		return error__set(error, "it is not a regular file");
	fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
	if (fd < 0 && (errno == EACCES || errno == EPERM) && !status->st_uid && geteuid())
		return error__set(error, "%m (only root may read it)");
	return fd < 0 ? error__set(error, "%m") : fd;
}

FILE *regular_file__fopen(const char *path, struct error *error)
{
	struct stat status;
	int fd = regular_file__open(path, &status, error);

	return fd < 0 ? NULL : fdopen(fd, "r");
}

bool regular_file__was_rewritten(const char *path, const struct stat *before)
{
	struct stat now;

	return !stat(path, &now) && now.st_dev == before->st_dev && now.st_ino == before->st_ino &&
	       (now.st_size != before->st_size ||
		timespec__nanoseconds(now.st_mtim) != timespec__nanoseconds(before->st_mtim));
}

static bool holds(const struct elf_file *file, u64 offset, u64 size)
{
	return offset <= file->size && size <= file->size - offset;
}

static int cut_short(const struct elf_file *file, struct error *error)
{
	return error__set(error, "it is truncated or damaged: its headers point past its %zu bytes",
			  file->size);
}

/* The size of a string table up to its last terminator, below which every index is safe. */
static size_t terminated_size(const struct elf_section *strings)
{
	const u8 *last;

	if (strings->header.sh_type != SHT_STRTAB)
		return 0;
	last = memrchr(strings->bytes, 0, strings->header.sh_size);
	return last ? last - strings->bytes + 1 : 0;
}

static void name_sections(struct elf_file *file)
{
	const struct elf_section *names;
	size_t index, size;

	if (elf_getshdrstrndx(file->elf, &index) || index >= file->sections.len)
		return;
	names = &file->sections.items[index];
	size = terminated_size(names);
	vec__for_each(section, &file->sections)
		if (section->header.sh_name < size)
			section->name = (const char *)names->bytes + section->header.sh_name;
}

static int compare_offsets(const void *left, const void *right)
{
	const GElf_Shdr *a = left, *b = right;

	return COMPARE(a->sh_offset, b->sh_offset);
}

/* Sections that shared bytes could multiply our work, or let a relocation overwrite a name. */
static bool sections_overlap(const struct elf_file *file)
{
	VEC(GElf_Shdr) headers = { 0 };
	bool overlap = false;
	u64 end = 0;

	vec__for_each(section, &file->sections)
		if (section->bytes && section->header.sh_size)
			vec__push(&headers, section->header);
	vec__sort(&headers, compare_offsets);
	vec__for_each(header, &headers) {
		overlap |= header->sh_offset < end;
		end = header->sh_offset + header->sh_size;
	}
	vec__deinit(&headers);
	return overlap;
}

static int read_sections(struct elf_file *file, struct error *error)
{
	const GElf_Ehdr *header = &file->header;
	size_t count;

	if (!holds(file, header->e_shoff, (u64)header->e_shnum * header->e_shentsize) ||
	    elf_getshdrnum(file->elf, &count))
		return cut_short(file, error);
	for (size_t i = 0; i < count; i++) {
		struct elf_section section = { .name = "" };

		if (!gelf_getshdr(elf_getscn(file->elf, i), &section.header))
			return cut_short(file, error);
		if (section.header.sh_type != SHT_NOBITS && section.header.sh_type != SHT_NULL) {
			if (!holds(file, section.header.sh_offset, section.header.sh_size))
				return cut_short(file, error);
			section.bytes = file->bytes + section.header.sh_offset;
		}
		vec__push(&file->sections, section);
	}
	if (sections_overlap(file))
		return error__set(error, "it is damaged: its sections overlap");
	name_sections(file);
	return 0;
}

static int read_segments(struct elf_file *file, struct error *error)
{
	size_t count;

	if (elf_getphdrnum(file->elf, &count))
		return cut_short(file, error);
	for (size_t i = 0; i < count; i++) {
		GElf_Phdr segment;

		if (!gelf_getphdr(file->elf, (int)i, &segment))
			return cut_short(file, error);
		/* A debug file may keep the headers of segments whose bytes it has dropped. */
		if (!segment.p_filesz || holds(file, segment.p_offset, segment.p_filesz))
			vec__push(&file->segments, segment);
		else if (!file->sections.len)
			return cut_short(file, error);
	}
	return 0;
}

static void read_build_id(struct elf_file *file)
{
	vec__for_each(section, &file->sections)
		if (section->header.sh_type == SHT_NOTE && !file->build_id.size)
			file->build_id = build_id__of_notes(elf_file__cursor(file, section));
	vec__for_each(segment, &file->segments)
		if (segment->p_type == PT_NOTE && segment->p_filesz && !file->build_id.size)
			file->build_id = build_id__of_notes(
				cursor__over(file->bytes + segment->p_offset, segment->p_filesz,
					     file->big_endian));
}

static int read_headers(struct elf_file *file, struct error *error)
{
	if (file->size < SELFMAG || memcmp(file->bytes, ELFMAG, SELFMAG) != 0)
		return error__set(error, "it is not an ELF file");
	elf_version(EV_CURRENT);
	file->elf = elf_memory((char *)file->bytes, file->size);
	if (!gelf_getehdr(file->elf, &file->header))
		return error__set(error, "its ELF header is truncated or damaged");
	file->big_endian = file->header.e_ident[EI_DATA] == ELFDATA2MSB;
	file->pointer_size = gelf_getclass(file->elf) == ELFCLASS64 ? sizeof(u64) : sizeof(u32);
	if (read_sections(file, error) || read_segments(file, error))
		return -1;
	read_build_id(file);
	return 0;
}

static void release_bytes(struct elf_file *file)
{
	map_guard__deinit(&file->guard);
	if (file->is_copy)
		free(file->bytes);
	else if (file->bytes)
		munmap(file->bytes, file->size);
}

static int map_bytes(struct elf_file *file, struct error *error)
{
	int fd = regular_file__open(file->path, &file->status, error);
	long generation = 0;
	void *bytes;

	if (fd < 0)
		return -1;
	if (!ioctl(fd, FS_IOC_GETVERSION, &generation))
		memcpy(&file->inode_generation, &generation, sizeof(file->inode_generation));
	bytes = mmap(NULL, file->status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
	if (bytes == MAP_FAILED)
		error__format(error, "%s", file->status.st_size ? strerror(errno) : "it is empty");
	close(fd);
	if (bytes == MAP_FAILED)
		return -1;
	file->bytes = bytes;
	file->size = file->status.st_size;
	map_guard__init(&file->guard, bytes, file->size);
	return 0;
}

int elf_file__unpack(struct elf_file *file, struct cursor packed, struct error *error)
{
	size_t size;
	u8 *bytes = decompress__file(packed.start, cursor__left(&packed), &size, error);

	if (!bytes)
		return -1;
	release_bytes(file);
	file->bytes = bytes;
	file->size = size;
	file->is_copy = true;
	return 0;
}

/* The mapping is private, so relocating a module never reaches the disk. */
static int allow_relocation(struct elf_file *file, struct error *error)
{
	if (file->header.e_type == ET_REL && !file->is_copy &&
	    mprotect(file->bytes, file->size, PROT_READ | PROT_WRITE))
		return error__set(error, "%m");
	return 0;
}

struct elf_file *elf_file__load(const char *path, struct error *error)
{
	struct elf_file *file = xcalloc(1, sizeof(*file));

	file->path = xstrdup(path);
	if (map_bytes(file, error) ||
	    (decompress__recognises(file->bytes, file->size) &&
	     elf_file__unpack(file, cursor__over(file->bytes, file->size, false), error))) {
		elf_file__close(file);
		return NULL;
	}
	return file;
}

struct elf_file *elf_file__parse(struct elf_file *file, struct error *error)
{
	if (file && !read_headers(file, error) && !allow_relocation(file, error))
		return file;
	elf_file__close(file);
	return NULL;
}

struct elf_file *elf_file__open(const char *path, struct error *error)
{
	return elf_file__parse(elf_file__load(path, error), error);
}

struct elf_file *elf_file__adopt(const char *path, u8 *bytes, size_t size, struct error *error)
{
	struct elf_file *file = xmalloc(sizeof(*file));

	*file = (struct elf_file){ xstrdup(path), bytes, size, .is_copy = true };
	return elf_file__parse(file, error);
}

void elf_file__close(struct elf_file *file)
{
	if (!file)
		return;
	elf_end(file->elf);
	release_bytes(file);
	vec__deinit(&file->sections);
	vec__deinit(&file->segments);
	free(file->path);
	free(file);
}

bool elf_file__has_changed(const struct elf_file *file)
{
	return map_guard__has_faulted(&file->guard) ||
	       (!file->is_copy && regular_file__was_rewritten(file->path, &file->status));
}

void elf_file__give_back(const struct elf_file *file, const u8 *bytes, size_t size)
{
	if (!file->is_copy && file->header.e_type != ET_REL &&
	    holds(file, (uintptr_t)bytes - (uintptr_t)file->bytes, size))
		pages__give_back(bytes, size);
}

const struct elf_section *elf_file__section(const struct elf_file *file, const char *name)
{
	vec__for_each(section, &file->sections)
		if (!strcmp(section->name, name))
			return section;
	return NULL;
}

const struct elf_section *elf_file__section_of_type(const struct elf_file *file, u32 type)
{
	vec__for_each(section, &file->sections)
		if (section->header.sh_type == type)
			return section;
	return NULL;
}

struct cursor elf_file__cursor(const struct elf_file *file, const struct elf_section *section)
{
	return cursor__over(section ? section->bytes : NULL, section ? section->header.sh_size : 0,
			    file->big_endian);
}

void elf_file__put(const struct elf_file *file, u8 *to, u64 value, size_t size)
{
	for (size_t i = 0; i < size; i++, value >>= CHAR_BIT)
		to[file->big_endian ? size - 1 - i : i] = (u8)value;
}

bool elf_file__has_code(const struct elf_file *file)
{
	const struct elf_section *text = elf_file__section(file, ".text");

	return !text || text->bytes;
}

bool elf_file__has_dwarf(const struct elf_file *file)
{
	const struct elf_section *info = elf_file__section(file, ".debug_info");

	if (!info)
		info = elf_file__section(file, ".zdebug_info");
	return info && info->bytes && info->header.sh_size;
}

/* A table's entries in the host's byte order, and how many there are. */
static Elf_Data *table_of(const struct elf_file *file, const struct elf_section *section,
			  Elf_Type type, size_t *len)
{
	Elf_Data *data = elf_getdata(elf_getscn(file->elf, section - file->sections.items), NULL);

	if (!data || data->d_type != type)
		return NULL;
	*len = MIN(data->d_size / gelf_fsize(file->elf, type, 1, EV_CURRENT), INT_MAX);
	return data;
}

struct elf_symtab elf_file__symtab(const struct elf_file *file, const struct elf_section *section)
{
	struct elf_symtab symtab = { .file = file };
	const struct elf_section *names, *indexes;
	size_t nr_indexes;

	if (!section || section->header.sh_link >= file->sections.len)
		return symtab;
	symtab.entries = table_of(file, section, ELF_T_SYM, &symtab.len);
	names = &file->sections.items[section->header.sh_link];
	symtab.names = (const char *)names->bytes;
	symtab.names_size = terminated_size(names);
	if (file->sections.len >= SHN_LORESERVE) {
		indexes = elf_file__section_of_type(file, SHT_SYMTAB_SHNDX);
		if (indexes && section->header.sh_type == SHT_SYMTAB)
			symtab.section_indexes = table_of(file, indexes, ELF_T_WORD, &nr_indexes);
	}
	return symtab;
}

bool elf_symtab__get(const struct elf_symtab *symtab, size_t index, struct elf_symbol *symbol)
{
	const struct elf_file *file = symtab->file;
	const GElf_Sym *entry = &symbol->entry;
	Elf32_Word section = SHN_UNDEF;

	if (index >= symtab->len || !gelf_getsymshndx(symtab->entries, symtab->section_indexes,
						      (int)index, &symbol->entry, &section))
		return false;
	if (entry->st_shndx != SHN_XINDEX)
		section = entry->st_shndx < SHN_LORESERVE ? entry->st_shndx : SHN_UNDEF;
	symbol->name = entry->st_name < symtab->names_size ? symtab->names + entry->st_name : "";
	symbol->section = NULL;
	symbol->address = entry->st_value;
	if (section != SHN_UNDEF && section < file->sections.len) {
		symbol->section = &file->sections.items[section];
		if (file->header.e_type == ET_REL)
			symbol->address += symbol->section->header.sh_addr;
	}
	return true;
}

struct elf_relocations elf_file__relocations(const struct elf_file *file,
					     const struct elf_section *section)
{
	struct elf_relocations relocations = { 0 };

	if (section->header.sh_type != SHT_RELA || section->header.sh_link >= file->sections.len)
		return relocations;
	relocations.entries = table_of(file, section, ELF_T_RELA, &relocations.len);
	relocations.symtab = elf_file__symtab(file, &file->sections.items[section->header.sh_link]);
	return relocations;
}
