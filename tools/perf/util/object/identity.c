// SPDX-License-Identifier: GPL-2.0-only
#include "util/object/identity.h"

#include "lib/textbuf.h"
#include "util/object/process.h"

glob_t identity__cached_builds(const struct object *object)
{
	const char *path = object->request.path, *cache = object->search.buildid_dir;
	char *folder __autofree =
		xasprintf("%s%.*s", cache ?: "", path__undeleted_length(path), path);
	struct textbuf pattern __cleanup(textbuf__deinit) = { 0 };
	glob_t found = { 0 };

	for (const char *next = folder; *next; next++)
		textbuf__printf(&pattern, "%s%c", strchr("*?[\\", *next) ? "\\" : "", *next);
	textbuf__add(&pattern, "/*/elf");
	if (cache)
		glob(textbuf__text(&pattern), 0, NULL, &found);
	return found;
}

/* Whether the cache links to this inode, but only under build ids that it no longer has. */
static bool was_overwritten_in_cache(const struct object *object, const struct elf_file *file)
{
	glob_t builds __cleanup(globfree) = identity__cached_builds(object);
	bool is_linked = false;
	struct stat status;

	for (size_t i = 0; i < builds.gl_pathc; i++) {
		if (stat(builds.gl_pathv[i], &status) || status.st_ino != file->status.st_ino ||
		    status.st_dev != file->status.st_dev)
			continue;
		if (strstr(builds.gl_pathv[i], build_id__text(&file->build_id).hex))
			return false;
		is_linked = true;
	}
	return is_linked;
}

/*
 * When its contents may last have changed. `cp -p` and `rsync --inplace` set the mtime back, which
 * only the ctime shows. But the ctime also moves when a file is deleted or gains a link, and every
 * `perf record` links files into its cache. For those the mtime has to do.
 */
static u64 changed_at(const struct object *object, const struct elf_file *file)
{
	bool use_ctime = file->status.st_nlink == 1 ||
			 (file->status.st_nlink > 1 && was_overwritten_in_cache(object, file));

	return timespec__nanoseconds(use_ctime ? file->status.st_ctim : file->status.st_mtim);
}

static bool is_other_inode(const struct object_request *request, const struct elf_file *file)
{
	/* An overlay file system puts its layer's number in the high bits. */
	if ((u32)request->inode != (u32)file->status.st_ino)
		return true;
	return request->inode_generation && file->inode_generation &&
	       (u32)request->inode_generation != file->inode_generation;
}

const char *identity__sign_of_change(const struct object *object, const struct elf_file *file)
{
	const struct object_request *request = &object->request;
	bool is_newer = request->recorded_at && file->status.st_mtime > request->recorded_at;
	bool is_other = request->inode && file->status.st_ino && is_other_inode(request, file);

	if (!is_newer && !is_other &&
	    (!request->mapped_before || changed_at(object, file) <= request->mapped_before))
		return NULL;
	/* Then it was only touched, renamed or the like. */
	if (!is_other && process__still_executes(request, &file->status))
		return NULL;
	if (is_newer)
		return "it was modified after the recording";
	if (is_other)
		return "it is not the file that was mapped (its inode differs)";
	return timespec__nanoseconds(file->status.st_mtim) > request->mapped_before ?
		       "it was changed after it was mapped" :
		       "it was changed after it was mapped (perhaps only by chmod, chown or mv, which look the same as `cp -p` over it)";
}

bool identity__changed_while_recording(const struct object *object)
{
	const struct object_request *request = &object->request;
	struct elf_file *file = NULL;
	struct error ignored;
	bool is_replaced;
	u64 changed;

	if (request->build_id_is_late && request->mapped_before)
		file = elf_file__open(request->path, &ignored);
	if (!file)
		return false;
	changed = changed_at(object, file);
	/* An older file of another inode is no replacement: the mapped one is in some container. */
	is_replaced = request->device == file->status.st_dev && is_other_inode(request, file) &&
		      timespec__nanoseconds(file->status.st_ctim) > request->mapped_after;
	is_replaced |= changed > request->mapped_before;
	is_replaced &= changed <= request->saved_at &&
		       build_id__equal(&request->build_id, &file->build_id);
	elf_file__close(file);
	return is_replaced;
}
