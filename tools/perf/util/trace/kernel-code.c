// SPDX-License-Identifier: GPL-2.0-only
#include "util/trace/kernel-code.h"

#include "util/object/dwarf-image.h"
#include "util/object/elf-file.h"

static int compare_segments(const void *left, const void *right)
{
	const struct kernel_segment *a = left, *b = right;

	return COMPARE(a->address, b->address);
}

void kernel_code__init(struct kernel_code *code, struct recording *recording, const char *path)
{
	struct elf_file *file;
	struct error error;

	if (!path)
		return;
	file = elf_file__open(path, &error);
	if (!file) {
		recording__warn(recording, "its kcore_dir/kcore cannot be used: %s", error.message);
		return;
	}
	code->image = memcpy(xmalloc(file->size), file->bytes, file->size);
	vec__for_each(segment, &file->segments) {
		if (segment->p_type == PT_LOAD && segment->p_filesz)
			vec__push(&code->segments,
				  (struct kernel_segment){ segment->p_vaddr, segment->p_filesz,
							   code->image + segment->p_offset });
	}
	vec__sort(&code->segments, compare_segments);
	elf_file__close(file);
}

void kernel_code__deinit(struct kernel_code *code)
{
	free(code->image);
	code->image = NULL;
	vec__deinit(&code->segments);
}

u8 *kernel_code__bytes(const struct kernel_code *code, u64 address, size_t *available)
{
	const struct kernel_segment *segment =
		sorted__floor(code->segments.items, code->segments.len, address, address);

	if (!segment || address - segment->address >= segment->size)
		return NULL;
	*available = segment->size - (address - segment->address);
	return segment->bytes + (address - segment->address);
}

bool dso__is_rewritten(struct dso *dso)
{
	/* The tables of the places to rewrite. Every real kernel has one or more. */
	static const char *const sections[] = {
		".altinstructions", ".parainstructions",	   ".retpoline_sites",
		".return_sites",    ".static_call_sites",	   "__jump_table",
		"__mcount_loc",	    "__patchable_function_entries"
	};
	static const char *const symbols[] = { "__start___jump_table", "__start_mcount_loc",
					       "__start_static_call_sites", "__alt_instructions" };
	struct object *object = dso->kind == DSO_KERNEL ? dso__object(dso) : NULL;
	const struct elf_file *file = object ? object__dwarf_images(object).binary : NULL;

	for (size_t i = 0; file && i < ARRAY_SIZE(sections); i++) {
		if (elf_file__section(file, sections[i]))
			return true;
	}
	for (size_t i = 0; file && i < ARRAY_SIZE(symbols); i++) {
		if (object__find_named(object, symbols[i]))
			return true;
	}
	/* Only the loader knows where a module's calls into the kernel go. */
	return dso->kind == DSO_MODULE;
}
