// SPDX-License-Identifier: GPL-2.0-only
/* An object's address space: what each address holds, and how run-time addresses map into it. */
#include <fnmatch.h>

#include "util/object/internal.h"

static enum region region_of_section(const struct elf_section *section)
{
	/* The kernel's .rodata is marked writable, as is what only relocation writes to. */
	static const struct {
		const char *pattern;
		enum region region;
	} by_name[] = {
		{ ".got*", REGION_GOT },      { ".toc*", REGION_GOT },
		{ ".plt", REGION_GOT },	      { ".iplt", REGION_GOT },
		{ ".branch_lt", REGION_GOT }, { ".rodata*", REGION_READ_ONLY },
		{ ".opd", REGION_READ_ONLY }, { ".data.rel.ro*", REGION_READ_ONLY },
	};

	if (section->header.sh_flags & SHF_EXECINSTR)
		return REGION_CODE;
	for (size_t i = 0; i < ARRAY_SIZE(by_name); i++)
		if (!fnmatch(by_name[i].pattern, section->name, 0))
			return by_name[i].region;
	return section->header.sh_flags & SHF_WRITE ? REGION_DATA : REGION_READ_ONLY;
}

static void add_range(struct object *object, struct address_range range)
{
	if (range.size && range.size <= UINT64_MAX - range.address)
		vec__push(&object->ranges, range);
}

static void add_section(struct object *object, const struct elf_section *section)
{
	const GElf_Shdr *header = &section->header;

	if (!strcmp(section->name, ".data..percpu")) {
		object->traits.per_cpu_start = header->sh_addr;
		object->traits.per_cpu_size = header->sh_size;
		if (!header->sh_addr)
			return;
	}
	/* A .tbss takes no addresses: it overlaps what follows. */
	if (header->sh_flags & SHF_ALLOC && (section->bytes || !(header->sh_flags & SHF_TLS)))
		add_range(object,
			  (struct address_range){ header->sh_addr, header->sh_size, section->bytes,
						  region_of_section(section) });
}

static void add_segment(struct object *object, const GElf_Phdr *segment)
{
	enum region region = segment->p_flags & PF_W ? REGION_DATA : REGION_READ_ONLY;

	if (segment->p_filesz)
		add_range(object,
			  (struct address_range){ segment->p_vaddr, segment->p_filesz,
						  object->binary->bytes + segment->p_offset,
						  segment->p_flags & PF_X ? REGION_CODE : region });
	if (segment->p_memsz > segment->p_filesz)
		add_range(object, (struct address_range){ segment->p_vaddr + segment->p_filesz,
							  segment->p_memsz - segment->p_filesz,
							  NULL, region });
}

/* A position-independent executable is a shared object that says otherwise in its flags. */
static bool is_executable(const struct elf_file *file)
{
	if (file->header.e_type == ET_EXEC)
		return true;
	vec__for_each(segment, &file->segments) {
		struct cursor entries;

		if (segment->p_type != PT_DYNAMIC || !segment->p_filesz)
			continue;
		entries = cursor__over(file->bytes + segment->p_offset, segment->p_filesz,
				       file->big_endian);
		while (cursor__left(&entries)) {
			u64 tag = cursor__uint(&entries, file->pointer_size);
			u64 value = cursor__uint(&entries, file->pointer_size);

			if (tag == DT_DEBUG || (tag == DT_FLAGS_1 && value & DF_1_PIE))
				return true;
		}
	}
	return false;
}

static void find_toc(struct object *object)
{
	const struct elf_section *toc = elf_file__section(object->binary, ".got") ?:
						elf_file__section(object->binary, ".toc");

	object->traits.has_descriptors =
		object->linking->descriptor_section &&
		elf_file__section(object->binary, object->linking->descriptor_section);
	if (object->linking->toc_bias && toc)
		object->traits.toc = toc->header.sh_addr + object->linking->toc_bias;
}

static int compare_ranges(const void *left, const void *right)
{
	const struct address_range *a = left, *b = right;

	return COMPARE(a->address, b->address) ?: COMPARE(a->size, b->size);
}

void object__load_regions(struct object *object)
{
	const struct elf_file *file = object->binary;

	object->traits.is_program = is_executable(file);
	vec__for_each(section, &file->sections)
		add_section(object, section);
	vec__for_each(segment, &file->segments) {
		if (segment->p_type == PT_LOAD && !file->sections.len)
			add_segment(object, segment);
		if (segment->p_type == PT_TLS)
			object->traits.tls_address = segment->p_vaddr;
		if (segment->p_type == PT_TLS && object->traits.is_program) {
			object->traits.tls_size = segment->p_memsz;
			object->traits.tls_align = MAX(segment->p_align, 1);
		}
	}
	vec__sort(&object->ranges, compare_ranges);
	/* An address must have the same bytes whether it is looked up, or read on to from below. */
	vec__for_each(range, &object->ranges)
		if (range != vec__last(&object->ranges))
			range->size = MIN(range->size, range[1].address - range->address);
	find_toc(object);
}

const struct address_range *object__range(const struct object *object, u64 address)
{
	const struct address_range *range =
		sorted__floor(object->ranges.items, object->ranges.len, address, address);

	return range && address - range->address < range->size ? range : NULL;
}

enum region object__region(const struct object *object, u64 address)
{
	const struct address_range *range = object__range(object, address);

	return range ? range->region : REGION_NONE;
}

const u8 *object__bytes(const struct object *object, u64 address, size_t *available)
{
	const struct address_range *range = object__range(object, address);

	*available = 0;
	if (!range || !range->bytes)
		return NULL;
	*available = range->size - (address - range->address);
	return range->bytes + (address - range->address);
}

const u8 *object__decode(const struct object *object, u64 address, struct insn *insn)
{
	const struct arch *arch = object ? object->traits.arch : NULL;
	size_t available;
	const u8 *bytes = arch ? object__bytes(object, address, &available) : NULL;

	if (bytes)
		arch->decode(arch, bytes, available, address, insn);
	return bytes;
}

/* A .bss has no file offsets, but a mapping numbers it as if its segment went on in the file. */
static bool find_offset(const struct object *object, u64 file_offset, bool with_bss, u64 *address)
{
	if (!object->binary)
		return false;
	vec__for_each(segment, &object->binary->segments) {
		u64 size = with_bss ? segment->p_memsz : segment->p_filesz;

		if (segment->p_type == PT_LOAD && file_offset - segment->p_offset < size) {
			*address = segment->p_vaddr + (file_offset - segment->p_offset);
			return true;
		}
	}
	return false;
}

bool object__address_of_offset(const struct object *object, u64 file_offset, u64 *address)
{
	return find_offset(object, file_offset, false, address);
}

bool object__code_segment(const struct object *object, u64 *start, u64 *end)
{
	if (!object->binary)
		return false;
	vec__for_each(segment, &object->binary->segments) {
		if (segment->p_type == PT_LOAD && segment->p_flags & PF_X &&
		    segment->p_offset < *end && segment->p_offset + segment->p_filesz > *start) {
			*start = segment->p_offset;
			*end = segment->p_offset + segment->p_filesz;
			return true;
		}
	}
	return false;
}

bool object__address_in_mapping(const struct object *object, u64 start, u64 file_offset,
				u64 run_time, u64 *address)
{
	*address = run_time;
	if (object->is_jit_map)
		return true;
	if (object->request.kind == OBJECT_KERNEL) {
		if (file_offset)
			*address += object->anchor - file_offset;
		return object->has_anchor;
	}
	if (object->request.kind == OBJECT_MODULE) {
		*address += object->anchor - start;
		return object->has_anchor;
	}
	file_offset += run_time - start;
	return object__address_of_offset(object, file_offset, address) ||
	       find_offset(object, file_offset, true, address);
}
