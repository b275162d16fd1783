/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Where the address of an access comes from, and so how early it could be known. In
 *
 *	for (i = 0; i < n; i++)
 *		solve(pairs[i]);	which reads pair->body->mass
 *
 * the address of `mass` is supplied by two loads: `pairs[i]`, which steps through an array, and
 * `->body`. Both could be made some iterations early. The loop may be in a caller, as it is here.
 */
#ifndef UTIL_ADVICE_SUPPLY_H
#define UTIL_ADVICE_SUPPLY_H

#include "util/limits.h"
#include "util/view/type-view.h"

/* How a loaded value gives the next address. */
enum link_form {
	LINK_POINTER, /* it is the address, but for a constant */
	LINK_INDEX,   /* scaled, and added to a fixed base */
	LINK_HASH,    /* by any other arithmetic */
};

struct supply_link {
	struct object_address load;
	enum link_form form;
};

struct supply {
	/* From the array's element on. None if the address cannot be known ahead. */
	struct supply_link links[MAX_SUPPLY_LINKS];
	u32 nr_links;
	bool is_guess; /* an instruction that is not followed is taken to be part of a hash */

	/* With links: their loop. */
	u64 loop;	 /* the address of its head */
	bool runs_ahead; /* it is short and straight, so the CPU overlaps its iterations' misses */

	u64 pointer_load; /* the function's load of the pointer that the access goes through, or 0
			   */
	bool is_search;	  /* each iteration halves a range */
	bool prefetches;  /* the loop has a prefetch instruction */
};

/* Analysed functions, kept from one question to the next. Set `view`, and zero the rest. */
struct supply_finder {
	const struct type_view *view;
	VEC(struct supplying_function *) functions;
	VEC(struct object_calls {
		struct object *object;
		struct call_sites *sites;
	}) calls;
};

/* All zero if the code shows nothing. */
struct supply supply_finder__find(struct supply_finder *finder, const struct access_site *site);
/* Free the functions. */
void supply_finder__deinit(struct supply_finder *finder);

#endif
