// SPDX-License-Identifier: GPL-2.0-only
#include "util/object/find-btf.h"

#include <unistd.h>

#include "util/object/kernel.h"

#define SYSFS_FOLDER "/sys/kernel/btf/"

void btf_bytes__deinit(struct btf_bytes *bytes)
{
	textbuf__deinit(&bytes->data);
	textbuf__deinit(&bytes->stub_base);
	free(bytes->path);
	bytes->path = NULL;
}

static bool copy_section(const struct elf_file *file, const char *name, struct textbuf *to)
{
	struct cursor section = elf_file__cursor(file, file ? elf_file__section(file, name) : NULL);

	textbuf__add_bytes(to, (const char *)section.start, cursor__left(&section));
	return to->len;
}

/* Not mapped: sysfs allows that only from Linux 6.16. */
static int read_file(const char *path, struct textbuf *to, struct error *error)
{
	struct stat status;
	int fd = regular_file__open(path, &status, error);
	char block[1 << 16];
	ssize_t size;

	if (fd < 0)
		return -1;
	while ((size = read(fd, block, sizeof(block))) > 0 && to->len <= MAX_BTF_SIZE)
		textbuf__add_bytes(to, block, size);
	if (size)
		error__format(error, size < 0 ? "%m" : "it is too large to be BTF");
	close(fd);
	return size ? -1 : 0;
}

/* sysfs spells a module's name with underscores. */
static char *sysfs_path(const struct object *object)
{
	const char *name = basename(object->request.path);
	char *path;

	if (object->request.kind == OBJECT_KERNEL)
		return xstrdup(SYSFS_FOLDER "vmlinux");
	name += *name == '[';
	path = xasprintf(SYSFS_FOLDER "%.*s", (int)strcspn(name, ".]"), name);
	for (char *dash; (dash = strchr(path, '-'));)
		*dash = '_';
	return path;
}

static int find_own(const struct object *object, struct btf_bytes *found, struct error *error)
{
	if (object->binary && copy_section(object->binary, ".BTF", &found->data)) {
		copy_section(object->binary, ".BTF.base", &found->stub_base);
		found->path = xstrdup(object->binary->path);
		return 1;
	}
	if (object->request.kind == OBJECT_USER || !kernel__is_running(object))
		return 0;
	found->path = sysfs_path(object);
	if (access(found->path, F_OK))
		return 0;
	if (read_file(found->path, &found->data, error))
		return error__set(error, "cannot read %s: %s; run as root, or copy it for --btf",
				  found->path, error->message);
	return 1;
}

/* The file is BTF as it is, or an ELF file that has some. */
static int read_named(const struct object *object, struct btf_bytes *found, struct error *error)
{
	struct elf_file *file = elf_file__open(object->search.btf, error);

	found->path = xstrdup(object->search.btf);
	found->is_unproven = !file || !object->binary || !file->build_id.size ||
			     !build_id__equal(&file->build_id, &object->binary->build_id);
	if (!file)
		return read_file(found->path, &found->data, error);
	if (!copy_section(file, ".BTF", &found->data))
		error__format(error, "it has no .BTF section");
	else if (found->is_unproven && file->build_id.size && object->binary &&
		 object->binary->build_id.size)
		error__format(error, "its build id is that of another file");
	else
		error->message[0] = '\0';
	elf_file__close(file);
	return error->message[0] ? -1 : 0;
}

int object__find_btf(const struct object *object, struct btf_bytes *found, struct error *error)
{
	struct btf_bytes named __cleanup(btf_bytes__deinit) = { 0 };
	int own = find_own(object, found, error);
	bool is_kernel = object->request.kind == OBJECT_KERNEL;

	/* The file is meant for the kernel, or for a program that has none of its own. */
	if (!object->search.btf || object->request.kind == OBJECT_MODULE || (own > 0 && !is_kernel))
		return own;
	if (read_named(object, &named, error))
		return error__set(error, "--btf %s: %s; name the BTF of the recorded build",
				  named.path, error->message);
	if (own <= 0) {
		struct btf_bytes unused = *found;

		*found = named;
		named = unused;
	} else if (named.data.len != found->data.len ||
		   memcmp(named.data.items, found->data.items, named.data.len) != 0) {
		return error__set(
			error,
			"--btf %s: it differs from the recorded kernel's own in %s; leave the flag out",
			named.path, found->path);
	}
	return 1;
}

struct object *object__open_kernel_of(const struct object *module)
{
	struct object_request request = {
		.path = KERNEL_NAME,
		.kind = OBJECT_KERNEL,
		.kernel_release = module->request.kernel_release,
		.machine = module->request.machine,
		.recorded_at = module->request.recorded_at,
		.recorded_here = module->request.recorded_here,
	};

	if (kernel__is_running(module))
		request.build_id = kernel__running_build_id();
	return object__open(&request, &module->search);
}

bool object__is_from_gcc(const struct object *object)
{
	struct cursor comment =
		elf_file__cursor(object->binary, elf_file__section(object->binary, ".comment"));

	if (cursor__left(&comment))
		return !memmem(comment.start, cursor__left(&comment), "clang", strlen("clang"));
	/* A boot image has no such section, but only GCC names a clone so. */
	vec__for_each(function, &object->symbols.lists[SYMBOL_FUNCTION]) {
		if (strstr(function->name, ".isra.") || strstr(function->name, ".constprop."))
			return true;
	}
	return false;
}
