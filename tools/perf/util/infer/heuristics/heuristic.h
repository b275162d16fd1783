/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Heuristics make guesses for the accesses that no claim reaches. Each relies on a habit of
 * programmers, and answers only if its guess is the one of its kind that fits every access through
 * the pointer. To add one, write its function in this folder and list it in heuristics.c.
 */
#ifndef UTIL_INFER_HEURISTICS_HEURISTIC_H
#define UTIL_INFER_HEURISTICS_HEURISTIC_H

#include "util/infer/choose.h"

/* An access that needs a guess. */
struct guess_site {
	struct inference *infer;
	const struct access *access;
	struct claim anchor; /* a struct that its address is known to be near; no type if none */
	bool has_news;	     /* more has been claimed of the address since it was last tried */
};

/* How well a guess fits the accesses through a pointer; later is better. */
enum agreement {
	CONTRADICTED,
	POSSIBLE,
	NARROW, /* exact, but for accesses to some bytes of a field, as when a flag is tested */
	EXACT,
};

/* After propagation: try the heuristics on each access that has no field, and propagate again. */
void infer__guess(struct inference *infer);

/* The worst agreement of a guess about the site's address with the accesses on the same path. */
enum agreement guess_site__check(const struct guess_site *site, const struct claim *guess);

/* The heuristics. Each gives whether it has set `guess`; heuristics.c has their habits. */
bool guess_inlined_result(struct guess_site *site, struct claim *guess);
bool guess_same_member(struct guess_site *site, struct claim *guess);
bool guess_accessor(struct guess_site *site, struct claim *guess);
bool guess_passed(struct guess_site *site, struct claim *guess);
bool guess_cast(struct guess_site *site, struct claim *guess);

/*
 * Choose a struct that only some other unit defines. In C that takes a scan of all units, so it is
 * left until an instruction that needs it is asked about. False if no definition fits.
 */
bool infer__choose_foreign_struct(struct inference *infer, const struct access *access,
				  struct choice *choice);

#endif
