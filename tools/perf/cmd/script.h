/* SPDX-License-Identifier: GPL-2.0-only */
/* One run of `perf script`. It streams samples, and so collects no profile. */
#ifndef CMD_SCRIPT_H
#define CMD_SCRIPT_H

#include "cmd/profile.h"
#include "cmd/script-types.h"
#include "lib/cli/progress.h"
#include "ui/script/line.h"
#include "ui/stdio/mem-dump.h"

/* The options set the members above the gap; the rest start zeroed. */
struct script {
	const char *input;		/* NULL: the default */
	struct profile_request request; /* for its filters, and how to read and find files */
	struct script_style style;
	const char *graph_functions; /* between commas */
	bool shows_task_events, shows_mmap_events;
	bool shows_header, shows_only_header;
	const struct mem_dump *dump; /* for `perf mem report -D`, in place of `style`; or NULL */

	struct sample_filter filter;
	struct script_line line;
	struct script_types types;
	struct address_finder *address_finder;
	struct progress progress;
	struct u64map
		graph_depths; /* by thread: 1 + the depth at which it entered a listed function */
	bool graph_matched;
	u64 nr_printed, nr_errors;
};

/* Open the recording, print its samples and free everything. Returns the exit status. */
int script__run(struct script *script, struct terminal *terminal);

#endif
