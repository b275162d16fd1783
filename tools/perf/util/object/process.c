// SPDX-License-Identifier: GPL-2.0-only
#include "util/object/process.h"

#include <string.h>
#include <unistd.h>

#include "lib/lines.h"

#define NAMESPACE_PIDS "NSpid:"
#define FIELDS_FROM_NAME_TO_START 20 /* in /proc/PID/stat */
#define NSEC_PER_SEC 1000000000ULL

int path__undeleted_length(const char *path)
{
	size_t length = strlen(path), suffix = strlen(DELETED_SUFFIX);

	return (int)(length > suffix && !strcmp(path + length - suffix, DELETED_SUFFIX) ?
			     length - suffix :
			     length);
}

/* Its file is NULL unless the recording is from this host and a process has that id. */
static struct line_reader open_entry(const struct object_request *request, s32 pid,
				     const char *name)
{
	char *path __autofree = xasprintf("/proc/%d/%s", pid, name);

	return (struct line_reader){ .file = request->recorded_here ? fopen(path, "re") : NULL };
}

/* Under chroot, the recorded path is from the process's root, and the listed one from ours. */
static bool ends_with_path(const char *line, const char *path)
{
	int length = path__undeleted_length(path), start = path__undeleted_length(line) - length;

	return start >= 0 && !memcmp(line + start, path, length);
}

struct live_mapping process__find_mapping(const struct object_request *request, size_t index)
{
	struct line_reader maps = open_entry(request, request->mappers[index], "maps");
	struct live_mapping found = { 0 };
	struct error ignored;

	if (!maps.file)
		return found;
	/* "START-END PERMISSIONS OFFSET DEVICE INODE PATH" */
	for (char *line; !found.pid && (line = line_reader__next(&maps));) {
		if (!ends_with_path(line, request->path))
			continue;
		found.pid = request->mappers[index];
		found.start = strtoull(line, &line, 16);
		found.end = strtoull(line + strlen("-"), NULL, 16);
	}
	line_reader__close(&maps, &ignored);
	return found;
}

/* When it started, in nanoseconds since the epoch; 0 if it is gone. */
static u64 start_time(const struct object_request *request, s32 pid)
{
	struct line_reader stat = open_entry(request, pid, "stat");
	const char *field = stat.file ? line_reader__next(&stat) : NULL;
	struct timespec now, uptime;
	struct error ignored;
	u64 ticks;

	/* The name, in parentheses, may have any character. */
	field = field ? strrchr(field, ')') : NULL;
	for (int i = 0; field && i < FIELDS_FROM_NAME_TO_START; i++)
		field = strchr(field + 1, ' ');
	ticks = field ? strtoull(field, NULL, 10) : 0;
	if (stat.file)
		line_reader__close(&stat, &ignored);
	if (!field)
		return 0;
	clock_gettime(CLOCK_REALTIME, &now);
	clock_gettime(CLOCK_BOOTTIME, &uptime);
	return timespec__nanoseconds(now) - timespec__nanoseconds(uptime) +
	       ticks * (NSEC_PER_SEC / sysconf(_SC_CLK_TCK));
}

bool process__still_executes(const struct object_request *request, const struct stat *file)
{
	char *path __autofree = xasprintf("/proc/%d/exe", request->mappers[0]);
	u64 started_at = start_time(request, request->mappers[0]);
	struct stat program;

	/* A younger process has only taken over the id. */
	return started_at && started_at <= request->mapped_before && !stat(path, &program) &&
	       program.st_dev == file->st_dev && program.st_ino == file->st_ino;
}

char *process__jit_map(const struct object_request *request)
{
	struct line_reader status = open_entry(request, request->mappers[0], "status");
	struct error ignored;
	char *path = NULL;

	if (!status.file)
		return NULL;
	/* Its id in each namespace, the innermost last. */
	for (const char *line; !path && (line = line_reader__next(&status));)
		if (!strncmp(line, NAMESPACE_PIDS, strlen(NAMESPACE_PIDS)) && strrchr(line, '\t'))
			path = xasprintf("/proc/%d/root/tmp/perf-%s.map", request->mappers[0],
					 strrchr(line, '\t') + 1);
	line_reader__close(&status, &ignored);
	return path;
}
