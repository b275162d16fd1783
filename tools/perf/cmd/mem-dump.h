/* SPDX-License-Identifier: GPL-2.0-only */
/* `perf mem report -D`, which is `perf script` with another form of line. */
#ifndef CMD_MEM_DUMP_H
#define CMD_MEM_DUMP_H

#include "cmd/profile.h"
#include "ui/stdio/mem-dump.h"

/* After parsing: refuse the options that are about rows, or else print. Returns the exit status. */
int mem_dump__run(const struct mem_dump *dump, struct profile_command *command,
		  struct terminal *terminal, const struct option_parser *parser);

#endif
