// SPDX-License-Identifier: GPL-2.0-only
/*
 * Members that are used together lie on lines that miss one after the other: the code comes to the
 * second past a branch, and the samples show that it waits there again.
 *
 * Lines that come from memory at once cost about as much as one. But while the caches hold much of
 * the data, half the lines means that they hold twice as much.
 */
#include "util/advice/remedies/remedies.h"

/* Of a visit's weight, the second line must have this share. */
#define LEAST_SECOND_SHARE 0.15

/* For lines that miss at once: the percent at stake, and the most of them that may be left. */
#define LEAST_STAKE_AT_ONCE 50.0
#define MOST_LINES_LEFT 0.6

/* Out of the time on the second line; and for lines that miss at once, out of all the time. */
static const struct yield yield = { 0.3, 1.2 }, yield_at_once = { 0.05, 0.3 };

/* The share of a visit's weight that is on other lines and blocks than its hottest access. */
static double second_share(const struct visit *visit)
{
	const struct typed_access *first = visit->site->access;
	u32 line_size = visit->proposal->pieces.line_size;
	double weight = 0;

	vec__for_each(site, &visit->group->sites) {
		const struct typed_access *access = (*site)->access;

		if (access->block != first->block &&
		    MAX(access->offset, first->offset) - MIN(access->offset, first->offset) >=
			    line_size)
			weight += (*site)->tally.weight;
	}
	return weight / visit->group->weight;
}

/* `second_percent` is 0 for lines that miss at once. */
static void add(struct survey *survey, struct proposal *proposal, const visit_list *visits,
		double second_percent)
{
	double share = second_percent / visit_list__percent(visits);
	struct remedy *remedy =
		survey__add(survey, "reorder", visits,
			    share > 0 ? (struct yield){ yield.low * share, yield.high * share } :
					yield_at_once);

	vec__for_each(visit, visits)
		remedy__add_used_fields(remedy, *visit, survey->arena);
	remedy->summary = arena__printf(survey->arena, "Reorder '%s'", remedy->type->name);
	remedy->seen = arena__printf(
		survey->arena, "%s waits for %s. It touches %s.", visit__function(visits->items[0]),
		share > 0 ? "one cache line of an instance and then, past a branch, for another" :
			    "several cache lines of each instance, which take up the cache",
		survey__size_of(survey, visits->items[0]));
	remedy->edit = arena__printf(
		survey->arena,
		"Put the members that are used together side by side: %.2f lines a visit, in place of %.2f.",
		proposal__lines_per_group(proposal, &proposal->proposed),
		proposal__lines_per_group(proposal, &proposal->today));
	remedy->risk = LAYOUT_RISK;
	survey__adopt_layout(survey, remedy, proposal, &layout_reorder);
}

static bool is_candidate(const struct visit *visit, const struct proposal *proposal)
{
	return visit->proposal == proposal && visit->state == VISIT_WAITS && visit->is_own &&
	       !visit__is_stream(visit);
}

static void try_in_turn(struct survey *survey, struct proposal *proposal)
{
	visit_list visits = { 0 };
	double percent = 0;

	vec__for_each(visit, &survey->visits) {
		if (!is_candidate(visit, proposal) || second_share(visit) < LEAST_SECOND_SHARE)
			continue;
		vec__push(&visits, visit);
		percent += visit->percent * second_share(visit);
	}
	if (visits.len && percent >= SMALLEST_STAKE && proposal__try(proposal, &layout_reorder))
		add(survey, proposal, &visits, percent);
	vec__deinit(&visits);
}

static void try_at_once(struct survey *survey, struct proposal *proposal)
{
	visit_list visits = { 0 };

	vec__for_each(visit, &survey->visits) {
		if (is_candidate(visit, proposal) && visit->footprint.bytes.value &&
		    !profile__outgrows_caches(survey->view->profile,
					      visit->footprint.bytes.value * MOST_LINES_LEFT))
			vec__push(&visits, visit);
	}
	if (visits.len && !proposal->remedy &&
	    visit_list__percent(&visits) >= LEAST_STAKE_AT_ONCE &&
	    proposal__try(proposal, &layout_reorder) &&
	    proposal__lines_per_group(proposal, &proposal->proposed) <=
		    MOST_LINES_LEFT * proposal__lines_per_group(proposal, &proposal->today))
		add(survey, proposal, &visits, 0);
	vec__deinit(&visits);
}

void survey__find_reorder(struct survey *survey)
{
	for (size_t index = 0; index < survey->view->types.len; index++) {
		struct proposal *proposal = survey->proposals[index];

		if (proposal && proposal__is_open(proposal))
			try_in_turn(survey, proposal);
		if (proposal && proposal__is_open(proposal))
			try_at_once(survey, proposal);
	}
}
