// SPDX-License-Identifier: GPL-2.0-only
#include "util/advice/visits.h"

/* Error paths leave a loop, so all of a loop with this few accesses is taken to run. */
#define TIGHT_LOOP_ACCESSES 16
/* A basic block or loop with less of a visit's weight than this may be a rare path. */
#define LIKELY_SHARE 0.01
/* Colder sites than these start no visit. */
#define MAX_CANDIDATES ((size_t)16 * MAX_VISITS)

static bool belongs_to(const struct visit *visit, const struct access_site *site)
{
	const struct access_site *first = visit->sites.items[0];

	return site->access->pointer && site->access->pointer == first->access->pointer &&
	       site->place->symbol == first->place->symbol;
}

static void add_site(struct visits *visits, const struct access_site *site)
{
	size_t index = 0;

	while (index < visits->len && !belongs_to(&visits->items[index], site))
		index++;
	if (index == MAX_CANDIDATES)
		return;
	if (index == visits->len)
		vec__push(visits, (struct visit){ 0 });
	vec__push(&visits->items[index].sites, site);
	visits->items[index].weight += site->tally.weight;
}

static bool is_tight_loop(struct function_accesses all, u32 loop)
{
	size_t count = 0;

	for (size_t index = 0; loop && index < all.len && count <= TIGHT_LOOP_ACCESSES; index++)
		count += all.items[index].loop == loop;
	return loop && count <= TIGHT_LOOP_ACCESSES;
}

static bool is_likely(const struct visit *visit, struct function_accesses all,
		      const struct typed_access *access)
{
	double in_block = 0, in_loop = 0, enough = LIKELY_SHARE * visit->weight;

	vec__for_each(site, &visit->sites) {
		in_block += (*site)->access->block == access->block ? (*site)->tally.weight : 0;
		in_loop += (*site)->access->loop == access->loop ? (*site)->tally.weight : 0;
	}
	return in_block >= enough || (in_loop >= enough && is_tight_loop(all, access->loop));
}

static void find_accesses(struct visit *visit, struct type_engine *engine)
{
	const struct access_site *site = visit->sites.items[0];
	const struct typed_access *hottest = site->access;
	struct function_accesses all = { 0 };

	vec__push(&visit->accesses, (struct visit_access){ hottest, true });
	if (hottest->pointer)
		all = type_engine__function(engine, site->code);
	for (size_t index = 0; index < all.len; index++) {
		const struct typed_access *access = &all.items[index];

		if (access->type == hottest->type && access->pointer == hottest->pointer &&
		    access->address != hottest->address)
			vec__push(&visit->accesses,
				  (struct visit_access){ access, is_likely(visit, all, access) });
	}
}

static int compare_visits(const void *left, const void *right)
{
	const struct visit *a = left, *b = right;

	return COMPARE(b->weight, a->weight) ?: COMPARE(a->sites.items[0], b->sites.items[0]);
}

static void keep_first(struct visits *visits, size_t count)
{
	while (visits->len > count) {
		struct visit dropped = vec__pop(visits);

		vec__deinit(&dropped.sites);
		vec__deinit(&dropped.accesses);
	}
}

void visits__init(struct visits *visits, struct type_engine *engine,
		  const struct viewed_type *viewed)
{
	*visits = (struct visits){ 0 };
	vec__for_each(site, &viewed->sites)
		add_site(visits, site);
	vec__sort(visits, compare_visits);
	keep_first(visits, MAX_VISITS);
	vec__for_each(visit, visits)
		find_accesses(visit, engine);
}

void visits__deinit(struct visits *visits)
{
	keep_first(visits, 0);
	vec__deinit(visits);
}

bool visit__uses(const struct visit *visit, u32 member, u8 mem_flags)
{
	vec__for_each(each, &visit->accesses) {
		const struct typed_access *access = each->access;

		if (each->is_likely && (access->mem_flags & mem_flags) &&
		    (access->member == member || access->last_member == member))
			return true;
	}
	return false;
}
