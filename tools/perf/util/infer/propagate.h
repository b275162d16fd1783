/* SPDX-License-Identifier: GPL-2.0-only */
/* Makes the claims that follow from debug info and from what the instructions mean. */
#ifndef UTIL_INFER_PROPAGATE_H
#define UTIL_INFER_PROPAGATE_H

#include "util/infer/choose.h"

/* Load the function that holds `address`, and find its values. Sets `infer->failure`. */
void infer__read_code(struct inference *infer, struct object *object, struct debug_reader *reader,
		      u64 address);
/* Once that has succeeded, take the steps below. */
void infer__find_facts(struct inference *infer);
/* The facts about another function of the same unit, or NULL. They hold until the next call. */
struct inference *infer__analyse_other(struct inference *infer, u64 address);

/* First, mark the values that lead to an address. No others are given types. */
void infer__mark_wanted(struct inference *infer);
/* After the analysis, also type what is only passed, stored or returned. It changes no answer. */
void infer__type_passed_values(struct inference *infer);
/* State what the variables' locations say. */
void infer__seed_variables(struct inference *infer);
/* State what prototypes say of parameters, arguments and returned values. */
void infer__seed_conventions(struct inference *infer);
/* Carry claims forward and backward until nothing changes. Call again after stating more. */
void infer__propagate(struct inference *infer);

/* Replace the derived claims of a load, result, sum or merge, from those about its operands. */
void infer__derive(struct inference *infer, u32 id);
/*
 * What the call at `insn` calls, directly or through a typed pointer; or NULL. `*guess` is set to
 * the guess that this rests on, or NULL.
 */
struct type *infer__prototype_of_call(struct inference *infer, u32 insn,
				      const struct heuristic **guess);
/* State the types of the pointers that the call at `insn` passes. `prototype` may be NULL. */
void infer__state_arguments(struct inference *infer, u32 insn, struct type *prototype,
			    const struct heuristic *guess);

#endif
