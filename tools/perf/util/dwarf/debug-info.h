/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * An object's DWARF, opened for several threads. Only util/dwarf/ and util/dwarf-aux.c include
 * this.
 *
 * libdw handles are not thread-safe, so each worker has its own, with its own dwz file, over the
 * same ELF image.
 */
#ifndef UTIL_DWARF_DEBUG_INFO_H
#define UTIL_DWARF_DEBUG_INFO_H

#include <elfutils/libdw.h>

#include "util/object/object.h"

struct debug_info;

/* NULL if object__problem() names one, or libdw refuses the file. Call before threads start. */
struct debug_info *debug_info__open(struct object *object, unsigned int nr_workers,
				    struct error *error);
void debug_info__close(struct debug_info *info);

Dwarf *debug_info__handle(struct debug_info *info, unsigned int worker);
/* The binary's .eh_frame, or NULL. For .debug_frame, use dwarf_getcfi() on the handle. */
Dwarf_CFI *debug_info__eh_frame(struct debug_info *info, unsigned int worker);

/* The offset of the DIE of the unit (or its skeleton) whose code holds `address`. Any thread. */
bool debug_info__find_unit(const struct debug_info *info, u64 address, Dwarf_Off *unit);

/*
 * The DIE at that offset, and the DIE that has the unit's children: the split unit's if there is
 * one, else the same. Fails, with cause and remedy, when a .dwo or .dwp file cannot be read.
 */
int debug_info__open_unit(struct debug_info *info, unsigned int worker, Dwarf_Off unit,
			  Dwarf_Die *skeleton, Dwarf_Die *full, struct error *error);

#endif
