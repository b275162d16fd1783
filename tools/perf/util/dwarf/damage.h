/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Damage in a unit. Readers skip what they cannot decode, so a damaged unit looks like one that
 * describes less, and users would be told to change their code or their flags. This tells the two
 * apart. It reads the whole unit, so it is asked only once something has been found missing.
 */
#ifndef UTIL_DWARF_DAMAGE_H
#define UTIL_DWARF_DAMAGE_H

#include "util/dwarf/tables.h"

/* What is wrong with the unit whose top entry is `top`, as a static phrase; NULL if nothing is. */
const char *damage__find(const struct unit_tables *tables, struct die *top);

#endif
