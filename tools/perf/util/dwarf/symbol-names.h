/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The name to show for a symbol. Compilers add to their manglings faster than libiberty learns
 * them: it cannot read clang 17's for a template with a constraint or an `auto` parameter. But the
 * debug info has the name as the source spells it, whatever the mangling.
 */
#ifndef UTIL_DWARF_SYMBOL_NAMES_H
#define UTIL_DWARF_SYMBOL_NAMES_H

#include "util/object/object.h"

/*
 * object__symbol_name(), or if that is still mangled, the function's qualified name in the debug
 * info. It lives as long as the object. From any thread.
 */
const char *symbol__display_name(struct object *object, const struct symbol *symbol);

#endif
