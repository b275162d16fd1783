/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Routines that have no types of their own, and touch only what their arguments point to: the C
 * library's string and memory functions, and the compiler's out-of-line atomics. A sample in one is
 * answered from the call.
 */
#ifndef UTIL_INFER_ROUTINES_H
#define UTIL_INFER_ROUTINES_H

#include "util/object/object.h"

#define NO_ARGUMENT UINT8_MAX

/* Arguments are numbered from 0. */
struct routine {
	u8 read, written; /* the arguments that it reads and writes through */
	u8 length;	  /* the argument that says how many bytes, or NO_ARGUMENT */
	u8 compared;	  /* a second one that it reads through, or NO_ARGUMENT */
	u8 size;	  /* of an atomic: the bytes that it touches; else 0 */
};

/* Whether a call of this symbol, or of its PLT stub, is a call of a routine; if so, describe it. */
bool routine__find(const struct arch *arch, const char *name, struct routine *routine);
/* The same for a function of `object`, which may be one of a routine's variants for each CPU. */
bool routine__of_function(const struct object *object, const struct symbol *function,
			  struct routine *routine);

#endif
