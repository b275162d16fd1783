// SPDX-License-Identifier: GPL-2.0-only
/* Commands that are not ours, such as record and stat, run in the distribution's perf. */
#include <string.h>
#include <unistd.h>

#include "cmd/context.h"
#include "lib/hash.h"

/*
 * A hash of the command, and how many entries of PATH were tried for it. If "perf" turns out to be
 * this program, or a script that runs it, the search goes on from there. A workload that runs perf
 * has another command, and starts afresh.
 */
#define TRIED_VARIABLE "PERF_DATATYPE_TRIED"

static unsigned long long hash_of(char **words)
{
	u64 hash = 0;

	while (*words)
		hash = hash__add_string(hash, *words++);
	return hash;
}

static unsigned long entries_tried(const struct perf_context *context)
{
	const char *tried = getenv(TRIED_VARIABLE);
	char *end;

	if (!tried || strtoull(tried, &end, 10) != hash_of(context->command))
		return 0;
	return strtoul(end, NULL, 10);
}

static void try_folder(const struct perf_context *context, const char *folder, unsigned long number)
{
	char *path __autofree = xasprintf("%s/perf", *folder ? folder : ".");
	char *tried __autofree = xasprintf("%llu %lu", hash_of(context->command), number);

	setenv(TRIED_VARIABLE, tried, true);
	context->command_line[0] = path;
	execv(path, context->command_line);
}

int hand_over_to_system_perf(const struct perf_context *context)
{
	const char *path = getenv("PATH");
	char *folders __autofree = xstrdup(path ? path : "/usr/bin");
	unsigned long number = 0, tried = entries_tried(context);

	for (char *rest = folders, *folder; (folder = strsep(&rest, ":"));) {
		if (++number > tried)
			try_folder(context, folder, number);
	}
	return message__fail(
		"'%s' is left to the distribution's perf, and there is none in PATH; install it (Debian: linux-perf), or see 'perf help' for the commands that need none",
		context->command[0]);
}
