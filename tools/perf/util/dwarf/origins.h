/* SPDX-License-Identifier: GPL-2.0-only */
/* Which source file a variable, a Rust crate or a Go package comes from. */
#ifndef UTIL_DWARF_ORIGINS_H
#define UTIL_DWARF_ORIGINS_H

#include "util/dwarf/type-reader.h"

/* `declarer` and `package_file` of `struct debuginfo_ops`. */
const char *dwarf_reader__declarer(struct debug_reader *base, const struct debug_function *function,
				   const struct location *location, const char **path);
const char *dwarf_reader__package_file(struct debug_reader *base, const char *package);

#endif
