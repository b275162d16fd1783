// SPDX-License-Identifier: GPL-2.0-only
#include "util/object/unpack.h"

#include "lib/pages.h"
#include "lib/parallel.h"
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

/* One section on its way into the image. */
struct part {
	struct packed source;
	u8 *to;
	enum {
		PART_DONE,
		PART_WAITING,
		PART_DEFERRED,
		PART_DAMAGED
	} state;
	const struct elf_file *file;
};

struct unpacking {
	const struct elf_file *file;
	GElf_Ehdr header;
	GElf_Shdr *sections;
	struct part *parts; /* one for each section */
	size_t names_index;
	u8 *image; /* NULL once it has been handed over */
	u64 size;
};

static int plan_image(const struct elf_file *file, struct unpacking *plan, struct error *error)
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
		if (describe_section(file, section, &plan->parts[i].source, error))
			return -1;
		if (plan->size > limit || plan->parts[i].source.unpacked_size > limit - plan->size)
			return decompress__refuse(file->size, error);
		header->sh_name = section->header.sh_name + is_zdebug(section);
		header->sh_type = has_names ? SHT_STRTAB : SHT_PROGBITS;
		header->sh_offset = plan->size;
		header->sh_size = plan->parts[i].source.unpacked_size;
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
static void write_headers(const struct elf_file *file, const struct unpacking *plan, u8 *image)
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

static bool is_line_table(const struct elf_section *section)
{
	return !strcmp(section->name, ".debug_line") || !strcmp(section->name, ".zdebug_line");
}

struct unpacking *unpacking__create(const struct elf_file *file, bool defers_lines,
				    struct error *error)
{
	struct unpacking *plan = xcalloc(1, sizeof(*plan));
	u8 *rest; /* of the image, past any part that waits and may never be filled */

	plan->file = file;
	plan->sections = xcalloc(file->sections.len, sizeof(*plan->sections));
	plan->parts = xcalloc(file->sections.len, sizeof(*plan->parts));
	if (!plan_image(file, plan, error))
		plan->image = decompress__allocate(plan->size, error);
	if (!plan->image) {
		unpacking__destroy(plan);
		return NULL;
	}
	rest = plan->image;
	for (size_t i = 0; i < file->sections.len; i++) {
		struct part *part = &plan->parts[i];

		if (!part->source.bytes)
			continue;
		part->to = plan->image + plan->sections[i].sh_offset;
		part->file = file;
		part->state = defers_lines && is_line_table(&file->sections.items[i]) ?
				      PART_DEFERRED :
				      PART_WAITING;
		if (part->state == PART_DEFERRED) {
			pages__expect_filling(rest, part->to - rest);
			rest = part->to + part->source.unpacked_size;
		}
	}
	pages__expect_filling(rest, plan->image + plan->size - rest);
	write_headers(file, plan, plan->image);
	return plan;
}

void unpacking__destroy(struct unpacking *plan)
{
	if (!plan)
		return;
	free(plan->image);
	free(plan->parts);
	free(plan->sections);
	free(plan);
}

static void fill_part(struct part *part)
{
	size_t size = part->source.unpacked_size;

	part->state = decompress(&part->source, part->to, &size) == UNPACKED &&
				      size == part->source.unpacked_size ?
			      PART_DONE :
			      PART_DAMAGED;
	elf_file__give_back(part->file, part->source.bytes, part->source.size);
}

/* The first job unpacks the largest section, and the second clears pages ahead of it. */
static void run_job(void *context, unsigned int worker __maybe_unused, size_t job)
{
	struct part **parts = context;

	if (job != 1)
		fill_part(parts[job ? job - 1 : 0]);
	else
		pages__fault_in(parts[0]->to, parts[0]->source.unpacked_size);
}

static int compare_sizes(const void *left, const void *right)
{
	const struct part *const *a = left, *const *b = right;

	return COMPARE((*b)->source.size, (*a)->source.size);
}

void unpacking__run(struct unpacking *const *all, size_t count, unsigned int nr_threads)
{
	VEC(struct part *) waiting = { 0 };

	for (size_t i = 0; i < count; i++) {
		for (size_t section = 0; section < all[i]->file->sections.len; section++) {
			if (all[i]->parts[section].state == PART_WAITING)
				vec__push(&waiting, &all[i]->parts[section]);
		}
	}
	/* A section is one stream, so the largest decides how long it takes, and starts first. */
	vec__sort(&waiting, compare_sizes);
	if (waiting.len)
		parallel__run(nr_threads, waiting.len + 1, run_job, waiting.items);
	vec__deinit(&waiting);
}

static int refuse_part(const struct unpacking *plan, size_t index, struct error *error)
{
	return error__set(error, "the compressed data of %s is damaged",
			  plan->file->sections.items[index].name);
}

struct elf_file *unpacking__finish(struct unpacking *plan, struct error *error)
{
	const GElf_Shdr *names = &plan->sections[plan->names_index];
	const struct elf_file *file = plan->file;
	u8 *image = plan->image;

	unpacking__run(&plan, 1, 1);
	for (size_t i = 1; i < file->sections.len; i++) {
		const struct elf_section *section = &file->sections.items[i];

		if (plan->parts[i].state == PART_DAMAGED) {
			refuse_part(plan, i, error);
			return NULL;
		}
		/* The name ".zdebug_x" now starts one byte later: make that ".debug_x". */
		if (plan->parts[i].source.bytes && is_zdebug(section) &&
		    plan->sections[i].sh_name < names->sh_size)
			image[names->sh_offset + plan->sections[i].sh_name] = '.';
	}
	plan->image = NULL;
	return elf_file__adopt(file->path, image, plan->size, error);
}

int unpacking__fill_lines(struct unpacking *plan, struct error *error)
{
	for (struct part *part = plan->parts; part < plan->parts + plan->file->sections.len;
	     part++) {
		if (part->state != PART_DEFERRED)
			continue;
		fill_part(part);
		if (part->state == PART_DAMAGED) {
			memset(part->to, 0, part->source.unpacked_size);
			return refuse_part(plan, part - plan->parts, error);
		}
	}
	return 0;
}

struct elf_file *unpack__dwarf(const struct elf_file *file, struct error *error)
{
	struct unpacking *plan = unpacking__create(file, false, error);
	struct elf_file *image = plan ? unpacking__finish(plan, error) : NULL;

	unpacking__destroy(plan);
	return image;
}
