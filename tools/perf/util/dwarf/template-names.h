/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * With -gsimple-template-names, clang names `Box<long>` just "Box", and its arguments are only
 * children of its entry. This spells them as clang does without that flag, so that a type has one
 * name in units that were built either way.
 */
#ifndef UTIL_DWARF_TEMPLATE_NAMES_H
#define UTIL_DWARF_TEMPLATE_NAMES_H

#include "lib/textbuf.h"
#include "util/dwarf-aux.h"

/*
 * Append "<long, 4>", or nothing if the entry is not of a template. `name_of` gives the qualified
 * name of a type that is an argument, or NULL.
 */
void template__append_arguments(struct die *die,
				const char *(*name_of)(void *context, struct die *type),
				void *context, struct textbuf *text);

#endif
