// SPDX-License-Identifier: GPL-2.0-only
#include "util/object/kernel-code.h"

#include <unistd.h>

#include "util/object/kernel-memory.h"
#include "util/object/kernel.h"

#define LIVE_KCORE "/proc/kcore"

/* Why no kallsyms gave symbols, and what to do about that. */
static const char *why_no_kallsyms(const struct object *object)
{
	if (kernel__is_running(object))
		return "it has no symbols, and " LIVE_KALLSYMS
		       " hides its addresses from this user (root may see them)";
	return "it has no symbols, and the build-id cache has no kallsyms for it (`perf archive` or `perf record --kcore` keeps one)";
}

/* Code and symbols must be from one boot, since KASLR moves them. */
static void try_kcore(struct object *object, struct finder *finder, bool is_live)
{
	const char *path = is_live ? LIVE_KCORE : object->request.kcore;
	struct error cause;
	struct stat status;
	int fd;

	if (finder->found || !path || access(path, F_OK) ||
	    (is_live && !kernel__is_running(object)))
		return;
	fd = regular_file__open(path, &status, &cause);
	if (fd >= 0 && (is_live ? object__load_kallsyms(object, LIVE_KALLSYMS, NULL) :
				  kernel__load_recorded_kallsyms(object, NULL)))
		finder->found = kernel_memory__read_kcore(fd, path, &object->symbols, &cause);
	else if (fd >= 0)
		error__format(&cause, "the kallsyms beside it is missing, or hides its addresses");
	if (fd >= 0)
		close(fd);
	if (finder->found)
		return;
	finder__refuse(finder, path, fd < 0 ? OBJECT_MISSING : OBJECT_DAMAGED, cause.message);
	symbol_table__deinit(&object->symbols);
}

void kernel_code__finish_raw_image(struct object *object, struct finder *finder)
{
	struct elf_file *image = finder->found;
	struct error cause;

	if (!image || !image->is_memory || image->sections.len)
		return;
	if (!kernel__load_kallsyms(object))
		finder__refuse(finder, image->path, OBJECT_NO_DEBUG_INFO, why_no_kallsyms(object));
	else if (kernel_memory__describe_image(image, &object->symbols, &cause))
		finder__refuse(finder, image->path, OBJECT_DAMAGED, cause.message);
	else
		return;
	symbol_table__deinit(&object->symbols);
	elf_file__close(image);
	finder->found = NULL;
}

static void try_boot_images(struct object *object, struct finder *finder)
{
	static const char *const places[][2] = {
		{ "/boot/vmlinuz-", "" },
		{ "/boot/Image-", "" },
		{ "/lib/modules/", "/vmlinuz" },
	};
	struct utsname host;
	const char *release = kernel__release(object, &host);

	for (size_t i = 0; release && i < ARRAY_SIZE(places); i++) {
		finder__try(finder, "%s%s%s%s", finder->root, places[i][0], release, places[i][1]);
		kernel_code__finish_raw_image(object, finder);
	}
}

/*
 * /proc/kcore comes first, as it needs no unpacking; but most users may not read it, so that is
 * reported only if there is nothing else to say. The recording's copy comes last, as it has no
 * constants and no BTF.
 */
void kernel_code__try_all(struct object *object, struct finder *finder)
{
	struct finder live = finder__quiet(finder);

	try_kcore(object, &live, true);
	finder->found = live.found;
	try_boot_images(object, finder);
	try_kcore(object, finder, false);
	if (live.problem)
		finder__refuse(finder, live.refused_path.message, live.problem, live.cause.message);
}

/* What to add to an address from kallsyms to undo KASLR. False if no symbol tells. */
static bool find_shift(const struct object *object, u64 *shift)
{
	const struct symbol *text = symbol_table__find_named(&object->symbols, "_text");
	const struct symbol *stext = symbol_table__find_named(&object->symbols, "_stext");
	const struct elf_section *code = elf_file__section(object->binary, ".text");
	const struct elf_section *first = elf_file__section(object->binary, ".head.text") ?: code;

	if (!code || (!text && !stext))
		return false;
	*shift = text ? first->header.sh_addr - text->address :
			code->header.sh_addr - stext->address;
	return true;
}

void kernel_code__name_if_stripped(struct object *object)
{
	u64 shift;

	/* A relocatable kernel keeps a .dynsym, but with hardly a symbol in it. */
	if (object->binary->is_memory || object->debug_file ||
	    elf_file__section_of_type(object->binary, SHT_SYMTAB))
		return;
	if (!kernel__load_kallsyms(object) || !find_shift(object, &shift)) {
		object__set_problem(object, OBJECT_DAMAGED, "cannot use %s: %s; %s",
				    object->binary->path, why_no_kallsyms(object),
				    kernel__remedy(object).message);
		return;
	}
	for (int kind = 0; kind < NR_SYMBOL_KINDS; kind++) {
		/* Per-CPU variables that are linked from 0 do not move. */
		vec__for_each(symbol, &object->symbols.lists[kind])
			if (symbol->address >= MAX_KERNEL_SECTION_SIZE)
				symbol->address += shift;
		symbol_table__index_addresses(&object->symbols, kind);
	}
}
