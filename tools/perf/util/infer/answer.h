/* SPDX-License-Identifier: GPL-2.0-only */
/* From the chosen claim to the answer that leaves the engine. */
#ifndef UTIL_INFER_ANSWER_H
#define UTIL_INFER_ANSWER_H

#include "util/infer/choose.h"

/* The instruction that made a sample's access, or NO_INDEX with `answer` filled in. */
u32 infer__blame(struct inference *infer, u64 address, enum sample_skid skid,
		 struct typed_access *answer);
/*
 * Set the type and field of `answer`, whose `size` is all that the instruction touches. `access` is
 * the first part of that, or NULL if it is made in another function.
 */
void infer__answer_choice(struct inference *infer, const struct choice *choice,
			  const struct access *access, struct typed_access *answer);
/* The whole answer for an instruction. `choice` is set if the answer's type is no pseudo type. */
void infer__answer_insn(struct inference *infer, u32 index, struct typed_access *answer,
			struct choice *choice);

/* Find the facts and make the guesses, unless that is done or the code could not be read. */
void infer__make_claims(struct inference *infer);

#endif
