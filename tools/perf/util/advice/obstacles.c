// SPDX-License-Identifier: GPL-2.0-only
#include "util/advice/obstacles.h"

#include <inttypes.h>
#include <string.h>

#include "util/advice/misses.h"
#include "util/view/type-layout.h"

#define FEWEST_SAMPLES 20
/* An instruction with this many times the mean samples of its function is taken to miss. */
#define STALL_FACTOR 5
/* Fewer lines gain nothing if over this percent is on instances that stay in the cache. */
#define MOST_RESIDENT 50.0
/* For a recording that does not give it. */
#define USUAL_L1_SIZE (32 << 10)

static bool is_system_header(const char *path)
{
	return !strncmp(path, "/usr/include/", strlen("/usr/include/")) ||
	       !strncmp(path, "/usr/lib/", strlen("/usr/lib/")) || strstr(path, "/uapi/");
}

bool obstacles__is_foreign(const char *path)
{
	return is_system_header(path) || strstr(path, "/include/c++/") || strstr(path, "/rustc/") ||
	       strstr(path, "/rustlib/") || strstr(path, "/src/runtime/");
}

const char *obstacles__why_fixed(const struct pieces *pieces, const char *declared_in,
				 struct arena *arena)
{
	const struct data_type *type = pieces->type;
	u16 flags = type->members[0].flags;

	if (flags & DATA_MEMBER_UNION)
		return "its members overlap, so their order means nothing";
	if (flags & DATA_MEMBER_ARRAY)
		return "it is an array";
	if (pieces->len < 2)
		return "it has no members to reorder";
	if (type->is_truncated || pieces->len > MAX_ADVISED_PIECES)
		return "it has too many members to weigh";
	if (declared_in && is_system_header(declared_in))
		return arena__printf(arena, "its layout is fixed by an ABI (%s)", declared_in);
	if (pieces__are_natural(pieces))
		return NULL;
	for (u32 index = 0; index < type->nr_members; index++) {
		if (type->members[index].flags & DATA_MEMBER_OPAQUE)
			return arena__printf(
				arena,
				"the debug info does not describe its %s, so its layout is not known; build with -fstandalone-debug (gcc: -femit-class-debug-always)",
				type->members[index].type_name);
	}
	return "its members in order do not give its layout: it is packed, or has unnamed bit fields, a virtual base or members that overlap or were themselves packed";
}

/* Whether a site has far more samples than its function's other instructions, as a miss does. */
static bool stalls(const struct type_view *view, const struct access_site *site)
{
	double weight = 0, count = 0;

	vec__for_each(viewed, &view->types) {
		vec__for_each(other, &viewed->sites) {
			if (other->place->symbol != site->place->symbol)
				continue;
			weight += other->tally.weight;
			count++;
		}
	}
	return site->tally.weight * count > STALL_FACTOR * weight;
}

static bool is_resident(const struct type_view *view, const struct affinity_group *group)
{
	const struct access_site *hottest = group->sites.items[0];
	const struct typed_access *access = hottest->access;

	if (data_type__array_around(access->type, access->member) || access->in_array)
		return false;
	/* A loop that keeps to one instance may yet be short, and run for each of many. */
	return access->storage != STORAGE_UNKNOWN ||
	       (access->is_invariant && !stalls(view, hottest));
}

static double resident_percent(const struct type_view *view, const struct affinity_groups *groups)
{
	double resident = 0, all = 0;

	vec__for_each(group, groups) {
		resident += is_resident(view, group) ? group->weight : 0;
		all += group->weight;
	}
	return all > 0 ? 100 * resident / all : 0;
}

const char *obstacles__why_pointless(const struct type_view *view, const struct viewed_type *viewed,
				     const struct affinity_groups *groups,
				     const struct footprint *footprint, struct arena *arena)
{
	struct sample_counts all = type_view__sum(view, &viewed->members[0].tally).all;
	struct misses misses = misses__of_type(view, viewed);

	if (all.samples < FEWEST_SAMPLES)
		return arena__printf(arena,
				     "it has too few samples to judge by (%" PRIu64
				     "); record for longer",
				     all.samples);
	if (misses__are_negligible(&misses))
		return arena__printf(arena, "L1 and L2 already serve %.0f%% of its samples",
				     100 * misses.near / (misses.near + misses.far));
	if (misses__are_known(&misses))
		return NULL;
	if (footprint && footprint->percent_addressed >= MOST_ADDRESSED &&
	    footprint->bytes.high <= (double)(view->profile->cache_sizes[0] ?: USUAL_L1_SIZE))
		return "all of it that the program touches fits in the L1 cache";
	if (resident_percent(view, groups) > MOST_RESIDENT)
		return "the hot code keeps to one instance, which stays in the cache";
	return NULL;
}

static u32 count_common_members(const struct data_type *a, const struct data_type *b)
{
	u32 count = 0;

	for (u32 left = 1, right = 1; left < a->nr_members && right < b->nr_members; count++) {
		const struct data_member *first = &a->members[left], *second = &b->members[right];

		if (strcmp(first->name, second->name) != 0 || first->offset != second->offset ||
		    strcmp(first->type_name, second->type_name) != 0)
			break;
		left = first->end;
		right = second->end;
	}
	return count;
}

u32 obstacles__count_header(const struct type_view *view, const struct data_type *type)
{
	u32 longest = 0;

	if (type->language != LANGUAGE_C || type->nr_members == 1)
		return 0;
	/* A struct that comes first is C's base class. */
	if ((type->members[1].flags & (DATA_MEMBER_STRUCT | DATA_MEMBER_ARRAY)) ==
	    DATA_MEMBER_STRUCT)
		longest = 1;
	vec__for_each(other, &view->types) {
		/* The same name is another build of this type. */
		u32 common = strcmp(other->type->name, type->name) != 0 ?
				     count_common_members(type, other->type) :
				     0;

		longest = MAX(longest, common);
	}
	return longest;
}
