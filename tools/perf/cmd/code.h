/* SPDX-License-Identifier: GPL-2.0-only */
/* `perf annotate` without --data-type: the code of each sampled function. */
#ifndef CMD_CODE_H
#define CMD_CODE_H

#include "cmd/code-flags.h"
#include "cmd/profile.h"

/* Collect the profile, show it, and give the exit status. */
int code_command__run(struct profile_command *command, const struct code_options *options,
		      struct terminal *terminal);

#endif
