/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The source files that a unit's entries name by number, from the header of its line table.
 *
 * libdw gives them only once it has run and sorted the whole table, which takes longer than the
 * analysis of the unit's sampled functions, and it keeps every row.
 */
#ifndef UTIL_DWARF_SOURCE_FILES_H
#define UTIL_DWARF_SOURCE_FILES_H

#include "util/dwarf/die.h"

/*
 * The path of a file, with the folder that the table gives it; or NULL if there is no such file.
 * It lasts as long as the unit. A split unit's files are its skeleton's. Call object__load_lines()
 * first.
 */
const char *die_unit__source_file(const struct die_unit *unit, u64 number);

#endif
