// SPDX-License-Identifier: GPL-2.0-only
/*
 * Find the very file that was recorded. Another build of it would give plausible, wrong answers, so
 * a file must have the recorded build id or, if there is none, show no sign of having changed.
 */
#include <inttypes.h>
#include <link.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "util/object/identity.h"
#include "util/object/kernel-code.h"
#include "util/object/kernel.h"
#include "util/object/process.h"

#define VDSO_NAME "[vdso]"

static enum object_problem check_kind(const struct finder *finder, const struct elf_file *file,
				      struct error *cause)
{
	bool is_module = finder->object->request.kind == OBJECT_MODULE;
	unsigned int type = file->header.e_type;

	if (is_module ? type == ET_REL : type == ET_EXEC || type == ET_DYN)
		return OBJECT_OK;
	error__format(cause, "it is not %s", is_module ? "a module" : "a linked program");
	return OBJECT_DAMAGED;
}

/* With no build id to go by, why the file cannot be the recorded one, or NULL. */
static const char *sign_of_change(const struct finder *finder, const struct elf_file *file)
{
	const struct object_request *request = &finder->object->request;

	if (!arch__machine_runs(request->machine, file->header.e_machine))
		return "it is for another architecture";
	/*
	 * A copy has a new inode and date. With --symfs or --vmlinux the user vouches for it, but
	 * one copy cannot stand for two files.
	 */
	if ((finder->root[0] && !request->path_is_reused) ||
	    (request->kind == OBJECT_KERNEL && finder->object->search.vmlinux))
		return NULL;
	return identity__sign_of_change(finder->object, file);
}

static enum object_problem check_binary(const struct finder *finder, const struct elf_file *file,
					struct error *cause)
{
	const char *sign = finder->build_id.size ? NULL : sign_of_change(finder, file);
	enum object_problem problem = check_kind(finder, file, cause);

	if (problem || !sign)
		return problem;
	error__format(
		cause, "%s, and %s", sign,
		finder->object->request.build_id.size ?
			"the recording's build id may be that of another file that had this path" :
			"the recording has no build id for it");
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
	int undeleted = path__undeleted_length(path);

	if (path[0] == '[')
		return;
	if (finder->object->symfs_is_flat) {
		finder__try(finder, "%s/%s", symfs, basename(path));
		/* The folder may have only its debug file. */
		if (finder->build_id.size)
			finder__try(finder, "%s", path);
		return;
	}
	finder__try(finder, "%s%s%s", symfs, symfs[0] && path[0] != '/' ? "/" : "", path);
	if (path[undeleted] && finder->build_id.size)
		finder__try(finder, "%s%.*s", symfs, undeleted, path);
}

/* Note the root of the first recorded process that still maps it, and try the ways to its file. */
static void try_processes(struct object *object, struct finder *finder)
{
	const struct object_request *request = &object->request;
	bool can_check = finder->build_id.size || request->inode;
	struct finder quiet = finder__quiet(finder);

	for (size_t i = 0; i < MAX_MAPPERS && request->mappers[i] && request->path[0] == '/'; i++) {
		struct live_mapping live = process__find_mapping(request, i);

		if (!live.pid)
			continue;
		object->process_root = arena__printf(&object->arena, "/proc/%d/root", live.pid);
		if (!can_check)
			break;
		finder__try(&quiet, "%s%s", object->process_root, request->path);
		finder__try(&quiet, "/proc/%d/exe", live.pid);
		/* This serves for a deleted library too, but only for root. */
		finder__try(&quiet, "/proc/%d/map_files/%" PRIx64 "-%" PRIx64, live.pid, live.start,
			    live.end);
		if (quiet.found)
			break;
	}
	finder->found = quiet.found;
}

/* With no build id to look up, the cache may still have a link to the inode that was mapped. */
static void try_cached_inode(struct finder *finder)
{
	struct finder quiet = finder__quiet(finder);
	glob_t builds;

	if (finder->found || finder->build_id.size || !finder->object->request.inode)
		return;
	builds = identity__cached_builds(finder->object);
	for (size_t i = 0; i < builds.gl_pathc; i++)
		finder__try(&quiet, "%s", builds.gl_pathv[i]);
	globfree(&builds);
	finder->found = quiet.found;
}

int object_search__check(const struct object_search *search, struct error *error)
{
	const char *symfs = search->symfs ?: "", *vmlinux = search->vmlinux ?: "";
	bool is_flat;
	char *folder __autofree = xasprintf("%.*s/", symfs__parse(symfs, &is_flat), symfs);
	char *under_symfs __autofree = xasprintf("%s%s", folder, vmlinux);

	if (access(folder, F_OK))
		return error__set(error,
				  "--symfs %s: %m; name the folder that holds the recorded files",
				  symfs);
	if (*vmlinux && access(vmlinux, F_OK) && (!*symfs || access(under_symfs, F_OK)))
		return error__set(error, "--vmlinux %s: %m; name the kernel's ELF file", vmlinux);
	if (search->btf && access(search->btf, R_OK))
		return error__set(
			error,
			"--btf %s: %m; name a copy of the recorded machine's /sys/kernel/btf/vmlinux",
			search->btf);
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

static void try_everywhere(struct object *object, struct finder *finder)
{
	const struct object_request *request = &finder->object->request;
	bool is_vdso = !strcmp(request->path, VDSO_NAME);

	try_recorded_path(finder);
	if (request->kind != OBJECT_USER)
		kernel__try_paths(finder);
	else
		try_processes(object, finder);
	try_cached_inode(finder);
	finder__try_cache(finder, is_vdso ? "vdso" : "elf");
	if (is_vdso)
		try_own_vdso(finder);
	finder__try_debug_root(finder);
	/* A kernel's debug file is the whole kernel, while its "executable" is a boot image. */
	if (request->kind == OBJECT_KERNEL)
		finder__try_debuginfod(finder, WANT_DEBUG_FILE);
	finder__try_debuginfod(finder, WANT_BINARY);
	if (request->kind == OBJECT_KERNEL)
		kernel_code__try_all(object, finder);
}

static void explain_kernel(struct object *object, const struct finder *finder)
{
	if (finder->problem)
		object__set_problem(object, finder->problem, "cannot use %s: %s; %s",
				    finder->refused_path.message, finder->cause.message,
				    finder__remedy(finder, kernel__remedy(object).message).message);
	else
		object__set_problem(object, OBJECT_NO_DEBUG_INFO, "no %s was found; %s",
				    object->request.kind == OBJECT_KERNEL ? "vmlinux" :
									    "module file",
				    finder__remedy(finder, kernel__remedy(object).message).message);
}

static const char *user_remedy(const struct object *object, const struct finder *finder)
{
	const struct object_request *request = &object->request;

	if (object->process_root && geteuid() && !finder->problem)
		return "run this as root, who can read the file that its process still maps";
	if (request->path_is_reused || (request->build_id.size && !finder->build_id.size))
		return "record with --buildid-mmap, or leave the file alone until `perf record` ends";
	if (finder->problem == OBJECT_CHANGED && !finder->build_id.size && !object->search.symfs[0])
		return "record again or, if you know it to be the same build, give `--symfs /`";
	if (request->recorded_here)
		return "restore the recorded file, give --symfs a folder that has it, or record again";
	return "give --symfs a copy of the recorded machine's files, or unpack its `perf archive` in ~/.debug";
}

static void explain_user(struct object *object, const struct finder *finder)
{
	struct error whole_remedy = finder__remedy(finder, user_remedy(object, finder));
	const char *remedy = whole_remedy.message;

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

/*
 * Whether the header's build id is not that of the file that ran. Besides a file that changed, the
 * recorder may have read the host's file in place of a container's; its process shows that.
 */
static bool has_wrong_build_id(struct object *object, const struct finder *finder)
{
	struct finder by_inode = finder__quiet(finder);
	bool differs;

	if (!object->request.build_id_is_late)
		return false;
	if (object->request.path_is_reused)
		return true;
	if (object->search.symfs[0])
		return false;
	by_inode.build_id.size = 0;
	try_processes(object, &by_inode);
	if (!by_inode.found)
		return identity__changed_while_recording(object);
	differs = !build_id__equal(&by_inode.found->build_id, &finder->build_id);
	elf_file__close(by_inode.found);
	return differs;
}

void object__find_binary(struct object *object)
{
	struct finder finder = {
		.object = object,
		.wanted = WANT_BINARY,
		.root = object->search.symfs,
		.build_id = object->request.build_id,
		.check = check_binary,
	};

	if (has_wrong_build_id(object, &finder))
		finder.build_id.size = 0;
	if (object->request.kind == OBJECT_KERNEL && !finder.build_id.size &&
	    kernel__is_running(object))
		finder.build_id = kernel__running_build_id();
	if (object->request.kind == OBJECT_KERNEL && object->search.vmlinux)
		try_given_vmlinux(&finder);
	else
		try_everywhere(object, &finder);
	kernel_code__finish_raw_image(object, &finder);
	object->binary = finder.found;
	if (!finder.found && object->request.kind == OBJECT_USER)
		explain_user(object, &finder);
	else if (!finder.found)
		explain_kernel(object, &finder);
}
