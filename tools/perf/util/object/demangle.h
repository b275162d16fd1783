/* SPDX-License-Identifier: GPL-2.0-only */
/* The names of C++ and Rust symbols as their sources spell them. */
#ifndef UTIL_OBJECT_DEMANGLE_H
#define UTIL_OBJECT_DEMANGLE_H

#include "lib/textbuf.h"

/* Whether a symbol's name is of the Itanium C++ ABI or of Rust. */
static inline bool is_mangled(const char *name)
{
	return name[0] == '_' && (name[1] == 'Z' || name[1] == 'R');
}

/* Put the name, without parameters, in an empty `text`. False if libiberty cannot read it. */
bool demangle(const char *mangled, struct textbuf *text);

#endif
