/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The recorded processes that are still alive, through /proc. One of them may hold a file that has
 * been deleted, or that exists only in its own mount namespace. A pid may have been used again, so
 * whatever is found this way must be checked like any other file.
 */
#ifndef UTIL_OBJECT_PROCESS_H
#define UTIL_OBJECT_PROCESS_H

#include <sys/stat.h>

#include "util/object/object.h"

/* What the kernel adds to the path of a mapped file that has been deleted or replaced. */
#define DELETED_SUFFIX " (deleted)"

struct live_mapping {
	s32 pid; /* 0: none */
	u64 start, end;
};

/* The length of a recorded path, without DELETED_SUFFIX. */
int path__undeleted_length(const char *path);

/* Where `request->mappers[index]` maps a file of the request's path now, if it does. */
struct live_mapping process__find_mapping(const struct object_request *request, size_t index);

/*
 * Whether the process that first mapped the request's file still runs this very inode as its
 * program. Linux lets no one write to that, so its contents are those that ran.
 */
bool process__still_executes(const struct object_request *request, const struct stat *file);

/*
 * For the request of a JIT map: the path at which we can read what its process calls
 * /tmp/perf-PID.map, where PID is its id in its own pid namespace. To be freed. NULL if the process
 * is gone.
 */
char *process__jit_map(const struct object_request *request);

#endif
