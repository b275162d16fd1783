// SPDX-License-Identifier: GPL-2.0-only
/*
 * A loop waits for objects whose addresses an array has long held: start those misses early. One
 * remedy serves all visits that one loop of the source supplies, however often it was compiled.
 */
#include "util/advice/remedies/prefetch-code.h"
#include "util/advice/remedies/remedies.h"

static struct yield yield_of(const struct supply *supply)
{
	if (supply__runs_ahead(supply))
		return (struct yield){ 0.05, 0.35 };
	switch (supply->run) {
	case RUN_OF_NODES:
		return (struct yield){ 0.1, 0.5 };
	case RUN_ADJACENT:
		return (struct yield){ 0.2, 0.7 };
	default:
		return (struct yield){ 0.3, 0.9 };
	}
}

static void add(struct survey *survey, const visit_list *visits)
{
	const struct visit *first = visits->items[0];
	const struct supply *supply = &first->supply;
	struct remedy *remedy = survey__add(survey, "prefetch", visits, yield_of(supply));
	bool is_run = supply->run == RUN_OF_ARRAY || supply->run == RUN_OF_NODES;

	vec__for_each(visit, visits) {
		if ((*visit)->proposal == first->proposal)
			remedy__add_used_fields(remedy, *visit, survey->arena);
		remedy->is_guess |= (*visit)->supply.is_guess;
	}
	remedy->summary = arena__printf(
		survey->arena, "Prefetch%s in the loop at %s:%u",
		remedy->type->is_pseudo ? "" :
					  arena__printf(survey->arena, " '%s'", remedy->type->name),
		supply->loop.line.name, supply->loop.line.number);
	remedy->seen = arena__printf(
		survey->arena,
		"%s waits for %s that take %s. %s from the array that is read at %s, so they can be known iterations ahead.",
		visit__function(first), is_run ? "short runs of objects" : "scattered objects",
		survey__size_of(survey, first),
		is_run ? "Their starts follow" : "Their addresses follow",
		survey__own_line(survey, supply->links[0].load) ?: "the top of the loop");
	prefetch__write(survey, visits, remedy);
}

/* A compiler may take the first node of a chain out of its loop. Most of the wait is then left. */
static bool starts_long_chain(const struct survey *survey, const struct visit *visit)
{
	vec__for_each(rest, &survey->visits) {
		if (rest->proposal == visit->proposal && !rest->supply.nr_links &&
		    rest->site->place->symbol == visit->site->place->symbol &&
		    rest->site->access->motion.kind == MOTION_CHASE &&
		    rest->percent > visit->percent)
			return true;
	}
	return false;
}

static bool can_be_fetched(const struct survey *survey, const struct visit *visit)
{
	return visit->state == VISIT_WAITS && visit->supply.nr_links &&
	       !visit__is_in_order(visit) && !visit->is_in_short_loop &&
	       !visit__overlaps_misses(visit) && !starts_long_chain(survey, visit) &&
	       prefetch__can_write(survey, visit);
}

void survey__find_prefetch(struct survey *survey)
{
	bool *is_left __autofree = xcalloc(survey->visits.len + 1, sizeof(bool));

	for (size_t index = 0; index < survey->visits.len; index++)
		is_left[index] = can_be_fetched(survey, &survey->visits.items[index]);
	for (size_t index = 0; index < survey->visits.len; index++) {
		const struct visit *all = survey->visits.items;
		visit_list visits = { 0 };

		if (!is_left[index])
			continue;
		for (size_t other = index; other < survey->visits.len; other++) {
			if (!is_left[other] ||
			    !supply__shares_loop(&all[index].supply, &all[other].supply))
				continue;
			vec__push(&visits, &all[other]);
			is_left[other] = false;
		}
		if (visit_list__is_worth_edit(&visits))
			add(survey, &visits);
		vec__deinit(&visits);
	}
}
