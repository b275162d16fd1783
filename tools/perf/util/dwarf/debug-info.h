/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * An object's DWARF, opened for several threads. Only util/dwarf/ includes this.
 *
 * libdw handles are not thread-safe, so each worker has its own, with its own dwz file, over the
 * same ELF image.
 */
#ifndef UTIL_DWARF_DEBUG_INFO_H
#define UTIL_DWARF_DEBUG_INFO_H

#include "util/dwarf/outline.h"
#include "util/object/object.h"

struct debug_info;

/*
 * Call it before the workers start. The object must outlive the result. NULL, with the cause and
 * remedy, if object__problem() names a problem or libdw refuses the file.
 */
struct debug_info *debug_info__open(struct object *object, unsigned int nr_workers,
				    struct error *error);
/* Frees every handle, and so every entry read through one. Takes NULL too. */
void debug_info__close(struct debug_info *info);

/* The handle that this worker, and no other thread, reads through. */
Dwarf *debug_info__handle(struct debug_info *info, unsigned int worker);
/* The units that this worker has met. */
struct die_units *debug_info__units(struct debug_info *info, unsigned int worker);
/* The outlines that all workers share. */
struct outlines *debug_info__outlines(struct debug_info *info);
/* A unit is done with for now, so its bytes need not take up memory. It can still be read. */
void debug_info__give_back(struct debug_info *info, const struct die_unit *unit);

/* The offset of the DIE of the unit (or its skeleton) that holds this code, or 0. Any thread. */
Dwarf_Off debug_info__find_unit(struct debug_info *info, u64 address);

/*
 * The DIE at that offset, and the DIE that has the unit's children: the split unit's if there is
 * one, else the same. Fails, with cause and remedy, when a .dwo or .dwp file cannot be read.
 */
int debug_info__open_unit(struct debug_info *info, unsigned int worker, Dwarf_Off unit,
			  struct die *skeleton, struct die *full, struct error *error);

/*
 * For code in which debug_info__find_unit() finds no unit: fails, with cause and remedy, if damage
 * may have hidden one. Any thread.
 */
int debug_info__check_units(struct debug_info *info, struct error *error);
/* Say that the DWARF is damaged in this way, with the file's name and the remedy. Returns -1. */
int debug_info__fail(const struct debug_info *info, const char *damage, struct error *error);

#endif
