// SPDX-License-Identifier: GPL-2.0-only
#include "util/object/boot-image.h"

#include "util/object/build-id.h"
#include "util/object/decompress.h"

/* An EFI program that unpacks the kernel, on any architecture: the kernel's CONFIG_EFI_ZBOOT. */
static struct cursor zboot_payload(struct cursor file)
{
	static const char magic[] = "MZ\0\0zimg";
	const void *start = cursor__take(&file, sizeof(magic) - 1);
	u32 offset = cursor__u32(&file), size = cursor__u32(&file);

	if (file.overrun || memcmp(start, magic, sizeof(magic) - 1) != 0)
		size = 0;
	cursor__seek(&file, offset);
	return cursor__slice(&file, MIN(size, cursor__left(&file)));
}

static int unwrap(struct elf_file *file, struct error *error)
{
	struct cursor bytes = cursor__over(file->bytes, file->size, false);
	struct cursor payload = zboot_payload(bytes);

	for (const struct arch *const *arch = architectures; *arch && !cursor__left(&payload);
	     arch++)
		if ((*arch)->linking->boot_payload)
			payload = (*arch)->linking->boot_payload(bytes);
	if (!cursor__left(&payload))
		return 0;
	if (!decompress__recognises(payload.start, cursor__left(&payload)))
		return error__set(
			error,
			"its kernel is compressed with none of gzip, xz, zstd and lz4 (the kernel's scripts/extract-vmlinux unpacks it for --vmlinux)");
	return elf_file__unpack(file, payload, error);
}

static const struct arch *arch_of_raw_image(const struct elf_file *file)
{
	for (const struct arch *const *arch = architectures; *arch; arch++) {
		const char *magic = (*arch)->linking->raw_image.magic;
		size_t offset = (*arch)->linking->raw_image.magic_offset;

		if (magic && file->size >= offset + strlen(magic) &&
		    !memcmp(file->bytes + offset, magic, strlen(magic)))
			return *arch;
	}
	return NULL;
}

/* Look for the end of a note's header: the type NT_GNU_BUILD_ID, little-endian, and the owner. */
static void find_build_id(struct elf_file *file, const struct build_id *wanted)
{
	static const char mark[] = "\3\0\0\0" ELF_NOTE_GNU;
	const size_t sizes = 2 * sizeof(u32);
	const u8 *end = file->bytes + file->size;

	for (const u8 *at = file->bytes + sizes; (at = memmem(at, end - at, mark, sizeof(mark)));
	     at++) {
		size_t note_size = MIN((size_t)(end - at), sizeof(mark) + BUILD_ID_MAX) + sizes;
		struct build_id id = build_id__of_notes(cursor__over(at - sizes, note_size, false));

		if (id.size && !(wanted->size && build_id__equal(&file->build_id, wanted)))
			file->build_id = id;
	}
}

struct elf_file *boot_image__open(const char *path, const struct build_id *wanted,
				  struct error *error)
{
	struct elf_file *file = elf_file__load(path, error);
	const struct arch *arch;

	if (!file || (file->size >= SELFMAG && !memcmp(file->bytes, ELFMAG, SELFMAG)))
		return elf_file__parse(file, error);
	if (unwrap(file, error)) {
		elf_file__close(file);
		return NULL;
	}
	arch = arch_of_raw_image(file);
	if (!arch)
		return elf_file__parse(file, error);
	file->is_memory = true;
	file->pointer_size = sizeof(u64);
	/* It relocates itself at boot, so the pointers in it are not yet right. */
	file->header = (GElf_Ehdr){ .e_type = ET_DYN, .e_machine = arch->elf_machine };
	find_build_id(file, wanted);
	return file;
}
