// SPDX-License-Identifier: GPL-2.0-only
#include "util/object/finder.h"

#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "util/object/boot-image.h"
#include "util/object/debuginfod.h"

int symfs__parse(const char *argument, bool *is_flat)
{
	const char *layout = strrchr(argument, ',') ?: "";

	*is_flat = !strcmp(layout, ",flat");
	return (int)(strlen(argument) -
		     (*is_flat || !strcmp(layout, ",hierarchy") ? strlen(layout) : 0));
}

void finder__refuse(struct finder *finder, const char *path, enum object_problem problem,
		    const char *cause)
{
	/* That a stripped copy has no DWARF tells less than any other cause. */
	if (finder->problem && finder->problem != OBJECT_NO_DEBUG_INFO)
		return;
	finder->problem = problem;
	error__format(&finder->cause, "%s", cause);
	error__format(&finder->refused_path, "%s", path);
}

static enum object_problem judge(const struct finder *finder, const struct elf_file *file,
				 struct error *cause)
{
	if (finder->build_id.size && !build_id__equal(&finder->build_id, &file->build_id)) {
		error__format(cause, "its build id is %s, not %s",
			      build_id__text(&file->build_id).hex,
			      build_id__text(&finder->build_id).hex);
		return OBJECT_CHANGED;
	}
	if (finder->wanted == WANT_BINARY && !elf_file__has_code(file)) {
		error__format(cause, "it has debug info only, and no code");
		return OBJECT_DAMAGED;
	}
	return finder->check ? finder->check(finder, file, cause) : OBJECT_OK;
}

void finder__offer(struct finder *finder, struct elf_file *file)
{
	struct error cause = { "" };
	enum object_problem problem = judge(finder, file, &cause);

	if (!problem) {
		finder->found = file;
		return;
	}
	finder__refuse(finder, file->path, problem, cause.message);
	elf_file__close(file);
}

void finder__try(struct finder *finder, const char *format, ...)
{
	struct elf_file *file;
	char path[PATH_MAX];
	struct error cause;
	va_list arguments;
	int length;

	if (finder->found)
		return;
	va_start(arguments, format);
	length = vsnprintf(path, sizeof(path), format, arguments);
	va_end(arguments);
	if (length >= PATH_MAX || (access(path, F_OK) && errno != EACCES))
		return;
	file = finder->object->request.kind == OBJECT_KERNEL ?
		       boot_image__open(path, &finder->build_id, &cause) :
		       elf_file__open(path, &cause);
	if (file)
		finder__offer(finder, file);
	else if (access(path, R_OK))
		finder__refuse(finder, path, OBJECT_MISSING, cause.message);
	else
		finder__refuse(finder, path, OBJECT_DAMAGED, cause.message);
}

struct finder finder__quiet(const struct finder *finder)
{
	struct finder quiet = *finder;

	quiet.root = "";
	return quiet;
}

static void try_one_cache(struct finder *finder, const char *cache, const char *entry)
{
	struct build_id_text id = build_id__text(&finder->build_id);
	struct finder quiet = finder__quiet(finder);

	finder__try(&quiet, "%s/.build-id/%.2s/%s/%s", cache, id.hex, id.hex + 2, entry);
	/* Before Linux 4.8 the link led to the file itself. */
	finder__try(&quiet, "%s/.build-id/%.2s/%s", cache, id.hex, id.hex + 2);
	finder->found = quiet.found;
}

void finder__try_cache(struct finder *finder, const char *entry)
{
	const struct object_search *search = &finder->object->search;
	char *in_symfs __autofree = xasprintf("%s/.debug", search->symfs);

	if (finder->build_id.size && search->symfs[0])
		try_one_cache(finder, in_symfs, entry);
	if (finder->build_id.size && search->buildid_dir)
		try_one_cache(finder, search->buildid_dir, entry);
}

void finder__try_debug_root(struct finder *finder)
{
	struct build_id_text id = build_id__text(&finder->build_id);
	const char *suffix = finder->wanted == WANT_DEBUG_FILE ? ".debug" : "";

	if (!finder->build_id.size)
		return;
	finder__try(finder, "%s" DEBUG_ROOT "/.build-id/%.2s/%s%s", finder->root, id.hex,
		    id.hex + 2, suffix);
	/* A build id names one file wherever it is, so this machine's may serve another's. */
	if (finder->root[0])
		finder__try(finder, DEBUG_ROOT "/.build-id/%.2s/%s%s", id.hex, id.hex + 2, suffix);
}

void finder__try_debuginfod(struct finder *finder, enum wanted_file kind)
{
	char *path __autofree = NULL;

	/* A server that has just failed would only cost its timeout again. */
	if (!finder->found && finder->build_id.size && !finder->server_failure.message[0])
		path = debuginfod__fetch(kind == WANT_BINARY ? "executable" : "debuginfo",
					 &finder->build_id, &finder->server_failure);
	if (path)
		finder__try(finder, "%s", path);
}

struct error finder__remedy(const struct finder *finder, const char *usual)
{
	struct error remedy = finder->server_failure;

	if (!remedy.message[0])
		error__format(&remedy, "%s", usual);
	return remedy;
}
