/* SPDX-License-Identifier: GPL-2.0-only */
/* Where in the program's own source a piece of code is, through whatever was inlined into it. */
#ifndef UTIL_ADVICE_SOURCE_SCOPE_H
#define UTIL_ADVICE_SOURCE_SCOPE_H

#include "util/flow/flow.h"
#include "util/profile/profile.h"

/* The source function that has a loop. It may have been inlined, and have others inlined in it. */
struct loop_scope {
	struct source_line line; /* of the loop; its number is 0 if the program's source has none */
	struct object_address code; /* in the loop */
	u32 depth;		    /* of inlining */
};

/* Of the loop that has this head, and `insn` in its body. */
struct loop_scope loop_scope__find(struct profile *profile, const struct flow *flow, u32 loop,
				   u32 insn);

/*
 * The scope's line that leads to `code`; its number is 0 if there is none. `*callee` is set to the
 * name of the inlined function that the line calls on the way there, or NULL.
 */
struct source_line loop_scope__line_of(const struct loop_scope *scope, struct profile *profile,
				       struct object_address code, const char **callee);

/* The innermost line at `code` that is the program's own. Its number is 0 if there is none. */
struct source_line profile__own_line(struct profile *profile, struct object_address code);

/* Whether the code is that of a standard library's hash table, whose slots source cannot name. */
bool profile__is_in_library_table(struct profile *profile, struct object_address code);

/* Go or Rust, by the name of the source file. Anything else is taken to be C. */
enum data_language profile__language_at(struct profile *profile, struct object_address code);

#endif
