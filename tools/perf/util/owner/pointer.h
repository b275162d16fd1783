/* SPDX-License-Identifier: GPL-2.0-only */
/* Questions about pointers within one analysed function. */
#ifndef UTIL_OWNER_POINTER_H
#define UTIL_OWNER_POINTER_H

#include "util/infer/inference.h"

#define MAX_ADDENDS 8

struct sum_pointers {
	u32 items[MAX_ADDENDS];
	unsigned int len;
};

/* Whether it is what a sum subtracts. */
static inline bool value__is_negated(const struct value *value)
{
	return value->kind == VALUE_SCALED && value->number == -1;
}

/* Of the values that a sum adds, those that look most like the pointer. With types, that is one. */
struct sum_pointers pointer__in_sum(struct inference *infer, u32 sum, u32 at);
/* Whether `value` is computed or loaded from `source`, as the next node of a list is. */
bool pointer__comes_from(const struct inference *infer, u32 value, u32 source);

/* Whether a value points to a struct that starts with links to its like, as a tree's node does. */
bool pointer__is_to_node(struct inference *infer, u32 value, u32 at);

/* The argument that the instruction at `address` goes through on every path, or NO_ARGUMENT. */
u8 pointer__argument_at(struct inference *infer, u64 address);
/* What a call is given as this argument; VALUE_NONE if that is not known. */
struct term pointer__passed(const struct inference *infer, u32 call, u8 argument);

/* What a register or, from FIRST_SLOT on, a stack slot holds before an instruction. */
struct term pointer__in_cell(const struct inference *infer, u32 cell, u32 at);
/* The value that the function is given as this argument. */
u32 pointer__received(const struct inference *infer, u8 argument);
/* The value that a call leaves in the result register with this number, or VALUE_NONE. */
u32 pointer__result(const struct inference *infer, u32 call, u8 number);

/* The type of the pointer at `offset` in a type, or NULL. */
struct type *type__pointer_at(struct type *type, s64 offset);
/* The same for what a location holds, if that is one word. */
struct type *location__pointer(const struct location *location);
/* What a location holds where its range starts; VALUE_NONE if that is not known. */
struct term location__first_term(const struct inference *infer, const struct location *location);

#endif
