/* SPDX-License-Identifier: GPL-2.0-only */
/* Which entry of a unit describes some code, and whether two entries describe it alike. */
#ifndef UTIL_DWARF_SUBPROGRAMS_H
#define UTIL_DWARF_SUBPROGRAMS_H

#include "util/dwarf/unit.h"

/*
 * The range of the function that holds `address`, or NULL. An entry that the symbol table
 * contradicts does not count, and then `*is_contradicted` is set.
 */
struct addressed_die *unit__find_function(struct unit *unit, u64 address, bool *is_contradicted);

/*
 * A hash, never 0 or 1, of the names of the types of a function's result, parameters and variables,
 * and if asked of those in its inlined calls.
 */
u64 unit__hash_types(struct unit *unit, struct die *function, bool with_inlined);

#endif
