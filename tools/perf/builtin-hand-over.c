// SPDX-License-Identifier: GPL-2.0-only
/* Commands that are not ours, such as record and stat, run in the distribution's perf. */
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "builtin.h"

/*
 * How many entries of PATH were tried, after the process id. exec keeps both, so if "perf" turns
 * out to be a copy of this program or a script that runs it, the search goes on from there. A
 * workload has another process id, and starts afresh.
 */
#define TRIED_VARIABLE "PERF_DATATYPE_TRIED"

static unsigned long entries_tried(void)
{
	const char *tried = getenv(TRIED_VARIABLE);
	char *end;

	if (!tried || strtol(tried, &end, 10) != getpid())
		return 0;
	return strtoul(end, NULL, 10);
}

static void try_folder(const char *folder, unsigned long number, char **command_line)
{
	char *path __autofree = xasprintf("%s/perf", *folder ? folder : ".");
	char *tried __autofree = xasprintf("%d %lu", getpid(), number);

	setenv(TRIED_VARIABLE, tried, true);
	command_line[0] = path;
	execv(path, command_line);
}

int hand_over_to_system_perf(const struct perf_context *context)
{
	const char *path = getenv("PATH");
	char *folders __autofree = xstrdup(path ? path : "/usr/bin");
	unsigned long number = 0, tried = entries_tried();

	for (char *rest = folders, *folder; (folder = strsep(&rest, ":"));) {
		if (++number > tried)
			try_folder(folder, number, context->command_line);
	}
	return message__fail(
		"this command belongs to the distribution's perf, and there is none in PATH; install it (Debian: linux-perf)");
}
