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

#endif
