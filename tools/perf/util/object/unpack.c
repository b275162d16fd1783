// SPDX-License-Identifier: GPL-2.0-only
#include "util/object/unpack.h"

#include "util/object/decompress.h"

#ifndef ELFCOMPRESS_ZSTD
#define ELFCOMPRESS_ZSTD 2
#endif

#define SECTION_ALIGNMENT sizeof(u64)
#define ZDEBUG_PREFIX ".zdebug_"
#define ZDEBUG_MAGIC "ZLIB"

static bool is_zdebug(const struct elf_section *section)
{
	return !strncmp(section->name, ZDEBUG_PREFIX, strlen(ZDEBUG_PREFIX));
}

/* Whether a section is DWARF that we read. Macros and name indexes are large, and of no use. */
static bool is_wanted(const struct elf_section *section)
{
	static const char *const wanted[] = {
		"abbrev",      "addr",	"aranges",  "frame",	"info",	    "line",
		"line_str",    "loc",	"loclists", "ranges",	"rnglists", "str",
		"str_offsets", "types", "cu_index", "tu_index",
	};
	const char *kind = strchr(section->name, '_');
	size_t length = kind ? strcspn(kind + 1, ".") : 0; /* without any ".dwo" */

	if (!section->bytes || !kind ||
	    (!is_zdebug(section) && strncmp(section->name, ".debug_", strlen(".debug_")) != 0))
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(wanted); i++)
		if (!strncmp(kind + 1, wanted[i], length) && !wanted[i][length])
			return true;
	return false;
}

bool unpack__has_packed_dwarf(const struct elf_file *file)
{
	vec__for_each(section, &file->sections)
		if (is_zdebug(section) || section->header.sh_flags & SHF_COMPRESSED)
			return true;
	return false;
}

static int describe_section(const struct elf_file *file, const struct elf_section *section,
			    struct packed *packed, struct error *error)
{
	struct cursor bytes = elf_file__cursor(file, section);

	packed->unpacked_size = section->header.sh_size;
	if (section->header.sh_flags & SHF_COMPRESSED) {
		u32 type = cursor__u32(&bytes);

		cursor__seek(&bytes, file->pointer_size);
		packed->unpacked_size = cursor__uint(&bytes, file->pointer_size);
		cursor__take(&bytes, file->pointer_size); /* the alignment */
		if (type != ELFCOMPRESS_ZLIB && type != ELFCOMPRESS_ZSTD)
			return error__set(error,
					  "%s has compression type %u, neither zlib nor zstd",
					  section->name, type);
		packed->packing = type == ELFCOMPRESS_ZLIB ? PACKING_ZLIB : PACKING_ZSTD;
	} else if (is_zdebug(section)) {
		cursor__take(&bytes, strlen(ZDEBUG_MAGIC));
		bytes.big_endian = true;
		packed->unpacked_size = cursor__u64(&bytes);
		packed->packing = PACKING_ZLIB;
	}
	packed->bytes = bytes.next;
	packed->size = cursor__left(&bytes);
	return bytes.overrun ? error__set(error, "%s is truncated", section->name) : 0;
}

/* The headers of the new image, and where the bytes of each section come from. */
struct image_plan {
	GElf_Ehdr header;
	GElf_Shdr *sections;
	struct packed *sources;
	size_t names_index;
	u64 size;
};

static int plan_image(const struct elf_file *file, struct image_plan *plan, struct error *error)
{
	u64 limit = decompress__limit(file->size);

	plan->header = file->header;
	plan->header.e_phoff = plan->header.e_phnum = 0;
	plan->header.e_shoff = sizeof(GElf_Ehdr);
	plan->size = sizeof(GElf_Ehdr) + file->sections.len * sizeof(GElf_Shdr);
	elf_getshdrstrndx(file->elf, &plan->names_index);
	plan->sections[0] = file->sections.items[0].header;
	for (size_t i = 1; i < file->sections.len; i++) {
		const struct elf_section *section = &file->sections.items[i];
		bool has_names = i == plan->names_index && section->bytes;
		GElf_Shdr *header = &plan->sections[i];

		*header = (GElf_Shdr){ .sh_type = SHT_NOBITS };
		if (!is_wanted(section) && !has_names)
			continue;
		if (describe_section(file, section, &plan->sources[i], error))
			return -1;
		if (plan->size > limit || plan->sources[i].unpacked_size > limit - plan->size)
			return decompress__refuse(file->size, error);
		header->sh_name = section->header.sh_name + is_zdebug(section);
		header->sh_type = has_names ? SHT_STRTAB : SHT_PROGBITS;
		header->sh_offset = plan->size;
		header->sh_size = plan->sources[i].unpacked_size;
		plan->size += ROUND_UP(header->sh_size, SECTION_ALIGNMENT);
	}
	return 0;
}

static u8 *put(const struct elf_file *file, u8 *to, u64 value, size_t size)
{
	elf_file__put(file, to, value, size);
	return to + size;
}

/* The two ELF classes have the same fields in these headers, and differ only in their widths. */
static void write_headers(const struct elf_file *file, const struct image_plan *plan, u8 *image)
{
	const GElf_Ehdr *header = &plan->header;
	size_t word = file->pointer_size;
	u8 *to = mempcpy(image, header->e_ident, EI_NIDENT);

	to = put(file, to, header->e_type, sizeof(u16));
	to = put(file, to, header->e_machine, sizeof(u16));
	to = put(file, to, header->e_version, sizeof(u32)) + 2 * word; /* no entry or segments */
	to = put(file, to, header->e_shoff, word);
	to = put(file, to, header->e_flags, sizeof(u32));
	to = put(file, to, header->e_ehsize, sizeof(u16)) + 2 * sizeof(u16);
	to = put(file, to, header->e_shentsize, sizeof(u16));
	to = put(file, to, header->e_shnum, sizeof(u16));
	put(file, to, header->e_shstrndx, sizeof(u16));

	to = image + header->e_shoff;
	for (size_t i = 0; i < file->sections.len; i++) {
		const GElf_Shdr *section = &plan->sections[i];

		to = put(file, to, section->sh_name, sizeof(u32));
		to = put(file, to, section->sh_type, sizeof(u32)) +
		     2 * word; /* no flags or address */
		to = put(file, to, section->sh_offset, word);
		to = put(file, to, section->sh_size, word);
		to = put(file, to, section->sh_link, sizeof(u32)) + sizeof(u32) + 2 * word;
	}
}

static int write_sections(const struct elf_file *file, const struct image_plan *plan, u8 *image,
			  struct error *error)
{
	const GElf_Shdr *names = &plan->sections[plan->names_index];

	for (size_t i = 0; i < file->sections.len; i++) {
		const struct packed *source = &plan->sources[i];
		size_t size = source->unpacked_size;

		if (source->bytes &&
		    (decompress(source, image + plan->sections[i].sh_offset, &size) != UNPACKED ||
		     size != source->unpacked_size))
			return error__set(error, "the compressed data of %s is damaged",
					  file->sections.items[i].name);
	}
	/* The name ".zdebug_x" now starts one byte later: make that ".debug_x". */
	for (size_t i = 1; i < file->sections.len; i++)
		if (plan->sources[i].bytes && is_zdebug(&file->sections.items[i]) &&
		    plan->sections[i].sh_name < names->sh_size)
			image[names->sh_offset + plan->sections[i].sh_name] = '.';
	return 0;
}

struct elf_file *unpack__dwarf(const struct elf_file *file, struct error *error)
{
	GElf_Shdr *sections __autofree = xcalloc(file->sections.len, sizeof(*sections));
	struct packed *sources __autofree = xcalloc(file->sections.len, sizeof(*sources));
	struct image_plan plan = { .sections = sections, .sources = sources };
	u8 *image;

	if (plan_image(file, &plan, error))
		return NULL;
	image = decompress__allocate(plan.size, error);
	if (!image)
		return NULL;
	write_headers(file, &plan, image);
	if (write_sections(file, &plan, image, error)) {
		free(image);
		return NULL;
	}
	return elf_file__adopt(file->path, image, plan.size, error);
}
