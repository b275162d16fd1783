/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Which members are used together. Samples cannot tell: when two loads miss at once, the first
 * takes nearly all of them. The code can. An affinity group is all that one function does to one
 * instance of a type, sampled or not. This loop is two groups, {key, next} through `p` and {key}
 * through `wanted`, even if every sample is on `p->key`:
 *
 *	for (; p && p->key != wanted->key; p = p->next)
 */
#ifndef UTIL_VIEW_AFFINITY_H
#define UTIL_VIEW_AFFINITY_H

#include "util/view/type-view.h"

struct group_access {
	const struct typed_access *access;
	/* It runs about as often as the sampled ones. The rest may be on rare paths. */
	bool is_likely;
	bool is_in_sampled_block;
};

struct affinity_group {
	VEC(const struct access_site *) sites; /* hottest first */
	VEC(struct group_access) accesses;     /* the function's, through the same pointer */
	double weight;
};

struct affinity_groups {
	struct affinity_group *items; /* hottest first */
	size_t len, capacity;
};

/* Find a type's hottest groups. They point into `viewed` and the engine, which must outlive them.
 */
void affinity_groups__init(struct affinity_groups *groups, struct type_engine *engine,
			   const struct viewed_type *viewed);
/* Free them. A zeroed `groups` is allowed. */
void affinity_groups__deinit(struct affinity_groups *groups);

/*
 * Whether a thread that was sampled at one access of a group is taken to make another too, since
 * stores and cache hits are seldom sampled. It does if they are in one basic block. It also does if
 * they are in one loop, unless the other block has samples, which then tell who runs it.
 */
static inline bool group_access__goes_with(const struct group_access *other,
					   const struct typed_access *sampled)
{
	return other->access->block == sampled->block ||
	       (other->is_likely && !other->is_in_sampled_block &&
		other->access->loop == sampled->loop);
}

#endif
