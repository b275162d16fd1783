// SPDX-License-Identifier: GPL-2.0-only
#include "util/advice/affinity.h"

/*
 * In a loop with at most this many accesses, all are taken to run, sampled or not: a rare path,
 * such as an error's, as a rule leaves the loop.
 */
#define TIGHT_LOOP_ACCESSES 16
/* A basic block or loop with less of a group's weight than this may be a rare path. */
#define LIKELY_SHARE 0.01

static bool belongs_to(const struct affinity_group *group, const struct access_site *site)
{
	const struct access_site *first = group->sites.items[0];

	return site->access->pointer && site->access->pointer == first->access->pointer &&
	       site->place->symbol == first->place->symbol;
}

static void add_site(struct affinity_groups *groups, const struct access_site *site)
{
	size_t index = 0;

	while (index < groups->len && !belongs_to(&groups->items[index], site))
		index++;
	if (index == MAX_GROUP_CANDIDATES)
		return;
	if (index == groups->len)
		vec__push(groups, (struct affinity_group){ 0 });
	vec__push(&groups->items[index].sites, site);
	groups->items[index].weight += site->tally.weight;
}

static bool is_tight_loop(struct function_accesses all, u32 loop)
{
	size_t count = 0;

	for (size_t index = 0; loop && index < all.len && count <= TIGHT_LOOP_ACCESSES; index++)
		count += all.items[index].loop == loop;
	return loop && count <= TIGHT_LOOP_ACCESSES;
}

static bool is_likely(const struct affinity_group *group, struct function_accesses all,
		      const struct typed_access *access)
{
	double in_block = 0, in_loop = 0, enough = LIKELY_SHARE * group->weight;

	vec__for_each(site, &group->sites) {
		in_block += (*site)->access->block == access->block ? (*site)->tally.weight : 0;
		in_loop += (*site)->access->loop == access->loop ? (*site)->tally.weight : 0;
	}
	return in_block >= enough || (in_loop >= enough && is_tight_loop(all, access->loop));
}

static void find_accesses(struct affinity_group *group, struct type_engine *engine)
{
	const struct access_site *site = group->sites.items[0];
	const struct typed_access *hottest = site->access;
	struct function_accesses all = { 0 };

	vec__push(&group->accesses, (struct group_access){ hottest, true });
	if (hottest->pointer)
		all = type_engine__function(engine, site->code);
	for (size_t index = 0; index < all.len; index++) {
		const struct typed_access *access = &all.items[index];

		if (access->type == hottest->type && access->pointer == hottest->pointer &&
		    access->address != hottest->address)
			vec__push(&group->accesses,
				  (struct group_access){ access, is_likely(group, all, access) });
	}
}

static int compare_groups(const void *left, const void *right)
{
	const struct affinity_group *a = left, *b = right;

	return COMPARE(b->weight, a->weight) ?: COMPARE(a->sites.items[0], b->sites.items[0]);
}

static void keep_first(struct affinity_groups *groups, size_t count)
{
	while (groups->len > count) {
		struct affinity_group dropped = vec__pop(groups);

		vec__deinit(&dropped.sites);
		vec__deinit(&dropped.accesses);
	}
}

void affinity_groups__init(struct affinity_groups *groups, struct type_engine *engine,
			   const struct viewed_type *viewed)
{
	*groups = (struct affinity_groups){ 0 };
	vec__for_each(site, &viewed->sites)
		add_site(groups, site);
	vec__sort(groups, compare_groups);
	keep_first(groups, MAX_AFFINITY_GROUPS);
	vec__for_each(group, groups)
		find_accesses(group, engine);
}

void affinity_groups__deinit(struct affinity_groups *groups)
{
	keep_first(groups, 0);
	vec__deinit(groups);
}

bool affinity_group__uses(const struct affinity_group *group, u32 member, u8 mem_flags)
{
	vec__for_each(each, &group->accesses) {
		const struct typed_access *access = each->access;

		if (each->is_likely && (access->mem_flags & mem_flags) &&
		    (access->member == member || access->last_member == member))
			return true;
	}
	return false;
}
