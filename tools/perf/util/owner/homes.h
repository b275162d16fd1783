/* SPDX-License-Identifier: GPL-2.0-only */
/* Whose code a type or a variable is, going by where it is declared. */
#ifndef UTIL_OWNER_HOMES_H
#define UTIL_OWNER_HOMES_H

#include "util/infer/inference.h"
#include "util/owner/owner.h"

enum home {
	/* The language's containers and runtime, closures and list links. They never own. */
	HOME_STANDARD,
	HOME_LIBRARY, /* it owns what nothing of the program's own is found to */
	HOME_OWN,
};

/* Of a struct or union of the analysed function. */
enum home home__of_type(const struct owner_rules *rules, struct inference *infer,
			struct type *type);
/* Of a local variable. `*function` is set to the name of the function that declares it, or NULL. */
enum home home__of_local(const struct owner_rules *rules, struct inference *infer,
			 const struct location *location, const char **function);
/* Of a global variable that the analysed function uses, at `place`. */
enum home home__of_global(const struct owner_rules *rules, struct inference *infer,
			  const char *name, struct term place);
/* Of the analysed function itself. */
enum home home__of_function(const struct owner_rules *rules, struct inference *infer);

/*
 * Whether a struct only links others together, as `list_head` does. One that is embedded in
 * another may also have a number, such as a tree's colour.
 */
bool type__is_link(struct type *type, bool is_embedded);

/* If `type` is a closure of the program's own, the variable that this member of it captures. */
const char *closure__captured(const struct owner_rules *rules, struct inference *infer,
			      struct type *type, const struct member *member);
/* Whether the compiler made a variable: `__for_range`, `.autotmp_3`, `~r0`. */
bool local__is_made_up(const struct location *location);
/* Describe the variable with no location that is declared on an instruction's line, if any. */
bool local__declared_at(struct inference *infer, u32 insn, struct location *variable);

/* A global's `name` as the source has it. */
const char *global__name(struct inference *infer, const char *name, struct term place);

/* As the source has it. Go names a variable that it has moved to the heap `&buffer`. */
static inline const char *local__name(const struct location *location)
{
	return location->name + (*location->name == '&');
}

#endif
