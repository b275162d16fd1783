// SPDX-License-Identifier: GPL-2.0-only
/* The header is laid out in section 6.2.4 of the DWARF standard. */
#include "util/dwarf/source-files.h"

struct path_entry {
	const char *name; /* NULL if it cannot be read */
	u64 folder;	  /* of a file */
	const char *path; /* once the two have been joined */
};

typedef VEC(struct path_entry) path_entries;

struct file_table {
	struct path_entry *folders, *files;
	size_t nr_folders, nr_files;
};

struct header {
	const struct die_unit *unit;
	struct cursor bytes;
	struct unit_encoding encoding;
};

/* Step over the fields that come before the folders. */
static struct header open_header(const struct die_unit *unit, u64 offset)
{
	struct cursor bytes = die_unit__section(unit, ".debug_line");
	struct unit_encoding encoding = { .offset_size = sizeof(u32) };

	/* A split type unit has no skeleton, and so a table of its own. */
	if (!cursor__left(&bytes))
		bytes = die_unit__section(unit, ".debug_line.dwo");
	cursor__seek(&bytes, offset);
	if (cursor__u32(&bytes) == DWARF64_MARK) {
		encoding.offset_size = sizeof(u64);
		cursor__u64(&bytes);
	}
	encoding.version = cursor__u16(&bytes);
	cursor__take(&bytes, encoding.version >= 5 ? 2 : 0); /* sizes of an address and a segment */
	bytes = cursor__slice(&bytes, cursor__uint(&bytes, encoding.offset_size));
	cursor__take(&bytes, encoding.version >= 4 ? 5 : 4); /* how the rows are encoded */
	cursor__take(&bytes, cursor__u8(&bytes) - 1U);	     /* the operands of each opcode */
	return (struct header){ unit, bytes, encoding };
}

/* Before DWARF 5, a list ends with an empty name, and its entries are numbered from 1. */
static void read_fixed_list(struct header *header, bool is_of_files, const char *first,
			    path_entries *list)
{
	const char *name;

	vec__push(list, (struct path_entry){ .name = first });
	while ((name = cursor__string(&header->bytes)) && *name) {
		vec__push(list, (struct path_entry){ .name = name });
		if (!is_of_files)
			continue;
		vec__last(list)->folder = cursor__uleb128(&header->bytes);
		cursor__uleb128(&header->bytes); /* when it was changed */
		cursor__uleb128(&header->bytes); /* its length */
	}
}

static u64 read_number(struct header *header, u64 form)
{
	u8 size = form__size(form, header->encoding);

	if (form == DW_FORM_udata || form == DW_FORM_strx)
		return cursor__uleb128(&header->bytes);
	if (size <= sizeof(u64))
		return cursor__uint(&header->bytes, size);
	/* Nothing can be read past a form that is not known. */
	cursor__take(&header->bytes, form == DW_FORM_block ? cursor__uleb128(&header->bytes) :
				     size == SIZE_VARIES   ? UINT64_MAX :
							     size);
	return 0;
}

static const char *read_text(struct header *header, u64 form)
{
	struct cursor strings = cursor__over(NULL, 0, false);

	if (form == DW_FORM_string)
		return cursor__string(&header->bytes);
	if (form == DW_FORM_line_strp || form == DW_FORM_strp)
		strings = die_unit__section(header->unit, form == DW_FORM_strp ? ".debug_str" :
										 ".debug_line_str");
	cursor__seek(&strings, read_number(header, form));
	return cursor__string(&strings);
}

/* In DWARF 5, a list starts with what each entry holds, and in which forms. */
static void read_described_list(struct header *header, path_entries *list)
{
	u8 nr_parts = cursor__u8(&header->bytes);
	const struct cursor parts = header->bytes;
	u64 count;

	for (unsigned int i = 0; i < 2U * nr_parts; i++)
		cursor__uleb128(&header->bytes);
	count = cursor__uleb128(&header->bytes);
	for (count = MIN(count, cursor__left(&header->bytes)); count; count--) {
		struct path_entry entry = { .name = NULL };
		struct cursor part = parts;

		for (u8 i = 0; i < nr_parts; i++) {
			u64 content = cursor__uleb128(&part), form = cursor__uleb128(&part);

			if (content == DW_LNCT_path)
				entry.name = read_text(header, form);
			else if (content == DW_LNCT_directory_index)
				entry.folder = read_number(header, form);
			else if (form == DW_FORM_string)
				cursor__string(&header->bytes);
			else
				read_number(header, form);
		}
		if (header->bytes.overrun)
			return;
		vec__push(list, entry);
	}
}

static struct file_table *read_files(const struct die_unit *unit, u64 offset, const char *folder)
{
	struct file_table *found = arena__new(&unit->all->arena, struct file_table);
	struct header header = open_header(unit, offset);
	path_entries folders = { 0 }, files = { 0 };

	if (header.encoding.version == 5) {
		read_described_list(&header, &folders);
		read_described_list(&header, &files);
	} else if (header.encoding.version >= 2 && header.encoding.version < 5) {
		read_fixed_list(&header, false, folder, &folders);
		read_fixed_list(&header, true, NULL, &files);
	}
	*found = (struct file_table){ arena__copy_vec(&unit->all->arena, &folders),
				      arena__copy_vec(&unit->all->arena, &files), folders.len,
				      files.len };
	vec__deinit(&folders);
	vec__deinit(&files);
	return found;
}

/* Thousands of type units may share one table. */
static struct file_table *files_of(const struct die_unit *unit)
{
	struct die top = die__top(&(struct die){ .unit = unit });
	struct file_table *known;
	Dwarf_Attribute attribute;
	const char *folder;
	Dwarf_Word offset;
	u64 key;

	if (dwarf_formudata(die__attribute(&top, DW_AT_stmt_list, &attribute), &offset))
		return NULL;
	folder = dwarf_formstring(die__attribute(&top, DW_AT_comp_dir, &attribute));
	key = hash__add(hash__add(hash__add(0, (uintptr_t)dwarf_cu_getdwarf(unit->cu)), offset),
			!folder);
	known = u64map__get_pointer(&unit->all->source_files, key);
	if (!known) {
		known = read_files(unit, offset, folder);
		u64map__set_pointer(&unit->all->source_files, key, known);
	}
	return known;
}

const char *die_unit__source_file(const struct die_unit *unit, u64 number)
{
	struct file_table *known = files_of(unit);
	struct path_entry *file = known && number < known->nr_files ? &known->files[number] : NULL;
	const char *folder;

	if (!file || !file->name || file->folder >= known->nr_folders)
		return NULL;
	folder = *file->name == '/' ? NULL : known->folders[file->folder].name;
	if (!file->path)
		file->path = folder ?
				     arena__printf(&unit->all->arena, "%s/%s", folder, file->name) :
				     file->name;
	return file->path;
}
