// SPDX-License-Identifier: GPL-2.0-only
#include "util/advice/visits.h"

#include <string.h>

#include "util/advice/misses.h"

/* For a recording that does not give it. A larger one is as a rule shared with other work. */
#define USUAL_L3_SIZE (32 << 20)
/* For a load with no addresses: its time against its parent's miss, and against its loop. */
#define LIKE_A_MISS 0.4
#define STALL_SHARE 0.6
/* Scattered loads begin to miss the last cache before they are this much short of filling it. */
#define MOST_OF_CACHE (4.0 / 3)
/* In a short loop: the time on the array, against that on the objects. */
#define LEAST_ON_SHORT_RUNS 0.2

bool profile__outgrows_l2(const struct profile *profile, double bytes)
{
	return bytes > 2.0 * (double)(profile->cache_sizes[1] ?: USUAL_L2_SIZE);
}

bool profile__outgrows_caches(const struct profile *profile, double bytes)
{
	return bytes > (double)MIN(profile->cache_sizes[2] ?: USUAL_L3_SIZE, USUAL_L3_SIZE) / 2;
}

struct typed_access type_view__access_at(const struct type_view *view, struct object_address code)
{
	struct typed_access access;

	type_engine__resolve_one(view->profile->engine,
				 &(struct type_query){ code, .owner = OWNER_AND_PATH_WANTED },
				 &access);
	return access;
}

bool typed_access__is_own(const struct typed_access *access)
{
	const struct owner *owner = access->owner;

	return owner && owner->kind == OWNER_MEMBER && !owner->is_behind && !owner->is_library;
}

bool visit__is_in_order(const struct visit *visit)
{
	return visit->pattern.is_ordered || visit->pattern.is_steady;
}

bool visit__is_stream(const struct visit *visit)
{
	return visit__is_in_order(visit) ||
	       (!supply__starts_run(&visit->supply) && (visit->pattern.kind == PATTERN_SEQUENTIAL ||
							visit->pattern.kind == PATTERN_STRIDED));
}

/* Where most misses go beyond the last cache, even such a loop has too few of them under way. */
bool visit__overlaps_misses(const struct visit *visit)
{
	return supply__runs_ahead(&visit->supply) &&
	       (visit->supply.stall_share < STALL_SHARE ||
		!profile__outgrows_caches(visit->proposal->view->profile,
					  visit->footprint.bytes.value * MOST_OF_CACHE));
}

bool visit__writes(const struct visit *visit)
{
	vec__for_each(each, &visit->group->accesses) {
		if (each->access->mem_flags & MEM_WRITE)
			return true;
	}
	return false;
}

/* Other code may use other instances, so the type is narrowed to the visit's own samples. */
static enum visit_state judge_by_samples(const struct type_view *view, struct visit *visit)
{
	struct viewed_type part = *visit->proposal->viewed;
	struct misses misses;
	bool has_footprint;

	memset(&part.sites, 0, sizeof(part.sites));
	vec__for_each(site, &visit->group->sites)
		vec__push(&part.sites, **site);
	has_footprint = footprint__estimate(&visit->footprint, view, &part);
	misses = misses__of_type(view, &part);
	vec__deinit(&part.sites);

	if (visit->proposal->is_shared)
		return VISIT_SHARES;
	if (misses__are_negligible(&misses))
		return VISIT_FITS_CACHE;
	/* All of a visit is through one pointer, so its few addresses speak for the rest. */
	if (!has_footprint)
		return visit->footprint.percent_addressed < FEWEST_ADDRESSED ? VISIT_NO_ADDRESSES :
									       VISIT_FEW_SAMPLES;
	if (misses__are_known(&misses))
		return VISIT_WAITS;
	return profile__outgrows_l2(view->profile, visit->footprint.bytes.value) ? VISIT_WAITS :
										   VISIT_FITS_CACHE;
}

/* Whether `visit` goes through a pointer that `parent` loads. */
static bool hangs_off(const struct visit *visit, const struct visit *parent)
{
	vec__for_each(each, &parent->group->accesses) {
		if (each->access->address == visit->supply.pointer_load)
			return parent->site->code.object == visit->site->code.object;
	}
	return false;
}

/*
 * A load that overwrites its own pointer, as `mov (%rax),%eax` does, leaves no address in the
 * registers. It is taken to miss if it has about as much time as a miss just before or after it in
 * a chain or in the same loop, or most of the time of a loop that has much else to do.
 */
static bool waits_unseen(const struct visits *visits, const struct visit *visit)
{
	vec__for_each(other, visits) {
		if (other->state == VISIT_WAITS && other->footprint.bytes.value &&
		    (hangs_off(visit, other) || hangs_off(other, visit) ||
		     supply__shares_loop(&visit->supply, &other->supply)))
			return visit->percent >= LIKE_A_MISS * other->percent;
	}
	return visit->supply.nr_links && !supply__runs_ahead(&visit->supply) &&
	       visit->supply.stall_share >= STALL_SHARE;
}

static bool is_unseen(const struct type_view *view, const struct visit *visit)
{
	return visit->state == VISIT_NO_ADDRESSES && view->profile->address_log.nr_kept;
}

static void judge_by_code(const struct type_view *view, struct visit *visit)
{
	visit->pattern = access_site__pattern(view, visit->site);
	vec__for_each(each, &visit->group->accesses) {
		struct typed_access access;

		/* A nil check, or a copy of the whole, is of no member. */
		if (!each->access->member)
			continue;
		access = type_view__access_at(
			view,
			(struct object_address){ visit->site->code.object, each->access->address });
		visit->is_own = typed_access__is_own(&access);
		break;
	}
	/* A footprint is over the whole run, so code that works block by block has a large one too.
	 */
	if (visit->supply.prefetches)
		visit->state = VISIT_PREFETCHES;
	else if (!visit->pattern.is_ordered && visit->pattern.stays_close)
		visit->state = VISIT_STAYS_CLOSE;
}

/*
 * The hardware prefetches a long run of an array. So if the array's own load misses, the loop takes
 * short runs from all over it, as in the leaves of a tree.
 */
static bool is_in_short_loop(const struct visits *visits, const struct visit *visit)
{
	struct object_address load = visit->supply.links[0].load;

	if (visit->supply.run == RUN_SHORT)
		return true;
	vec__for_each(array, visits) {
		if (array->site->code.object == load.object &&
		    array->site->code.address == load.address)
			return array->state == VISIT_WAITS && !visit__is_in_order(array) &&
			       (visit->supply.run != RUN_ADJACENT || !visit__is_stream(array)) &&
			       array->percent >= LEAST_ON_SHORT_RUNS * visit->percent;
	}
	return false;
}

static int compare_visits(const void *left, const void *right)
{
	const struct visit *a = left, *b = right;

	return COMPARE(b->percent, a->percent) ?:
		       COMPARE(a->site->code.address, b->site->code.address);
}

void visits__init(struct visits *visits, const struct type_view *view,
		  struct proposal *const *proposals)
{
	struct trail_finder finder __cleanup(trail_finder__deinit) = { .view = view };

	*visits = (struct visits){ 0 };
	for (size_t index = 0; index < view->types.len; index++) {
		if (!proposals[index])
			continue;
		vec__for_each(group, proposals[index]->groups) {
			double percent =
				proposal__percent_of_profile(proposals[index], group->weight);

			if (percent >= SMALLEST_VISIT)
				vec__push(visits, (struct visit){ proposals[index], group,
								  group->sites.items[0],
								  .percent = percent });
		}
	}
	vec__sort(visits, compare_visits);
	vec__for_each(visit, visits)
		visit->state = judge_by_samples(view, visit);
	vec__for_each(visit, visits) {
		if ((visit->state == VISIT_WAITS || is_unseen(view, visit)) &&
		    visit->site->code.object)
			visit->supply = supply__find(&finder, visit->site);
	}
	vec__for_each(visit, visits) {
		if (is_unseen(view, visit) && waits_unseen(visits, visit)) {
			visit->state = VISIT_WAITS;
			visit->footprint = (struct footprint){ 0 };
		}
	}
	vec__for_each(visit, visits) {
		if (visit->state == VISIT_WAITS && visit->site->code.object)
			judge_by_code(view, visit);
	}
	vec__for_each(visit, visits)
		visit->is_in_short_loop = visit->supply.nr_links && is_in_short_loop(visits, visit);
}

void visits__deinit(struct visits *visits)
{
	vec__deinit(visits);
}
