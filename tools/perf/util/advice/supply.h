/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Where the address of an access comes from, and so how early it could be known. In
 *
 *	for (i = 0; i < n; i++)
 *		solve(pairs[i]);	which reads pair->body->mass
 *
 * the address of `mass` is supplied by two loads: `pairs[i]`, which steps through an array, and
 * `->body`. Both could be made some iterations early. The loop may be in a caller, as it is here.
 *
 * An inner loop takes a run: a row, a vertex's edges, a hash chain. Where runs are short, the wait
 * is for their first element, and the loop around supplies that.
 */
#ifndef UTIL_ADVICE_SUPPLY_H
#define UTIL_ADVICE_SUPPLY_H

#include "util/advice/iteration.h"
#include "util/advice/origin.h"
#include "util/advice/source-scope.h"

/* What the innermost loop in which the address moves has to do with runs. */
enum run_role {
	RUN_NONE,
	RUN_OF_ARRAY,  /* the access steps through a short run; the links give its start */
	RUN_OF_NODES,  /* likewise, but it follows links */
	RUN_OF_PROBES, /* likewise, but it probes a hash table */
	RUN_ADJACENT,  /* the links' array is read in runs, each straight after the last */
	RUN_SHORT,     /* it is read in short runs from all over, or is short itself */
};

struct supply {
	/* From the array's element on. None if the address cannot be known ahead. */
	struct supply_link links[MAX_SUPPLY_LINKS];
	u32 nr_links;
	bool is_guess; /* at a call through a pointer, or at what is part of a hash */

	/* With links: their loop. */
	struct loop_scope loop;
	struct iteration iteration; /* its length is for one element, however it is unrolled */
	double stall_share;	    /* of its time, on this access and its unrolled copies */
	enum run_role run;
	bool goes_down;

	u64 pointer_load; /* the function's load of the access's own pointer, or 0 */
	bool is_search;	  /* each iteration halves a range */
	bool prefetches;  /* a loop in which the address moves has a prefetch */
};

/* All zero if the code shows nothing. */
struct supply supply__find(struct trail_finder *finder, const struct access_site *site);

/* Whether the links give only the first of the addresses that an inner loop takes. */
static inline bool supply__starts_run(const struct supply *supply)
{
	return supply->run == RUN_OF_ARRAY || supply->run == RUN_OF_NODES ||
	       supply->run == RUN_OF_PROBES;
}

/* Whether both have links, in one loop of the source, however often that was compiled. */
bool supply__shares_loop(const struct supply *a, const struct supply *b);
/* Whether its loop is so short and straight that the CPU overlaps many iterations' misses. */
bool supply__runs_ahead(const struct supply *supply);

#endif
