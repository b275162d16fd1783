/* SPDX-License-Identifier: GPL-2.0-only */
/* `perf annotate` without --data-type, on standard output: the code of each sampled function. */
#ifndef UI_CODE_COMMAND_H
#define UI_CODE_COMMAND_H

#include "ui/code-options.h"
#include "ui/profile-command.h"

/* How many events, from `first`, are shown side by side: its group, or with --group all. */
u32 code_options__run_length(const struct code_options *options, const struct profile *profile,
			     u32 first);

/* Collect the profile, print it, and give the exit status. */
int code_command__run(struct profile_command *command, const struct code_options *options,
		      struct terminal *terminal);

#endif
