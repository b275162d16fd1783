/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Guesses for accesses that no claim reaches. A guess is made only when it is the one explanation
 * of its kind that fits every access through the pointer.
 */
#ifndef UTIL_FLOW_GUESS_H
#define UTIL_FLOW_GUESS_H

#include "util/flow/analysis.h"

struct puzzle {
	struct flow *flow;
	const struct access *access; /* the one that has no answer */
	struct claim anchor;	     /* what its address is known to be near; no type if nothing */
};

enum agreement {
	CONTRADICTED,
	POSSIBLE,
	NARROW, /* exact, but for accesses to some bytes of a field, as when a flag is tested */
	EXACT,
};

/* How well a claim about the puzzle's address fits all the accesses through that pointer. */
enum agreement puzzle__check(const struct puzzle *puzzle, const struct claim *guess);

/* guess-cast.c: a downcast, container_of(), an array's neighbour, a struct of another unit. */
bool puzzle__guess_cast(struct puzzle *puzzle, struct claim *guess);
/* guess-clone.c: what a clone's callers pass it. */
bool puzzle__guess_passed(struct puzzle *puzzle, struct claim *guess);
/* guess-untyped.c: what a `void *` points to. */
bool puzzle__guess_untyped(struct puzzle *puzzle, struct claim *guess);

#endif
