/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * With -gsplit-dwarf a binary has only a skeleton of each unit, and the rest is in a .dwo file.
 * libdw opens that file itself, and does not say why when it cannot; so we look at it first.
 */
#ifndef UTIL_DWARF_SPLIT_UNIT_H
#define UTIL_DWARF_SPLIT_UNIT_H

#include <elfutils/libdw.h>

struct dwarf_images;
struct error;

/*
 * If a unit's DIE is a skeleton, replace it with the split unit's, which libdw owns. Fails, with
 * the cause and remedy, if that cannot be read.
 */
int split_unit__follow(Dwarf_Die *die, const struct dwarf_images *images, struct error *error);

#endif
