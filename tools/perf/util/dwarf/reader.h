/* SPDX-License-Identifier: GPL-2.0-only */
/* util/debuginfo.h, implemented on DWARF. */
#ifndef UTIL_DWARF_READER_H
#define UTIL_DWARF_READER_H

#include "util/debuginfo.h"

/* As debug_program__open(). */
struct debug_program *dwarf_program__open(struct object *object, unsigned int nr_workers,
					  struct error *error);

#endif
