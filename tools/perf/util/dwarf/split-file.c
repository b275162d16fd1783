// SPDX-License-Identifier: GPL-2.0-only
/*
 * All images of a file share one copy of its bytes. Each image starts at a header of its own, and
 * runs over the later headers to the end:
 *
 *	| header 0 | header 1 | ... | section names | the bytes of the sections |
 *
 * The format of packages is in DWARF 5, section 7.3.5, and for DWARF 4 in GCC's DebugFissionDWP.
 */
#include "util/dwarf/split-file.h"

#include <dwarf.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/queue.h>
#include <unistd.h>

#include "lib/hash.h"
#include "util/object/in-use.h"
#include "util/object/unpack.h"

enum section {
	SECTION_NONE,
	SECTION_NAMES,
	SECTION_INFO,
	SECTION_TYPES,
	SECTION_ABBREV,
	SECTION_LINE,
	SECTION_LOC,
	SECTION_LOCLISTS,
	SECTION_RNGLISTS,
	SECTION_STR_OFFSETS,
	SECTION_STR,
	NR_SECTIONS,
};

/* Of one width, so that the array is itself an ELF string table. */
static const char section_names[NR_SECTIONS][24] = {
	[SECTION_NAMES] = ".shstrtab",
	[SECTION_INFO] = ".debug_info.dwo",
	[SECTION_TYPES] = ".debug_types.dwo",
	[SECTION_ABBREV] = ".debug_abbrev.dwo",
	[SECTION_LINE] = ".debug_line.dwo",
	[SECTION_LOC] = ".debug_loc.dwo",
	[SECTION_LOCLISTS] = ".debug_loclists.dwo",
	[SECTION_RNGLISTS] = ".debug_rnglists.dwo",
	[SECTION_STR_OFFSETS] = ".debug_str_offsets.dwo",
	[SECTION_STR] = ".debug_str.dwo",
};

struct image_header {
	Elf64_Ehdr file;
	Elf64_Shdr sections[NR_SECTIONS];
};

struct extent {
	u64 offset, size;
};

/* One .dwo file. */
struct part {
	struct extent sections[NR_SECTIONS]; /* each within the whole section of that name */
	u64 ends[NR_SECTIONS];
	Elf *elf;	 /* these two are made on first use */
	Dwarf **handles; /* one for each worker */
};

struct split_file {
	struct timespec modified_at;
	bool big_endian, is_package;
	u16 machine;
	struct extent sections[NR_SECTIONS]; /* within `memory` */
	u8 *memory;
	size_t size;
	struct map_guard guard; /* of the part of `memory` that maps a package */
	VEC(struct part) parts;
	struct u64map units, types; /* of a package: id or signature -> index of the part + 1 */

	unsigned int nr_workers;
	struct u64map workers; /* handle -> its worker + 1 */
	LIST_ENTRY(split_file) others;
};

/*
 * An entry leads to its handle and no further, so the open packages are listed here to find the one
 * that a handle is of. The lock also guards the making of handles.
 */
static LIST_HEAD(, split_file) packages;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static enum section section_of_column(u32 column, bool is_dwarf5)
{
	switch (column) {
	case DW_SECT_INFO:
		return SECTION_INFO;
	case DW_SECT_INFO + 1: /* DWARF 5 has dropped it, and its name */
		return SECTION_TYPES;
	case DW_SECT_ABBREV:
		return SECTION_ABBREV;
	case DW_SECT_LINE:
		return SECTION_LINE;
	case DW_SECT_LOCLISTS:
		return is_dwarf5 ? SECTION_LOCLISTS : SECTION_LOC;
	case DW_SECT_STR_OFFSETS:
		return SECTION_STR_OFFSETS;
	case DW_SECT_RNGLISTS:
		return is_dwarf5 ? SECTION_RNGLISTS : SECTION_NONE;
	default:
		return SECTION_NONE;
	}
}

/*
 * Add one row of an index to its part, and return the part's index + 1. The units of one .dwo file
 * are known by the abbreviations and strings that they share.
 */
static u64 add_row(struct split_file *file, struct u64map *by_tables, const struct extent *row)
{
	u64 key = row[SECTION_ABBREV].offset << 32 | row[SECTION_STR_OFFSETS].offset;
	struct part *part;

	if (!u64map__get(by_tables, key)) {
		vec__push(&file->parts, (struct part){ 0 });
		u64map__set(by_tables, key, file->parts.len);
	}
	part = &file->parts.items[u64map__get(by_tables, key) - 1];
	for (enum section i = SECTION_INFO; i < SECTION_STR; i++) {
		struct extent *all = &part->sections[i];

		if (!row[i].size || (all->size && i > SECTION_TYPES))
			continue;
		all->offset = all->size ? MIN(all->offset, row[i].offset) : row[i].offset;
		all->size += row[i].size;
		part->ends[i] = MAX(part->ends[i], row[i].offset + row[i].size);
	}
	return u64map__get(by_tables, key);
}

/* An index is a hash table of ids, whose slots name rows in a table of offsets and one of sizes. */
static bool read_index(struct split_file *file, struct cursor index, struct u64map *by_tables,
		       struct u64map *found)
{
	struct cursor start = index;
	bool is_dwarf5 = cursor__u16(&start) == 5, is_known = cursor__u32(&index) == 2 || is_dwarf5;
	u64 nr_columns = cursor__u32(&index), nr_rows = cursor__u32(&index);
	u64 nr_slots = cursor__u32(&index), row_size = nr_columns * sizeof(u32);
	struct cursor ids = cursor__slice(&index, nr_slots * sizeof(u64));
	struct cursor numbers = cursor__slice(&index, nr_slots * sizeof(u32));
	struct cursor columns = cursor__slice(&index, row_size);
	struct cursor offsets = cursor__slice(&index, nr_rows * row_size);
	struct cursor sizes = cursor__slice(&index, nr_rows * row_size);

	if (index.start == index.end)
		return true;
	if (index.overrun || !is_known || nr_columns > DW_SECT_RNGLISTS)
		return false;
	while (cursor__left(&ids)) {
		u64 id = cursor__u64(&ids), number = cursor__u32(&numbers);
		struct extent row[NR_SECTIONS] = { 0 };

		if (!number)
			continue;
		cursor__seek(&offsets, (number - 1) * row_size);
		cursor__seek(&sizes, (number - 1) * row_size);
		for (cursor__seek(&columns, 0); cursor__left(&columns);) {
			struct extent *cell =
				&row[section_of_column(cursor__u32(&columns), is_dwarf5)];

			cell->offset = cursor__u32(&offsets);
			cell->size = cursor__u32(&sizes);
		}
		u64map__set(found, id, add_row(file, by_tables, row));
	}
	return !offsets.overrun;
}

static bool read_package(struct split_file *file, const struct elf_file *elf)
{
	struct u64map by_tables __cleanup(u64map__deinit) = { 0 };

	return read_index(file, elf_file__cursor(elf, elf_file__section(elf, ".debug_cu_index")),
			  &by_tables, &file->units) &&
	       read_index(file, elf_file__cursor(elf, elf_file__section(elf, ".debug_tu_index")),
			  &by_tables, &file->types);
}

/* Copy the sections to `start`, joining those of one name: GCC gives each type unit its own. */
static void copy_sections(struct split_file *file, const struct elf_file *elf, u64 start)
{
	for (enum section i = SECTION_INFO; i < NR_SECTIONS; i++) {
		file->sections[i].offset = start;
		vec__for_each(section, &elf->sections) {
			if (!section->bytes || strcmp(section->name, section_names[i]) != 0)
				continue;
			memcpy(file->memory + start, section->bytes, section->header.sh_size);
			start += section->header.sh_size;
		}
		file->sections[i].size = start - file->sections[i].offset;
	}
}

/* A package may have gigabytes, of which little is read, so it is mapped at `start` instead. */
static int map_sections(struct split_file *file, const struct elf_file *elf, u64 start,
			struct error *error)
{
	struct stat status;
	int fd = regular_file__open(elf->path, &status, error);
	bool is_mapped;

	if (fd < 0)
		return -1;
	is_mapped = status.st_ino == elf->status.st_ino && (size_t)status.st_size == elf->size &&
		    mmap(file->memory + start, elf->size, PROT_READ, MAP_PRIVATE | MAP_FIXED, fd,
			 0) != MAP_FAILED;
	close(fd);
	if (is_mapped)
		map_guard__init(&file->guard, file->memory + start, elf->size);
	for (enum section i = SECTION_INFO; i < NR_SECTIONS; i++) {
		const struct elf_section *section = elf_file__section(elf, section_names[i]);

		if (section && section->bytes)
			file->sections[i] = (struct extent){ start + section->header.sh_offset,
							     section->header.sh_size };
	}
	return is_mapped ? 0 : error__set(error, "it changed while it was read");
}

static int load(struct split_file *file, const struct elf_file *elf, struct error *error)
{
	u64 names, start;

	file->big_endian = elf->big_endian;
	file->machine = elf->header.e_machine;
	file->is_package = elf_file__section(elf, ".debug_cu_index");
	if (!file->is_package)
		vec__push(&file->parts, (struct part){ 0 });
	else if (!read_package(file, elf))
		return error__set(error, "its index of units is damaged");
	names = file->parts.len * sizeof(struct image_header);
	start = ROUND_UP(names + sizeof(section_names), (u64)getpagesize());
	file->size = start + elf->size;
	file->memory = mmap(NULL, file->size, PROT_READ | PROT_WRITE,
			    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
	if (file->memory == MAP_FAILED)
		return error__set(error, "%m");
	file->sections[SECTION_NAMES] = (struct extent){ names, sizeof(section_names) };
	memcpy(file->memory + names, section_names, sizeof(section_names));
	if (file->is_package && !elf->is_copy)
		return map_sections(file, elf, start, error);
	copy_sections(file, elf, start);
	return 0;
}

struct split_file *split_file__open(const struct object *object, const char *path,
				    unsigned int nr_workers, struct error *error)
{
	struct elf_file *elf = elf_file__open(path, error), *unpacked = NULL;
	struct split_file *file;
	int result;

	if (!elf)
		return NULL;
	file = xcalloc(1, sizeof(*file));
	file->memory = MAP_FAILED;
	file->modified_at = elf->status.st_mtim;
	file->nr_workers = nr_workers;
	if (unpack__has_packed_dwarf(elf)) {
		unpacked = unpack__dwarf(elf, error);
		result = unpacked ? load(file, unpacked, error) : -1;
	} else {
		result = load(file, elf, error);
	}
	if (elf_file__has_changed(elf))
		result = error__set(error, "it changed while it was read");
	else if (file->guard.bytes)
		object__watch_file(object, elf);
	elf_file__close(unpacked);
	elf_file__close(elf);
	if (file->is_package) {
		pthread_mutex_lock(&lock);
		LIST_INSERT_HEAD(&packages, file, others);
		pthread_mutex_unlock(&lock);
	}
	if (!result)
		return file;
	split_file__close(file);
	return NULL;
}

void split_file__close(struct split_file *file)
{
	if (!file)
		return;
	if (file->is_package) {
		pthread_mutex_lock(&lock);
		LIST_REMOVE(file, others);
		pthread_mutex_unlock(&lock);
	}
	vec__for_each(part, &file->parts) {
		for (unsigned int i = 0; part->handles && i < file->nr_workers; i++)
			dwarf_end(part->handles[i]);
		free(part->handles);
		elf_end(part->elf);
	}
	map_guard__deinit(&file->guard);
	if (file->memory != MAP_FAILED)
		munmap(file->memory, file->size);
	vec__deinit(&file->parts);
	u64map__deinit(&file->units);
	u64map__deinit(&file->types);
	u64map__deinit(&file->workers);
	free(file);
}

bool split_file__is_package(const struct split_file *file)
{
	return file->is_package;
}

struct timespec split_file__modified_at(const struct split_file *file)
{
	return file->modified_at;
}

/* From the host's byte order to the file's, in place. */
static void encode(const struct split_file *file, void *bytes, size_t size, Elf_Type type)
{
	Elf_Data data = { .d_buf = bytes, .d_type = type, .d_size = size, .d_version = EV_CURRENT };

	elf64_xlatetof(&data, &data, file->big_endian ? ELFDATA2MSB : ELFDATA2LSB);
}

/* NULL if a part lies outside its section, or has another part's units between its own. */
static Elf *make_image(struct split_file *file, size_t index)
{
	struct image_header *header = (struct image_header *)file->memory + index;
	const struct part *part = &file->parts.items[index];
	u64 start = index * sizeof(*header);

	header->file = (Elf64_Ehdr){
		.e_ident = { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64,
			     file->big_endian ? ELFDATA2MSB : ELFDATA2LSB, EV_CURRENT },
		.e_type = ET_REL,
		.e_machine = file->machine,
		.e_version = EV_CURRENT,
		.e_shoff = offsetof(struct image_header, sections),
		.e_ehsize = sizeof(Elf64_Ehdr),
		.e_shentsize = sizeof(Elf64_Shdr),
		.e_shnum = NR_SECTIONS,
		.e_shstrndx = SECTION_NAMES,
	};
	for (enum section i = SECTION_NAMES; i < NR_SECTIONS; i++) {
		bool is_divided = file->is_package && i != SECTION_NAMES && i != SECTION_STR;
		struct extent whole = file->sections[i];
		struct extent own =
			is_divided ? part->sections[i] : (struct extent){ 0, whole.size };

		if (is_divided &&
		    (part->ends[i] != own.offset + own.size || part->ends[i] > whole.size))
			return NULL;
		header->sections[i] = (Elf64_Shdr){
			.sh_name = i * sizeof(section_names[0]),
			.sh_type = i == SECTION_NAMES ? SHT_STRTAB : SHT_PROGBITS,
			.sh_offset = own.size ? whole.offset + own.offset - start : 0,
			.sh_size = own.size,
		};
	}
	encode(file, &header->file, sizeof(header->file), ELF_T_EHDR);
	encode(file, header->sections, sizeof(header->sections), ELF_T_SHDR);
	return elf_memory((char *)header, file->size - start);
}

/* Needs the lock. NULL if the part is damaged. */
static Dwarf *handle_of(struct split_file *file, size_t index, unsigned int worker)
{
	struct part *part = &file->parts.items[index];

	if (!part->handles) {
		part->handles = xcalloc(file->nr_workers, sizeof(Dwarf *));
		part->elf = make_image(file, index);
	}
	if (part->elf && !part->handles[worker]) {
		part->handles[worker] = dwarf_begin_elf(part->elf, DWARF_C_READ, NULL);
		u64map__set(&file->workers, (uintptr_t)part->handles[worker], worker + 1);
	}
	return part->handles[worker];
}

int split_file__find_unit(struct split_file *file, unsigned int worker, u64 id, Dwarf_Die *die)
{
	u64 number = file->is_package ? u64map__get(&file->units, id) : 1, its_id;
	bool has_units = false;
	Dwarf_CU *unit = NULL;
	Dwarf *dwarf;
	u8 kind;

	if (!number)
		return 0;
	pthread_mutex_lock(&lock);
	dwarf = handle_of(file, number - 1, worker);
	pthread_mutex_unlock(&lock);
	while (dwarf && !dwarf_get_units(dwarf, unit, &unit, NULL, &kind, die, NULL)) {
		if (kind != DW_UT_split_compile ||
		    dwarf_cu_info(unit, NULL, NULL, NULL, NULL, &its_id, NULL, NULL))
			continue;
		if (its_id == id)
			return 1;
		has_units = true;
	}
	return has_units && !file->is_package ? 0 : -1;
}

bool split_file__follow_signature(Dwarf_Attribute *reference, Dwarf_Die *die)
{
	Dwarf *from = dwarf_cu_getdwarf(reference->cu), *dwarf = NULL;
	Dwarf_Attribute moved = *reference;
	struct split_file *file;

	if (reference->form != DW_FORM_ref_sig8)
		return false;
	pthread_mutex_lock(&lock);
	LIST_FOREACH(file, &packages, others)
	{
		struct cursor signature =
			cursor__over(reference->valp, sizeof(u64), file->big_endian);
		u64 worker = u64map__get(&file->workers, (uintptr_t)from);
		u64 number = worker ? u64map__get(&file->types, cursor__u64(&signature)) : 0;

		if (number)
			dwarf = handle_of(file, number - 1, worker - 1);
	}
	pthread_mutex_unlock(&lock);
	/* libdw looks a signature up in the file of the reference's unit, whichever unit that is.
	 */
	return dwarf && !dwarf_get_units(dwarf, NULL, &moved.cu, NULL, NULL, NULL, NULL) &&
	       dwarf_formref_die(&moved, die);
}
