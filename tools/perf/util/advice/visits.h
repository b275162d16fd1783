/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Which members are used together. Samples cannot tell: when two loads miss at once, the first
 * takes nearly all of them. The code can. A visit is all that one function does to one
 * instance of a type, sampled or not.
 */
#ifndef UTIL_ADVICE_VISITS_H
#define UTIL_ADVICE_VISITS_H

#include "util/view/type-view.h"

/* Only the hottest are kept, so that a set of visits fits in a u64. */
#define MAX_VISITS 64

struct visit_access {
	const struct typed_access *access;
	/* It runs about as often as the sampled ones. The rest may be on rare paths. */
	bool is_likely;
};

struct visit {
	VEC(const struct access_site *) sites; /* hottest first */
	VEC(struct visit_access) accesses;     /* the function's, through the same pointer */
	double weight;
};

struct visits {
	struct visit *items; /* hottest first */
	size_t len, capacity;
};

void visits__init(struct visits *visits, struct type_engine *engine,
		  const struct viewed_type *viewed);
void visits__deinit(struct visits *visits);

/* Whether a likely access with one of these flags starts or ends on the member. */
bool visit__uses(const struct visit *visit, u32 member, u8 mem_flags);

#endif
