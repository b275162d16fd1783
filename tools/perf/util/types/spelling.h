/* SPDX-License-Identifier: GPL-2.0-only */
/* Types as text. */
#ifndef UTIL_TYPES_SPELLING_H
#define UTIL_TYPES_SPELLING_H

#include "lib/textbuf.h"
#include "util/types/type.h"

/* As upstream perf spells a type, without qualifiers: "struct node*", "char[]". */
void type__append_name(struct type *type, struct textbuf *text);

/* As a data_member's `declaration`. False if it cannot be spelled. */
bool type__append_declaration(struct type *type, const char *name, struct textbuf *text);

/*
 * If a variable or member of this name and type leads to `wanted`, through any pointers and arrays,
 * append the way there: "table[0]", or after other text ".points[0]". `name` may be NULL.
 */
bool type__append_use(struct type *wanted, const char *name, struct type *type,
		      struct textbuf *text);

#endif
