/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * With -gsplit-dwarf a binary has only a skeleton of each unit, and the rest is in a .dwo file.
 * libdw opens that file itself, and does not say why when it cannot; so we look at it first.
 */
#ifndef UTIL_DWARF_SPLIT_UNIT_H
#define UTIL_DWARF_SPLIT_UNIT_H

#include <elfutils/libdw.h>

#include "util/object/dwarf-image.h"

/* The DIE that has the children of `unit`: the same, unless that is a skeleton. */
int split_unit__open(const struct dwarf_images *images, Dwarf_Die *unit, Dwarf_Die *full,
		     struct error *error);

#endif
