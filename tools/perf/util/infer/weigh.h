/* SPDX-License-Identifier: GPL-2.0-only */
/* Which of the claims about an address to believe for one access. */
#ifndef UTIL_INFER_WEIGH_H
#define UTIL_INFER_WEIGH_H

#include "util/infer/statements.h"

/*
 * A field of a struct outweighs a byte buffer, which outweighs a scalar, since code casts from the
 * latter to the former. Within each, a step in trust is worth about as much as fitting exactly.
 */
enum weight {
	WEIGHT_FIELD = 300,
	WEIGHT_GUESSED_FIELD = 200,
	WEIGHT_BUFFER = 100,
	WEIGHT_TRUST = 10,
	WEIGHT_EXACT = 14,
	WEIGHT_SPAN = 8,
	WEIGHT_OTHER_ELEMENT = -25,
	/* Between unrelated structs. The first two outweigh two steps in trust; the last breaks a
	 * tie. */
	WEIGHT_CONFIRMED = 25, /* the data has the field's type */
	WEIGHT_ROOM = -25,     /* the field is an array in which the other struct starts */
	WEIGHT_MISFIT = -2,    /* another access through the pointer is at no field */
};

/* The best claim for an access, and where in its type the access is. */
struct choice {
	struct claim claim;
	struct placement placement;
	struct type
		*inner; /* the claim's, or one nested in it that shows which union arm is meant */
	enum fit fit;
	u8 failure;   /* enum failure */
	bool is_cast; /* the claims were of unrelated structs */
};

/* Whether the data that `access` moves confirms a claim about its address. */
typedef bool arbiter_t(struct inference *infer, const struct access *access,
		       const struct claim *claim);

/*
 * Choose for `size` bytes at `address` in instruction `at`. If false, only `failure` and `is_cast`
 * are set. `arbiter`, which may be NULL, is asked only where the claims are of unrelated structs.
 */
bool infer__weigh(struct inference *infer, struct term address, u32 size, u32 at,
		  arbiter_t *arbiter, struct choice *choice);
/* The fields that a choice allows: several, where union arms or bit fields overlap. */
void choice__find_fields(const struct choice *choice, struct field_candidates *fields);

#endif
