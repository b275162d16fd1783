/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Heuristics make guesses for the accesses that no claim reaches. Each relies on a habit of
 * programmers, and answers only if its guess is the one of its kind that fits every access through
 * the pointer. To add one, write its function in this folder and list it in heuristics.c.
 */
#ifndef UTIL_INFER_HEURISTICS_HEURISTIC_H
#define UTIL_INFER_HEURISTICS_HEURISTIC_H

#include "util/infer/propagate.h"

/* An access that needs a guess. */
struct guess_site {
	struct inference *infer;
	const struct access *access;
	struct claims claims; /* all that is claimed of its address, whether or not it fits */
	const struct claim
		*anchor;      /* of those, a struct that the address is known to be near; or NULL */
	enum failure failure; /* why it has no answer; none if it has a scalar type */
};

/* How well a guess fits the accesses through a pointer; later is better. */
enum agreement {
	CONTRADICTED,
	POSSIBLE,
	NARROW, /* exact, but for accesses to some bytes of a field, as when a flag is tested */
	EXACT,
};

/*
 * After propagation: try the heuristics on each access that has no field, and propagate again. A
 * second call does nothing.
 */
void infer__guess(struct inference *infer);

/* The worst agreement of a guess about the site's address with the accesses on the same path. */
enum agreement guess_site__check(const struct guess_site *site, const struct claim *guess);

/* Whether the accesses on the site's path reach two or more places that its anchor does not
 * explain. */
bool guess_site__has_several_fields(const struct guess_site *site);

/* Whether one of those is, by the guess, a pointer of the very type that its data has. */
bool guess_site__is_confirmed(const struct guess_site *site, const struct claim *guess);

/* Whether some struct that holds `inner`'s type fits the site's accesses, however loosely. */
bool guess_site__may_enclose(const struct guess_site *site, const struct claim *inner);

/* Whether some struct that starts with a `base` fits them exactly. */
bool guess_site__may_derive(const struct guess_site *site, const struct claim *base);
/* Whether they fit an array of the anchor, and are to one later field or functions around have one.
 */
bool guess_site__may_be_element(const struct guess_site *site);
/* Whether the pointer is also known as one to bytes, from which the anchor was carved out. */
bool guess_site__is_in_bytes(const struct guess_site *site);

/* In how many places the structs of the current unit directly hold a `type`. */
size_t infer__count_holders(const struct inference *infer, struct type *type);
/* Whether a struct has a member that points to a `pointee`. */
bool type__has_pointer_to(struct type *owner, struct type *pointee);

/* The guesses that fit, of which there must be one. */
struct shortlist {
	struct claims claims;
	int rank;
	unsigned int nr_offered; /* of any rank */
	bool is_incomplete;
};

/* Make it empty. An initializer would clear every claim, which takes longer than most heuristics.
 */
static inline void shortlist__init(struct shortlist *shortlist)
{
	shortlist->claims.len = shortlist->nr_offered = 0;
	shortlist->rank = 0;
	shortlist->is_incomplete = false;
}

/* Add a guess. One of a higher rank displaces the others. */
void shortlist__add(struct shortlist *shortlist, const struct claim *guess, int rank);
/*
 * Add the structs that hold `anchor`, or with `only_derived` start with it, and fit the site's
 * accesses. Gives whether any could be meant, even if it fits too loosely to be added.
 */
bool guess_site__search_holders(const struct guess_site *site, const struct claim *anchor,
				bool only_derived, struct shortlist *shortlist);
/* Whether they all agree: one of them, put in `guess`, is or is held by each of the others. */
bool shortlist__take(const struct shortlist *shortlist, struct claim *guess);

/* What one function, or several together, say in reply to a question. */
struct testimony {
	struct type *type; /* NULL: nothing */
	unsigned int nr_witnesses;
	bool is_mixed; /* it has several types, which settles the matter: there is no guess */
};

/* Count one more witness, if it has anything to say. */
void testimony__add(struct testimony *all, struct testimony one);

struct neighbour_question {
	struct type *type;
	/* Optional: a function that loads nothing at the offset of one of these is not asked. */
	const struct member *loaded[2];
	struct testimony (*ask)(struct inference *other, const void *subject);
	const void *subject;
	u64 hash;	     /* with `type` and `ask`, it tells this subject from others */
	unsigned int enough; /* witnesses that agree, after which no more are asked; 0: never */
};

/*
 * Put a question to the facts about the nearest functions of the unit that are given its type, or a
 * struct that points to one, and add their replies to `all`. Each is asked only once.
 */
void infer__ask_neighbours(struct inference *infer, const struct neighbour_question *question,
			   struct testimony *all);

/* The function's scopes, which are read now if they were not yet. Sets `infer->scope_of` too. */
const struct source_scopes *infer__scopes(struct inference *infer);
/* Whether an instruction is in a scope, at any depth. Needs infer__scopes(). */
bool infer__is_in_scope(const struct inference *infer, u32 insn, u32 scope);
/*
 * How near to an instruction the source mentions a pointer to `type`: 1 + the number of the
 * innermost scope that holds both, which grows with depth. 0 if the function never mentions one.
 */
int infer__mention_of(struct inference *infer, struct type *type, u32 insn);
/*
 * Whether some such mention may be of the site's own pointer. A variable that has a location, or a
 * member that an inlined function reads, is known to be another.
 */
bool guess_site__may_be_mentioned(const struct guess_site *site, struct type *type);

/*
 * The heuristics; heuristics.c has their habits. Each gives whether it has set `guess`, a claim
 * about the site's address whose `insn` is where it starts to hold.
 */
bool guess_shared_slot(const struct guess_site *site, struct claim *guess);
bool guess_untracked_variable(const struct guess_site *site, struct claim *guess);
bool guess_inlined_result(const struct guess_site *site, struct claim *guess);
bool guess_same_member(const struct guess_site *site, struct claim *guess);
bool guess_member_nearby(const struct guess_site *site, struct claim *guess);
bool guess_accessor(const struct guess_site *site, struct claim *guess);
bool guess_passed(const struct guess_site *site, struct claim *guess);
bool guess_union_arm(const struct guess_site *site, struct claim *guess);
bool guess_other_path(const struct guess_site *site, struct claim *guess);
bool guess_unplaced_variable(const struct guess_site *site, struct claim *guess);
bool guess_unplaced_container(const struct guess_site *site, struct claim *guess);
bool guess_array_element(const struct guess_site *site, struct claim *guess);
bool guess_enclosing_struct(const struct guess_site *site, struct claim *guess);
bool guess_header(const struct guess_site *site, struct claim *guess);
bool guess_handle(const struct guess_site *site, struct claim *guess);
bool guess_same_tag(const struct guess_site *site, struct claim *guess);

/*
 * guess_same_tag() for a struct that only some other unit defines. In C that takes a scan of all
 * units, so it is left until an instruction that needs it is asked about. False if none fits.
 */
bool infer__choose_foreign_struct(struct inference *infer, const struct access *access,
				  struct choice *choice);

#endif
