/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Identical code folding. A linker or compiler may keep one copy of functions that have the same
 * instructions, such as
 *
 *	long weight(struct apple *apple) { return apple->weight; }
 *	long ripeness(struct pear *pear) { return pear->ripeness; }
 *
 * The debug info then gives the code the types of one, though a sample there may be of either. The
 * sign is several symbols at one address. But a function may also just have several names, so it
 * counts as folded only if the debug info has functions of those names that differ in their types.
 */
#ifndef UTIL_DWARF_FOLDED_H
#define UTIL_DWARF_FOLDED_H

#include "util/dwarf/catalog.h"

/* Whether the code of this symbol, or of NULL, serves functions with different types. */
bool function__is_folded(struct catalog *catalog, struct unit_cache *cache,
			 const struct symbol *symbol);

#endif
