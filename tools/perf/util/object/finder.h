/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Tries one path after another for a file, keeps the first that fits, and remembers why the most
 * telling of the others did not. Once a file is found, further tries do nothing.
 */
#ifndef UTIL_OBJECT_FINDER_H
#define UTIL_OBJECT_FINDER_H

#include "util/object/internal.h"

#define DEBUG_ROOT "/usr/lib/debug"

enum wanted_file {
	WANT_BINARY,
	WANT_DEBUG_FILE
};

struct finder {
	const struct object *object;
	enum wanted_file wanted;
	const char *root; /* in front of every path: --symfs, the root of a process, or "" */
	struct build_id build_id; /* which the file must have, unless its size is 0 */
	/* Optional: a further test, which gives the cause if the file fails it. */
	enum object_problem (*check)(const struct finder *finder, const struct elf_file *file,
				     struct error *cause);

	struct elf_file *found;
	/* Of the first file that exists but does not fit. OBJECT_OK if there was none. */
	enum object_problem problem;
	struct error refused_path, cause;
	struct error server_failure; /* of debuginfod; empty if it answered, or was not asked */
};

/* The length of the folder in an argument of --symfs, and whether it says that this is flat. */
int symfs__parse(const char *argument, bool *is_flat);

/*
 * A copy for trying places that the user never chose, such as a cache: it has no root, and what it
 * refuses is not worth reporting. Take its `found` afterwards.
 */
struct finder finder__quiet(const struct finder *finder);
/* `usual`; but if a debuginfod server failed, which may well have the file, a clause on that. */
struct error finder__remedy(const struct finder *finder, const char *usual);

/* Note why a file that exists cannot be used, unless a more telling cause is noted already. */
void finder__refuse(struct finder *finder, const char *path, enum object_problem problem,
		    const char *cause);
/* Keep `file` if it fits; else close it, and note why it did not. Only while nothing is found. */
void finder__offer(struct finder *finder, struct elf_file *file);
/* Open and offer the file at a path, if there is one. */
__printf(2, 3) void finder__try(struct finder *finder, const char *format, ...);

/*
 * These three look a file up by `build_id`, and do nothing without one. This one looks in the cache
 * that `perf record` fills, for the `entry` "elf", "debug" or "vdso".
 */
void finder__try_cache(struct finder *finder, const char *entry);
/* In /usr/lib/debug/.build-id, which debug packages fill. */
void finder__try_debug_root(struct finder *finder);
/* On the servers of $DEBUGINFOD_URLS, if that is set, as a file of this kind. */
void finder__try_debuginfod(struct finder *finder, enum wanted_file kind);

#endif
