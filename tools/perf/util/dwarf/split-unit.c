// SPDX-License-Identifier: GPL-2.0-only
#include "util/dwarf/split-unit.h"

#include <dwarf.h>
#include <elfutils/version.h>
#include <unistd.h>

#include "util/object/dwarf-image.h"
#include "util/object/unpack.h"

#define LIBDW_READS_PACKAGES _ELFUTILS_PREREQ(0, 191)
#define REMEDY "restore the .dwo files, or build without -gsplit-dwarf"

static const char *string_of(Dwarf_Die *die, unsigned int name)
{
	Dwarf_Attribute attribute;

	return dwarf_formstring(dwarf_attr(die, name, &attribute));
}

static char *join_path(const char *folder, const char *name)
{
	return name[0] == '/' ? xstrdup(name) : xasprintf("%s/%s", folder, name);
}

static char *real_folder(const char *path)
{
	char *folder = realpath(path, NULL) ?: xstrdup("./");

	*strrchr(folder, '/') = '\0';
	return folder;
}

static bool exists(const char *path)
{
	return !access(path, F_OK);
}

static bool has_several(const struct elf_file *file, const char *name)
{
	const struct elf_section *first = elf_file__section(file, name);

	vec__for_each(section, &file->sections)
		if (section != first && !strcmp(section->name, name))
			return true;
	return false;
}

/* Fail for a file on which libdw would hang, run out of memory or silently miss types. */
static int check_file(const char *path, struct error *error)
{
	struct error cause;
	struct elf_file *file = elf_file__open(path, &cause);
	int result = 0;

	if (!file || unpack__check_for_libdw(file, &cause))
		result = error__set(error, "cannot read its split debug info in %s: %s; " REMEDY,
				    path, cause.message);
	else if (has_several(file, ".debug_info.dwo") || has_several(file, ".debug_types.dwo"))
		result = error__set(
			error,
			"cannot read its split debug info in %s: libdw reads only the first of its type units; build without -fdebug-types-section",
			path);
	elf_file__close(file);
	return result;
}

static int explain_absence(const struct dwarf_images *images, const char *path, struct error *error)
{
	char *package __autofree = xasprintf("%s.dwp", images->binary->path);

	if (!LIBDW_READS_PACKAGES && exists(package))
		return error__set(
			error,
			"its split debug info is in %s, and libdw reads such packages only from version 0.191; " REMEDY,
			package);
	return error__set(error, "its split debug info in %s is missing; " REMEDY, path);
}

int split_unit__follow(Dwarf_Die *die, const struct dwarf_images *images, struct error *error)
{
	const char *name = string_of(die, DW_AT_dwo_name) ?: string_of(die, DW_AT_GNU_dwo_name);
	char *folder __autofree = NULL, *built_in __autofree = NULL;
	char *beside __autofree = NULL, *as_built __autofree = NULL;

	if (!name)
		return 0;
	/* These are the places where libdw looks, in turn. */
	folder = real_folder(images->dwarf->path);
	built_in = join_path(folder, string_of(die, DW_AT_comp_dir) ?: ".");
	beside = join_path(folder, name);
	as_built = join_path(built_in, name);
	if ((exists(beside) && check_file(beside, error)) ||
	    (exists(as_built) && strcmp(as_built, beside) != 0 && check_file(as_built, error)))
		return -1;
	if (!dwarf_cu_info(die->cu, NULL, NULL, NULL, die, NULL, NULL, NULL) && die->addr)
		return 0;
	if (!exists(as_built) && !exists(beside))
		return explain_absence(images, as_built, error);
	return error__set(
		error, "its split debug info in %s is from another build%s; " REMEDY,
		exists(as_built) ? as_built : beside,
		images->dwarf->is_copy ?
			", or was moved, which libdw cannot follow from a compressed binary" :
			"");
}
