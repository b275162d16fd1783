/* SPDX-License-Identifier: GPL-2.0-only */
/* What `perf report` says of a recording with no profile: --header-only, --stats, --tasks, --mmaps.
 */
#ifndef CMD_SUMMARY_H
#define CMD_SUMMARY_H

#include "cmd/profile.h"

struct summary_options {
	bool header, header_only;
	bool stats, skip_empty;
	bool tasks, mmaps;
};

/* Print it for each input of `command` in turn. Returns the exit status. */
int summary__run(const struct summary_options *options, struct profile_command *command,
		 struct terminal *terminal);

#endif
