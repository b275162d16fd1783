// SPDX-License-Identifier: GPL-2.0-only
#include "util/object/kernel-memory.h"

#include <unistd.h>

#define CODE (SHF_ALLOC | SHF_EXECINSTR)

/* Without CONFIG_KALLSYMS_ALL, only the first has its symbols. */
static const struct bounds {
	const char *name, *start, *end;
	u64 flags; /* a writable section gets no bytes: they would be those of another moment */
} section_bounds[] = {
	{ ".text", "_stext", "_etext", CODE },
	{ ".rodata", "__start_rodata", "__end_rodata", SHF_ALLOC },
	{ ".data", "_sdata", "_edata", SHF_ALLOC | SHF_WRITE },
	{ ".data..percpu", "__per_cpu_start", "__per_cpu_end", SHF_ALLOC | SHF_WRITE },
	{ ".bss", "__bss_start", "__bss_stop", SHF_ALLOC | SHF_WRITE },
};

static u64 address_of(const struct symbol_table *symbols, const char *name)
{
	const struct symbol *symbol = name ? symbol_table__find_named(symbols, name) : NULL;

	return symbol ? symbol->address : 0;
}

static void add_section(struct elf_file *file, const struct bounds *bounds, u64 start, u64 end)
{
	struct elf_section section = {
		.header = { .sh_type = SHT_NOBITS,
			    .sh_flags = bounds->flags,
			    .sh_addr = start,
			    .sh_size = end - start },
		.name = bounds->name,
	};

	/* Per-CPU variables may be linked from 0, an address that kallsyms cannot tell from a
	 * hidden one. */
	if (end > start && end - start <= MAX_KERNEL_SECTION_SIZE)
		vec__push(&file->sections, section);
}

/* Add each section whose bounds are known, with no bytes yet. The code is the first. */
static int add_sections(struct elf_file *file, const struct symbol_table *symbols,
			struct error *error)
{
	const struct arch *arch = arch__for_elf(file->header.e_machine, file->big_endian);

	for (size_t i = 0; i < ARRAY_SIZE(section_bounds); i++) {
		add_section(file, &section_bounds[i], address_of(symbols, section_bounds[i].start),
			    address_of(symbols, section_bounds[i].end));
		if (!file->sections.len)
			return error__set(error,
					  "the kallsyms for it does not say where its code is");
	}
	if (arch && !elf_file__section(file, ".rodata"))
		add_section(file, &section_bounds[1], address_of(symbols, "_etext"),
			    address_of(symbols, arch->linking->raw_image.after_constants));
	return 0;
}

static bool needs_bytes(const struct elf_section *section)
{
	return !(section->header.sh_flags & SHF_WRITE);
}

static void set_bytes(struct elf_section *section, u8 *bytes, u64 available)
{
	section->header.sh_type = SHT_PROGBITS;
	section->header.sh_size = MIN(section->header.sh_size, available);
	section->bytes = bytes;
}

/* The size of the BTF whose header `bytes` is at, or 0 if its parts do not follow each other. */
static u64 btf_size(struct cursor bytes)
{
	__maybe_unused u32 magic_and_version = cursor__u32(&bytes);
	u64 header_size = cursor__u32(&bytes), types = cursor__u32(&bytes);
	u64 types_size = cursor__u32(&bytes), strings = cursor__u32(&bytes);
	u64 size = header_size + strings + cursor__u32(&bytes);

	cursor__seek(&bytes, size);
	return bytes.overrun || types || strings != types_size ? 0 : size;
}

/*
 * Its own symbols are missing from most kallsyms, so look for its header. BPF programs that are
 * built into the kernel have theirs too, but those are far smaller.
 */
static void add_btf(struct elf_file *file)
{
	const char *magic = file->big_endian ? "\xeb\x9f\1" : "\x9f\xeb\1";
	struct cursor constants = elf_file__cursor(file, elf_file__section(file, ".rodata"));
	struct elf_section btf = { .header.sh_type = SHT_PROGBITS, .name = ".BTF" };

	for (u8 *at = (u8 *)constants.start;
	     (at = memmem(at, constants.end - at, magic, sizeof(u32))); at++) {
		u64 size = btf_size(cursor__over(at, constants.end - at, file->big_endian));

		if (size > btf.header.sh_size) {
			btf.header.sh_size = size;
			btf.bytes = at;
		}
	}
	if (btf.bytes)
		vec__push(&file->sections, btf);
}

int kernel_memory__describe_image(struct elf_file *image, const struct symbol_table *symbols,
				  struct error *error)
{
	const struct arch *arch = arch__for_elf(image->header.e_machine, image->big_endian);
	u64 base = address_of(symbols, "_text") ?:
			   address_of(symbols, "_stext") - arch->linking->raw_image.stext_offset;

	if (add_sections(image, symbols, error))
		return -1;
	vec__for_each(section, &image->sections) {
		u64 offset = section->header.sh_addr - base;

		if (!needs_bytes(section))
			continue;
		if (offset > image->size || section->header.sh_size > image->size - offset)
			return error__set(error, "it is truncated: it ends within the kernel's %s",
					  section->name);
		set_bytes(section, image->bytes + offset, UINT64_MAX);
	}
	add_btf(image);
	return 0;
}

/* Fill a section from the segment that holds its start, if there is one. */
static int read_section(Elf *kcore, int fd, struct elf_section *section, u8 *to,
			struct error *error)
{
	GElf_Phdr segment;

	for (int i = 0; gelf_getphdr(kcore, i, &segment); i++) {
		u64 offset = section->header.sh_addr - segment.p_vaddr;

		if (segment.p_type != PT_LOAD || offset >= segment.p_filesz)
			continue;
		set_bytes(section, to, segment.p_filesz - offset);
		for (u64 done = 0; done < section->header.sh_size;) {
			ssize_t size = pread(fd, to + done, section->header.sh_size - done,
					     (off_t)(segment.p_offset + offset + done));

			if (size <= 0)
				return size ? error__set(error, "%m") :
					      error__set(error, "it is truncated");
			done += size;
		}
		return 0;
	}
	return section->header.sh_flags == CODE ?
		       error__set(error, "it does not have the kernel's code") :
		       0;
}

/* /proc/kcore claims terabytes and cannot be mapped, so only the parts that we need are read. */
static int read_kcore(struct elf_file *file, Elf *kcore, int fd, const struct symbol_table *symbols,
		      struct error *error)
{
	u8 *next;

	if (!gelf_getehdr(kcore, &file->header))
		return error__set(error, "it is not an ELF file");
	file->big_endian = file->header.e_ident[EI_DATA] == ELFDATA2MSB;
	file->pointer_size = gelf_getclass(kcore) == ELFCLASS64 ? sizeof(u64) : sizeof(u32);
	if (add_sections(file, symbols, error))
		return -1;
	vec__for_each(section, &file->sections)
		file->size += needs_bytes(section) ? section->header.sh_size : 0;
	next = file->bytes = xcalloc(1, file->size);
	vec__for_each(section, &file->sections) {
		if (!needs_bytes(section))
			continue;
		if (read_section(kcore, fd, section, next, error))
			return -1;
		next += section->header.sh_size;
	}
	add_btf(file);
	return 0;
}

struct elf_file *kernel_memory__read_kcore(int fd, const char *path,
					   const struct symbol_table *symbols, struct error *error)
{
	struct elf_file *file = xmalloc(sizeof(*file));
	Elf *kcore;

	*file = (struct elf_file){ xstrdup(path), .is_copy = true, .is_memory = true };
	elf_version(EV_CURRENT);
	kcore = elf_begin(fd, ELF_C_READ, NULL);
	if (read_kcore(file, kcore, fd, symbols, error)) {
		elf_file__close(file);
		file = NULL;
	}
	elf_end(kcore);
	return file;
}
