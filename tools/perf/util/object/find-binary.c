// SPDX-License-Identifier: GPL-2.0-only
/*
 * Find the very file that was recorded. Another build of it would give plausible, wrong answers, so
 * a file must have the recorded build id or, if there is none, show no sign of having changed.
 */
#include <link.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "util/object/kernel.h"

#define VDSO_NAME "[vdso]"
#define DELETED_SUFFIX " (deleted)"

static bool is_other_inode(const struct object_request *request, const struct elf_file *file)
{
	/* An overlay file system puts its layer's number in the high bits. */
	if ((u32)request->inode != (u32)file->status.st_ino)
		return true;
	return request->inode_generation && file->inode_generation &&
	       (u32)request->inode_generation != file->inode_generation;
}

/* With no build id to go by, why the file cannot be the recorded one, or NULL. */
static const char *sign_of_change(const struct object *object, const struct elf_file *file)
{
	const struct object_request *request = &object->request;

	if (!arch__machine_runs(request->machine, file->header.e_machine))
		return "it is for another architecture";
	/* A copy has a new inode and date. With --symfs or --vmlinux the user vouches for it. */
	if (object->search.symfs[0] || (request->kind == OBJECT_KERNEL && object->search.vmlinux))
		return NULL;
	if (request->recorded_at && file->status.st_mtime > request->recorded_at)
		return "it was modified after the recording";
	if (request->inode && file->status.st_ino && is_other_inode(request, file))
		return "it is not the file that was mapped (its inode differs)";
	return NULL;
}

static enum object_problem check_binary(const struct finder *finder, const struct elf_file *file,
					struct error *cause)
{
	bool is_module = finder->object->request.kind == OBJECT_MODULE;
	const char *sign = finder->build_id.size ? NULL : sign_of_change(finder->object, file);
	unsigned int type = file->header.e_type;

	if (is_module ? type != ET_REL : type != ET_EXEC && type != ET_DYN) {
		error__format(cause, "it is not %s", is_module ? "a module" : "a linked program");
		return OBJECT_DAMAGED;
	}
	if (!sign)
		return OBJECT_OK;
	error__format(cause, "%s, and the recording has no build id for it", sign);
	return OBJECT_CHANGED;
}

/* The vdso is no file, but the kernel has mapped it into this process too. */
static void try_own_vdso(struct finder *finder)
{
	const void *start = (const void *)getauxval(AT_SYSINFO_EHDR);
	struct elf_file *file;
	struct error ignored;
	ElfW(Ehdr) header;
	size_t size;

	if (finder->found || !start ||
	    (!finder->build_id.size && !finder->object->request.recorded_here))
		return;
	memcpy(&header, start, sizeof(header));
	size = header.e_shoff + (size_t)header.e_shnum * header.e_shentsize;
	file = elf_file__adopt(VDSO_NAME, memcpy(xmalloc(size), start, size), size, &ignored);
	if (file)
		finder__offer(finder, file);
}

static void try_recorded_path(struct finder *finder)
{
	const char *path = finder->object->request.path, *symfs = finder->object->search.symfs;
	const char *deleted = strstr(path, DELETED_SUFFIX);

	if (path[0] == '[')
		return;
	finder__try(finder, "%s%s%s", symfs, symfs[0] && path[0] != '/' ? "/" : "", path);
	if (deleted && finder->build_id.size)
		finder__try(finder, "%s%.*s", symfs, (int)(deleted - path), path);
}

int object_search__check(const struct object_search *search, struct error *error)
{
	const char *symfs = search->symfs ?: "", *vmlinux = search->vmlinux ?: "";
	char *folder __autofree = xasprintf("%s/", symfs);
	char *under_symfs __autofree = xasprintf("%s%s", folder, vmlinux);

	if (access(folder, F_OK))
		return error__set(error,
				  "--symfs %s: %m; name the folder that holds the recorded files",
				  symfs);
	if (*vmlinux && access(vmlinux, F_OK) && (!*symfs || access(under_symfs, F_OK)))
		return error__set(error, "--vmlinux %s: %m; name the kernel's ELF file", vmlinux);
	return 0;
}

static void try_given_vmlinux(struct finder *finder)
{
	const struct object_search *search = &finder->object->search;

	finder__try(finder, "%s", search->vmlinux);
	if (search->symfs[0])
		finder__try(finder, "%s/%s", search->symfs, search->vmlinux);
	if (!finder->found && !finder->problem) {
		finder->problem = OBJECT_MISSING;
		error__format(&finder->refused_path, "%s", search->vmlinux);
		error__format(&finder->cause, "there is no such file");
	}
}

static void try_everywhere(struct finder *finder)
{
	const struct object_request *request = &finder->object->request;
	bool is_vdso = !strcmp(request->path, VDSO_NAME);

	try_recorded_path(finder);
	if (request->kind != OBJECT_USER)
		kernel__try_paths(finder);
	finder__try_cache(finder, is_vdso ? "vdso" : "elf");
	if (is_vdso)
		try_own_vdso(finder);
	finder__try_debug_root(finder);
	/* A kernel's debug file is the whole kernel, while its "executable" is a boot image. */
	if (request->kind == OBJECT_KERNEL) {
		struct finder debug_finder = *finder;

		debug_finder.wanted = WANT_DEBUG_FILE;
		finder__try_debuginfod(&debug_finder);
		finder->found = debug_finder.found;
	}
	finder__try_debuginfod(finder);
}

static void explain_kernel(struct object *object, const struct finder *finder)
{
	if (finder->problem)
		object__set_problem(object, finder->problem, "cannot use %s: %s; %s",
				    finder->refused_path.message, finder->cause.message,
				    kernel__remedy(object).message);
	else
		object__set_problem(object, OBJECT_NO_DEBUG_INFO, "no %s was found; %s",
				    object->request.kind == OBJECT_KERNEL ? "vmlinux" :
									    "module file",
				    kernel__remedy(object).message);
}

static void explain_user(struct object *object, const struct finder *finder)
{
	const char *remedy =
		object->request.recorded_here ?
			"restore the recorded file, give --symfs a folder that has it, or record again" :
			"give --symfs a copy of the recorded machine's files, or unpack its `perf archive` in ~/.debug";

	if (finder->problem == OBJECT_CHANGED && !finder->build_id.size && !object->search.symfs[0])
		remedy = "record again or, if you know it to be the same build, give `--symfs /`";
	if (!finder->problem)
		object__set_problem(
			object, OBJECT_MISSING, "no such file%s%s%s; %s",
			object->search.symfs[0] ? " under " : "", object->search.symfs,
			finder->build_id.size ? ", nor a copy in the build-id cache" : "", remedy);
	else if (!strcmp(finder->refused_path.message, object->request.path))
		object__set_problem(object, finder->problem, "%s; %s", finder->cause.message,
				    remedy);
	else
		object__set_problem(object, finder->problem, "cannot use %s: %s; %s",
				    finder->refused_path.message, finder->cause.message, remedy);
}

void object__find_binary(struct object *object)
{
	struct finder finder = {
		.object = object,
		.wanted = WANT_BINARY,
		.build_id = object->request.build_id,
		.check = check_binary,
	};

	if (object->request.kind == OBJECT_KERNEL && object->request.recorded_here &&
	    !finder.build_id.size)
		finder.build_id = kernel__running_build_id();
	if (object->request.kind == OBJECT_KERNEL && object->search.vmlinux)
		try_given_vmlinux(&finder);
	else
		try_everywhere(&finder);
	object->binary = finder.found;
	if (!finder.found && object->request.kind == OBJECT_USER)
		explain_user(object, &finder);
	else if (!finder.found)
		explain_kernel(object, &finder);
}
