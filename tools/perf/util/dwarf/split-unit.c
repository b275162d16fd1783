// SPDX-License-Identifier: GPL-2.0-only
#include "util/dwarf/split-unit.h"

#include <dwarf.h>
#include <time.h>

#include "lib/arena.h"

#define REMEDY "restore the .dwo or .dwp files, or build without -gsplit-dwarf"

struct tried_file {
	struct split_file *file;
	char *cause; /* if it cannot be read */
};

/* The look for one unit's file. */
struct lookup {
	struct split_units *units;
	unsigned int worker;
	u64 id;
	Dwarf_Die die;
	const struct split_file *as_built; /* the file where the compiler wrote one, or NULL */
	struct arena paths;
	struct error *error; /* about the first file that was refused */
	bool has_refused;
};

void split_units__deinit(struct split_units *units)
{
	vec__for_each(tried, &units->files) {
		split_file__close(tried->file);
		free(tried->cause);
	}
	vec__deinit(&units->files);
	u64map__deinit(&units->by_inode);
	pthread_mutex_destroy(&units->lock);
}

static const char *string_of(Dwarf_Die *die, unsigned int name)
{
	Dwarf_Attribute attribute;

	return dwarf_formstring(dwarf_attr(die, name, &attribute));
}

/* Many paths may lead to one file. Both members are NULL if this one leads to none. */
static struct tried_file open_once(struct split_units *units, const char *path)
{
	struct tried_file tried = { 0 };
	struct error cause;
	struct stat status;
	u64 key;

	if (stat(path, &status))
		return tried;
	key = hash__add(hash__add(0, status.st_dev), status.st_ino);
	pthread_mutex_lock(&units->lock);
	if (!u64map__get(&units->by_inode, key)) {
		tried.file =
			split_file__open(units->images->object, path, units->nr_workers, &cause);
		tried.cause = tried.file ? NULL : xstrdup(cause.message);
		vec__push(&units->files, tried);
		u64map__set(&units->by_inode, key, units->files.len);
	}
	tried = units->files.items[u64map__get(&units->by_inode, key) - 1];
	pthread_mutex_unlock(&units->lock);
	return tried;
}

#define NSEC_PER_SEC 1000000000.0
/* Two files that are copied together get times about this close, in either order. */
#define SECONDS_TO_COPY 1

static double seconds_between(struct timespec earlier, struct timespec later)
{
	return difftime(later.tv_sec, earlier.tv_sec) +
	       (double)(later.tv_nsec - earlier.tv_nsec) / NSEC_PER_SEC;
}

/*
 * GCC makes a unit's id from all of its entries. LLVM leaves out the members of a struct that is
 * only pointed to, so a build with the fields in another order has the same id. There the times
 * must agree too, as they must for a binary with no build id, and --symfs turns that off likewise.
 * Returns what is wrong with the time of a file, or NULL.
 */
static const char *find_wrong_time(struct lookup *lookup, const struct split_file *file)
{
	const struct dwarf_images *images = lookup->units->images;
	const char *producer = string_of(&lookup->die, DW_AT_producer) ?: "";
	struct timespec written = split_file__modified_at(file);
	struct timespec linked = images->binary->status.st_mtim;
	s64 recorded_at = images->request->recorded_at;
	bool is_in_place = !strcmp(images->binary->path, images->request->path);

	if (!strncmp(producer, "GNU ", strlen("GNU ")) || *images->symfs)
		return NULL;
	/* The right binary, written after it ran: it was copied here, and the other files with it.
	 */
	if (is_in_place && recorded_at && linked.tv_sec > recorded_at)
		return NULL;
	/* Where the compiler writes it, a file is older than the binary that is linked from it. */
	if (file == lookup->as_built && seconds_between(linked, written) > 0)
		return "was written after the binary";
	/* A package is made from a linked binary, so an older one was left by an earlier build. */
	if (is_in_place && !images->debug_file && split_file__is_package(file) &&
	    seconds_between(written, linked) > SECONDS_TO_COPY)
		return "was written before the binary";
	/* The binary has been replaced, and what is beside it goes with the new one. */
	return !is_in_place && recorded_at && written.tv_sec > recorded_at ?
		       "was written after the recording" :
		       NULL;
}

static bool try_file(struct lookup *lookup, const char *path)
{
	struct tried_file tried = open_once(lookup->units, path);
	int found = tried.file ? split_file__find_unit(tried.file, lookup->worker, lookup->id,
						       &lookup->die) :
				 -1;
	const char *wrong_time = found > 0 ? find_wrong_time(lookup, tried.file) : NULL;

	if (found > 0 && !wrong_time)
		return true;
	if (lookup->has_refused || (!tried.file && !tried.cause))
		return false;
	lookup->has_refused = true;
	if (found < 0)
		error__format(lookup->error, "cannot read its split debug info in %s: %s; " REMEDY,
			      path, tried.cause ?: "it is damaged");
	else if (!found)
		error__format(lookup->error,
			      "its split debug info in %s is from another build; " REMEDY, path);
	else
		error__format(
			lookup->error,
			"its split debug info in %s %s, so it may be from another build; build and record again, or if it is the right one, give --symfs /",
			path, wrong_time);
	return false;
}

#define try_path(lookup, ...) try_file(lookup, arena__printf(&(lookup)->paths, __VA_ARGS__))

/* A relative `built` is from -fdebug-prefix-map, and most likely starts at the binary's folder. */
static bool try_beside(struct lookup *lookup, const char *binary, const char *built,
		       const char *name)
{
	int folder = (int)(basename(binary) - binary);

	return (built[0] != '/' && try_path(lookup, "%.*s%s", folder, binary, built)) ||
	       (name[0] != '/' && try_path(lookup, "%.*s%s", folder, binary, name)) ||
	       try_path(lookup, "%.*s%s", folder, binary, basename(name));
}

/* A debug file `x.debug` has its package at `x.debug.dwp` or `x.dwp`. */
static bool try_package(struct lookup *lookup, const char *binary)
{
	const char *suffix = strrchr(basename(binary), '.');

	return try_path(lookup, "%s.dwp", binary) ||
	       (suffix && !strcmp(suffix, ".debug") &&
		try_path(lookup, "%.*s.dwp", (int)(suffix - binary), binary));
}

/* The .dwo file comes before a package, which is not made again by every build. */
static bool try_all(struct lookup *lookup, const char *built, const char *name)
{
	const struct dwarf_images *images = lookup->units->images;
	const char *symfs = images->symfs, *recorded = images->request->path;
	char *real_path __autofree = realpath(images->dwarf->path, NULL);
	const char *binaries[] = { arena__printf(&lookup->paths, "%s%s", symfs, recorded),
				   images->binary->path, images->dwarf->path,
				   real_path ?: images->dwarf->path };

	lookup->as_built = open_once(lookup->units, built).file;
	if ((*symfs && try_path(lookup, "%s/%s", symfs, built)) || try_file(lookup, built) ||
	    (images->process_root && try_path(lookup, "%s/%s", images->process_root, built)))
		return true;
	for (size_t i = 0; i < ARRAY_SIZE(binaries); i++) {
		if (try_beside(lookup, binaries[i], built, name))
			return true;
	}
	for (size_t i = 0; i < ARRAY_SIZE(binaries); i++) {
		if (try_package(lookup, binaries[i]))
			return true;
	}
	return try_path(lookup, "%s/usr/lib/debug%s.dwp", symfs, recorded) ||
	       try_path(lookup, "%s/usr/lib/debug/%s.dwp", symfs, basename(recorded));
}

int split_units__follow(struct split_units *units, unsigned int worker, Dwarf_Die *die,
			struct error *error)
{
	const char *name = string_of(die, DW_AT_dwo_name) ?: string_of(die, DW_AT_GNU_dwo_name);
	struct lookup lookup = { .units = units, .worker = worker, .error = error };
	char *built __autofree = NULL;
	bool is_found;

	if (!name)
		return 0;
	built = name[0] == '/' ? xstrdup(name) :
				 xasprintf("%s/%s", string_of(die, DW_AT_comp_dir) ?: ".", name);
	dwarf_cu_info(die->cu, NULL, NULL, NULL, NULL, &lookup.id, NULL, NULL);
	is_found = try_all(&lookup, built, name);
	arena__deinit(&lookup.paths);
	if (is_found)
		*die = lookup.die;
	else if (!lookup.has_refused)
		error__format(error, "its split debug info in %s is missing; " REMEDY, built);
	return is_found ? 0 : -1;
}
