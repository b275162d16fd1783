/* SPDX-License-Identifier: GPL-2.0-only */
/* How much memory the program touches through a type or an owner, and where that lies. */
#ifndef UTIL_VIEW_FOOTPRINT_H
#define UTIL_VIEW_FOOTPRINT_H

#include "util/view/owners.h"
#include "util/view/population.h"

/* If fewer samples than this percent have an address, the rest may touch much that is left out. */
#define MOST_ADDRESSED 90

struct footprint {
	/* In whole cache lines, over the whole run; of several recordings, the largest. */
	struct estimate bytes;
	double percent_addressed;	    /* of its samples */
	double percent_in[NR_MEMORY_KINDS]; /* of those */
};

/*
 * Estimate it. False, with only `percent_addressed` set, if the type has too few samples with a
 * data address, as it always has unless the profile has PROFILE_ADDRESS_LOG.
 */
bool footprint__estimate(struct footprint *footprint, const struct type_view *view,
			 const struct viewed_type *viewed);
/* Likewise for an owner, with all that lies behind it. */
bool footprint__of_owner(struct footprint *footprint, const struct type_view *view,
			 const struct viewed_owner *owner);

/* Append "about 64 MiB (9 MiB to 64 MiB), more than L3 (32 MiB); 100% in globals". */
void footprint__describe(const struct footprint *footprint, const struct profile *profile,
			 struct textbuf *text);

/* The stable name of a kind of memory: "heap". */
const char *memory_kind__name(enum memory_kind kind);

#endif
