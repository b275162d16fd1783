/* SPDX-License-Identifier: GPL-2.0-only */
/* `perf mem report -D`: one line for each memory sample, for other programs to read. */
#ifndef UI_STDIO_MEM_DUMP_H
#define UI_STDIO_MEM_DUMP_H

#include <stdio.h>

#include "util/recording/sample.h"

struct mem_dump {
	const char *separator;
	bool shows_physical_address, shows_page_size, shows_type, short_names;
};

/* The comment that names the columns. */
void mem_dump__print_titles(const struct mem_dump *dump, FILE *out);

/*
 * A sample's line. `symbol` is NULL if its code has none; `type` is for the last column, with
 * `shows_type`. Returns -1 if `out` has failed.
 */
int mem_dump__print(const struct mem_dump *dump, const struct sample *sample, const char *symbol,
		    const char *type, FILE *out);

#endif
