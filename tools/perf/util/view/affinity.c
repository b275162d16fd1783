// SPDX-License-Identifier: GPL-2.0-only
#include "util/view/affinity.h"

/*
 * In a loop with at most this many accesses, all are taken to run, sampled or not: a rare path,
 * such as an error's, as a rule leaves the loop.
 */
#define TIGHT_LOOP_ACCESSES 16
/* Shares of a group's weight are out of this. */
#define WHOLE 1000000000
/* A basic block or loop with a smaller share than this may be a rare path. */
#define LIKELY_SHARE (WHOLE / 100)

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

/* Add to a map's value for a key. The amount is at least 1, so that the key is then present. */
static void add_to(struct u64map *sums, u32 key, double amount)
{
	u64map__set(sums, key, u64map__get(sums, key) + MAX((u64)amount, 1));
}

static void find_accesses(struct affinity_group *group, struct type_engine *engine)
{
	const struct access_site *first = group->sites.items[0];
	const struct typed_access *hottest = first->access;
	struct u64map in_block __cleanup(u64map__deinit) = { 0 };
	struct u64map in_loop __cleanup(u64map__deinit) = { 0 };
	struct u64map loop_sizes __cleanup(u64map__deinit) = { 0 };
	struct function_accesses all = { 0 };

	vec__push(&group->accesses, (struct group_access){ hottest, true, true });
	if (hottest->pointer)
		all = type_engine__function(engine, first->code);
	vec__for_each(site, &group->sites) {
		double share =
			group->weight > 0 ? WHOLE * (*site)->tally.weight / group->weight : WHOLE;

		add_to(&in_block, (*site)->access->block, share);
		add_to(&in_loop, (*site)->access->loop, share);
	}
	for (size_t index = 0; index < all.len; index++)
		add_to(&loop_sizes, all.items[index].loop, 1);
	for (size_t index = 0; index < all.len; index++) {
		const struct typed_access *access = &all.items[index];
		u64 block_share = u64map__get(&in_block, access->block);
		bool is_in_hot_loop = access->loop &&
				      u64map__get(&in_loop, access->loop) >= LIKELY_SHARE &&
				      u64map__get(&loop_sizes, access->loop) <= TIGHT_LOOP_ACCESSES;

		if (access->type == hottest->type && access->pointer == hottest->pointer &&
		    access->address != hottest->address)
			vec__push(&group->accesses,
				  (struct group_access){
					  access, block_share >= LIKELY_SHARE || is_in_hot_loop,
					  block_share != 0 });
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
