/* SPDX-License-Identifier: GPL-2.0-only */
/* The member and the variable that the bytes at an address are in, within one function. */
#ifndef UTIL_OWNER_HOLDER_H
#define UTIL_OWNER_HOLDER_H

#include "lib/arena.h"
#include "util/owner/homes.h"

#define MAX_ARMS_NAMED 3

/* Some bytes that a trace wants the owner of. */
struct target {
	struct term address;
	u32 size; /* 0: the whole object that the pointer is to, and so no one member of it */
	u32 at;	  /* the instruction */
	/* An index of unknown size is added, so `address` is only where the bytes start from. */
	bool is_indexed;
	bool is_new;	       /* the bytes come from an allocator */
	bool is_destination;   /* a pointer to new memory is put there, and is followed forward */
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
	/* If `member` is an anonymous union: those of its members that the bytes may be in. */
	const struct member *arms[MAX_ARMS_NAMED];
	const struct heuristic *guess;
	enum home home;		/* of `type` */
	bool is_vtable_pointer; /* the compiler's member, which owns only if nothing else is found
				 */

	const char *captured; /* the variable that a closure has here, or NULL */
	const char *variable; /* that the bytes are in, or NULL */
	const char *function; /* of a local one */
	struct type *variable_type;
	const struct heuristic *variable_guess;
	bool variable_is_array;
	enum home variable_home;
	bool is_parameter;

	enum storage storage;
	struct term
		place; /* with a storage: the address in the frame or the object, with no index */
	bool in_array; /* `outer` is one of several */
};

/* Fill in what is known. The function must be entered. */
void holder__find(struct holder *holder, const struct owner_rules *rules, struct inference *infer,
		  const struct target *target);
/* Append the way from `outer` to the member as source spells it, without a library's insides. */
void holder__spell(const struct holder *holder, const struct owner_rules *rules,
		   struct inference *infer, struct textbuf *text);
/* Append the member's name: a base by its class, and an anonymous union as "wide|number". */
void holder__name_member(const struct holder *holder, struct textbuf *text);
/* Whether both are one member of one struct. */
bool holder__same_member(const struct holder *a, const struct holder *b);

#endif
