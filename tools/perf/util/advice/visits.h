/* SPDX-License-Identifier: GPL-2.0-only */
/* The hot visits of the whole program, each with the facts that remedies are chosen by. */
#ifndef UTIL_ADVICE_VISITS_H
#define UTIL_ADVICE_VISITS_H

#include "util/advice/proposal.h"
#include "util/advice/supply.h"
#include "util/view/access-pattern.h"

/* A visit with less of the profile than this, in percent, is not looked at. */
#define SMALLEST_VISIT 1.0
/* A footprint speaks for samples if this percent of them have an address. */
#define FEWEST_ADDRESSED 50

/* Whether a visit waits for memory, or why it is not taken to. */
enum visit_state {
	VISIT_WAITS,
	VISIT_NO_ADDRESSES,
	VISIT_FEW_SAMPLES,
	VISIT_FITS_CACHE,
	VISIT_STAYS_CLOSE, /* it touches much, but little at a time */
	VISIT_PREFETCHES,
	VISIT_SHARES, /* what it waits for is other threads */
};

struct visit {
	struct proposal *proposal; /* of its type */
	const struct affinity_group *group;
	const struct access_site *site; /* the hottest */
	double percent;			/* of the profile */
	enum visit_state state;
	struct footprint footprint; /* its bytes are 0 if they are not known */
	/* The rest is set only if it waits. */
	struct access_pattern pattern;
	struct supply supply;
	bool is_in_short_loop; /* the loop that supplies it ends before a prefetch would pay */
	bool is_own;	       /* the program declares its type, and no library does */
};

struct visits {
	struct visit *items; /* hottest first */
	size_t len, capacity;
};

/* `proposals` has an item for each type of the view, which is NULL for a type to leave out. */
void visits__init(struct visits *visits, const struct type_view *view,
		  struct proposal *const *proposals);
/* Free the list. */
void visits__deinit(struct visits *visits);

/* Whether its samples show that it goes through memory in order. */
bool visit__is_in_order(const struct visit *visit);
/* Whether the hardware can foresee its addresses. */
bool visit__is_stream(const struct visit *visit);
/* Whether the CPU overlaps its misses so well by itself that a prefetch gains nothing. */
bool visit__overlaps_misses(const struct visit *visit);
/* Whether it may write the instance. */
bool visit__writes(const struct visit *visit);

/* Whether data of this size comes from beyond L2 often enough to be waited for. */
bool profile__outgrows_l2(const struct profile *profile, double bytes);
/* Likewise from beyond the last cache. */
bool profile__outgrows_caches(const struct profile *profile, double bytes);

/* What an instruction touches, with its owner and path. */
struct typed_access type_view__access_at(const struct type_view *view, struct object_address code);
/* Whether such an access is to a member that the program itself declares. */
bool typed_access__is_own(const struct typed_access *access);

#endif
