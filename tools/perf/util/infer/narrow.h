/* SPDX-License-Identifier: GPL-2.0-only */
/* Tells overlapping fields apart by what the code does with the data. */
#ifndef UTIL_INFER_NARROW_H
#define UTIL_INFER_NARROW_H

#include "util/infer/choose.h"

/* Above 0 if the use of the data suggests this field of `owner`, below 0 if it speaks against it.
 */
int infer__judge_field(struct inference *infer, const struct access *access,
		       const struct field *field, struct type *owner);
/* Whether a compiler may have made this access to part of a field out of a use of all of it. */
bool infer__may_be_narrowed(const struct inference *infer, const struct access *access,
			    const struct field *field);
/* Whether an access takes part of the chosen field in a way that only a cast explains. */
bool infer__shows_cast(const struct inference *infer, const struct access *access,
		       const struct choice *choice);
/* Whether guesses could change what infer__narrow_fields() keeps. */
bool infer__guesses_may_narrow(const struct inference *infer, const struct access *access);
/* Keep only the union arms and bit fields that the use of the data suggests most. */
void infer__narrow_fields(struct inference *infer, const struct access *access, struct type *owner,
			  struct field_candidates *fields);

#endif
