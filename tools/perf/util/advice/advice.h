/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What to change in a program, or why to leave it alone: one ranked list of remedies, and for each
 * type its layout. The steps, each in its own file:
 *
 *	affinity      which members the hot code uses together: a visit
 *	sharing       cache lines that threads take from one another, from data addresses
 *	thread-use    which members must stay on different lines, in case threads share an instance
 *	obstacles     reasons not to touch the type at all
 *	visits        whether a visit waits for memory
 *	supply        where its address comes from: a trail of loops, and its origin in each
 *	operand       that as source code, in the loop-names of its source-scope
 *	remedies/     each kind of remedy; add new kinds there
 *	arrangement   offsets for any order of the members; line-cost scores one
 *	layouts/      each way to fill in a proposal for a new layout
 *	declaration   the proposal as source code
 *	cautions      what to know before following it
 */
#ifndef UTIL_ADVICE_ADVICE_H
#define UTIL_ADVICE_ADVICE_H

#include "util/advice/cautions.h"
#include "util/advice/remedy.h"

/* A direct member, or a run of bit fields, where the advice puts it. */
struct advised_member {
	u32 member, end;
	u64 offset;
	bool is_cold_half;
};

/* An affinity group, as it is shown. */
struct advised_group {
	const char *function;
	VEC(const char *) fields;
	double share; /* percent of the type */
	double lines_before, lines_after;
};

struct type_advice {
	const char *kind; /* the name of a `struct layout_kind`; NULL if no change is advised */
	const char *summary;
	const char *declared_in; /* the path of the type's source, or NULL */
	unsigned int declared_line;
	VEC(const struct sharing *) sharings;
	VEC(struct advised_group) groups; /* the hottest few */
	caution_list cautions;

	/* The rest is set only with a `kind`. */
	double lines_before, lines_after; /* per affinity group; for a split, per array element */
	u64 size_after;			  /* for a split, of the hot half */
	bool is_guess;	    /* some of the accesses that it is based on have a guessed type */
	const char *effect; /* those figures as a sentence */
	VEC(struct advised_member) members;
	const char *declaration; /* NULL if it cannot be written in C or C++ */
};

struct advice {
	const struct type_view *view;
	struct type_advice *types; /* as in the view; zeroed for a type that gets none */
	struct remedies remedies;  /* for all types, shown or not */
	struct sharings sharings;
	struct arena arena;
};

/* A type with less of the profile than this, in percent, gets advice only if asked for by name. */
#define ADVICE_SMALLEST_SHARE 1.0

/* A reader is shown this many of a type's findings on sharing. */
#define ADVICE_SHARINGS_SHOWN 5

/* Advice on the view's shown types. Its profile needs SHARING_DETAILS. The view must outlive it. */
struct advice *advice__create(struct type_view *view);
/* Free it and all of its text. NULL is allowed. */
void advice__destroy(struct advice *advice);

/* `viewed` is a type of the view. NULL if that is not shown, or has too small a share. */
const struct type_advice *advice__for_type(const struct advice *advice,
					   const struct viewed_type *viewed);

#endif
