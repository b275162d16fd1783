/* SPDX-License-Identifier: GPL-2.0-only */
/* Which variable is declared where the source has some code. That names one with no location. */
#ifndef UTIL_DWARF_DECLARATIONS_H
#define UTIL_DWARF_DECLARATIONS_H

#include "util/debuginfo.h"

/* `declared_at` of `struct debuginfo_ops`. */
bool dwarf_reader__declared_at(struct debug_reader *base, const struct debug_function *function,
			       u64 address, struct location *variable);

#endif
