/* SPDX-License-Identifier: GPL-2.0-only */
/* The member and the variable that the bytes at an address are in, within one function. */
#ifndef UTIL_OWNER_HOLDER_H
#define UTIL_OWNER_HOLDER_H

#include "lib/arena.h"
#include "util/owner/homes.h"

/* Some bytes that a trace wants the owner of. */
struct target {
	struct term address;
	u32 size;
	u32 at; /* the instruction */
	/* An index of unknown size is added, so `address` is only where the bytes start from. */
	bool is_indexed;
	bool is_plain_pointer; /* the bytes are one of an array of pointers to scalars */
	/* If the bytes are a pointer: what is wanted through it. Its `address` is from the pointer.
	 */
	const struct target *then;
};

struct holder {
	/* The nearest member of the program's own struct, or else a library's; or NULL. */
	const struct member *member;
	struct type *type;  /* that has it */
	struct type *outer; /* that the pointer is claimed to point to, or NULL */
	struct field field; /* the way from `outer`; its last step is `member` */
	const struct heuristic *guess;
	enum home home; /* of `type` */

	const char *variable; /* that the bytes are in, or NULL */
	const char *function; /* of a local one */
	struct type *variable_type;
	bool variable_is_array;
	enum home variable_home;
	bool is_parameter;

	enum storage storage;
	bool in_array; /* `outer` is one of several */
};

/* Fill in what is known. The function must be entered. */
void holder__find(struct holder *holder, const struct owner_rules *rules, struct inference *infer,
		  const struct target *target);
/* Append the way from `outer` to the member as source spells it, without a library's insides. */
void holder__spell(const struct holder *holder, const struct owner_rules *rules,
		   struct inference *infer, struct textbuf *text);
/* Whether both are one member of one struct. */
bool holder__same_member(const struct holder *a, const struct holder *b);

#endif
