/* SPDX-License-Identifier: GPL-2.0-only */
/* Finding a type by what the user typed, and naming its members. */
#ifndef UTIL_TYPE_NAMES_H
#define UTIL_TYPE_NAMES_H

#include "lib/arena.h"
#include "lib/textbuf.h"
#include "util/access.h"

/* Whether `pattern` is, or as a glob matches, the type's name, its tag or a typedef of it. */
bool data_type__matches(const struct data_type *type, const char *pattern);

/* How many edits turn `pattern` into the nearest of those names; 0 if it is part of one. */
size_t data_type__distance(const struct data_type *type, const char *pattern);

/* "Node" of "a::Node" or "main.Node"; "vector<a::T>" of "std::vector<a::T>". */
const char *type_name__without_scope(const char *name);

/* Likewise, and without a leading "struct", "class" and so on. */
const char *type_name__bare(const char *name);

/* The member's name. A base has its type's, and an anonymous one "(struct)" or "(union)". */
const char *data_member__name(const struct data_member *member);

/* The path to a member: "u.pair.cdr", "items[].w"; "" for member 0. It lives in `arena`. */
const char *data_type__path(const struct data_type *type, u32 member, struct arena *arena);

/* Append the text of the `typeoff` column: "struct node +0x10 (next)". */
void typed_access__add_typeoff(const struct typed_access *access, struct textbuf *text);

#endif
