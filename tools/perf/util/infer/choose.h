/* SPDX-License-Identifier: GPL-2.0-only */
/* Which of the claims about an address to believe for one access. */
#ifndef UTIL_INFER_CHOOSE_H
#define UTIL_INFER_CHOOSE_H

#include "util/infer/statements.h"

/* The best claim for an access, and where in its type the access is. */
struct choice {
	struct claim claim;
	struct placement placement;
	struct claim inner; /* the same, or one nested in it that shows which union arm is meant */
	enum fit fit;
	enum failure failure;
};

/* Choose for `size` bytes at `address` in instruction `at`. If false, only `failure` is set. */
bool infer__choose(struct inference *infer, struct term address, u32 size, u32 at,
		   struct choice *choice);
/* The member that a value is loaded from, or NULL. `holder`, if given, is set to its struct. */
const struct member *infer__loaded_member(struct inference *infer, const struct value *load,
					  struct type **holder);
/* The fields that a choice allows: several, where union arms or bit fields overlap. */
void choice__find_fields(const struct choice *choice, struct field_candidates *fields);

#endif
