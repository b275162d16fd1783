/* SPDX-License-Identifier: GPL-2.0-only */
/* What one call of an analysed function goes to. */
#ifndef UTIL_OWNER_CALLS_H
#define UTIL_OWNER_CALLS_H

#include "util/infer/inference.h"

/* What a function of an allocator does. */
enum allocation {
	NO_ALLOCATION,
	ALLOCATES,
	COPIES,	 /* it allocates, and fills the memory from what it is given */
	RESIZES, /* its first argument */
	FREES,	 /* likewise */
};

/* Going by a symbol's name, which may be NULL. */
enum allocation symbol_name__allocation(const char *name);

/* The callee's symbol name, or NULL if the call is indirect. */
const char *call__name(const struct inference *infer, u32 call);
/* The function of `object` that a call goes to, directly or through the PLT or GOT; or NULL. */
const struct symbol *call__callee_in(const struct inference *infer, u32 call,
				     const struct object *object);
/* The pointer that an indirect call goes through, or VALUE_NONE. */
struct term call__target(const struct inference *infer, u32 call);

/* What the callee does, if it is an allocator's. */
enum allocation call__allocation(const struct inference *infer, u32 call);
/* Whether a call is one of a routine; if so, describe it. */
bool call__is_routine(const struct inference *infer, u32 call, struct routine *routine);
/* Whether the callee is in C++'s namespace `std`, and in another object. */
bool call__imports_from_std(const struct inference *infer, u32 call);

#endif
