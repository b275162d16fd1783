/* SPDX-License-Identifier: GPL-2.0-only */
/* An arrangement as a C or C++ declaration that gives exactly its layout. */
#ifndef UTIL_ADVICE_DECLARATION_H
#define UTIL_ADVICE_DECLARATION_H

#include "util/advice/arrangement.h"

/* Whether the debug info spells every member. */
bool data_type__can_be_declared(const struct data_type *type);

/*
 * Append the declaration. `suffix` goes after the type's name. Unless `linked` is NULL, it ends in
 * a pointer `cold` to the type with that suffix. `is_hot` has an item for each piece.
 */
void arrangement__declare(const struct arrangement *arrangement, const char *suffix,
			  const char *linked, const bool *is_hot, struct textbuf *text);

#endif
