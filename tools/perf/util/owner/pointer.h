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

/* Of the values that a sum adds, those that look most like the pointer. With types, that is one. */
struct sum_pointers pointer__in_sum(struct inference *infer, u32 sum, u32 at);
/* Whether `value` is computed or loaded from `source`, as the next node of a list is. */
bool pointer__comes_from(const struct inference *infer, u32 value, u32 source);

/* The argument that the instruction at `address` goes through on every path, or NO_ARGUMENT. */
u8 pointer__argument_at(struct inference *infer, u64 address);
/* What a call is given as this argument; VALUE_NONE if that is not known. */
struct term pointer__passed(const struct inference *infer, u32 call, u8 argument);

/* What a register or, from FIRST_SLOT on, a stack slot holds before an instruction. */
struct term pointer__in_cell(const struct inference *infer, u32 cell, u32 at);

#endif
