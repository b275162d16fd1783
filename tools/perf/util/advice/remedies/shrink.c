// SPDX-License-Identifier: GPL-2.0-only
/* Holes and padding are much of what is streamed from memory: declare the struct smaller. */
#include <inttypes.h>

#include "util/advice/remedies/remedies.h"

/* Out of the share of the bytes that is saved. */
static const struct yield yield = { 0.3, 1.1 };

static void add(struct survey *survey, struct proposal *proposal, const visit_list *visits)
{
	u64 before = proposal->today.size, after = proposal->proposed.size;
	double saved = 1 - (double)after / (double)before;
	struct remedy *remedy = survey__add(
		survey, "shrink", visits, (struct yield){ yield.low * saved, yield.high * saved });

	vec__for_each(visit, visits)
		remedy__add_used_fields(remedy, *visit, survey->arena);
	remedy->summary =
		arena__printf(survey->arena, "Shrink '%s' from %" PRIu64 " to %" PRIu64 " bytes",
			      remedy->type->name, before, after);
	remedy->seen = arena__printf(
		survey->arena,
		"%s streams %s, and %.0f%% of that is holes and padding that another order does without.",
		visit__function(visits->items[0]), survey__size_of(survey, visits->items[0]),
		100 * saved);
	remedy->edit = "Declare the members in an order that closes the holes.";
	remedy->risk = LAYOUT_RISK;
	survey__adopt_layout(survey, remedy, proposal, &layout_close_holes);
}

void survey__find_shrink(struct survey *survey)
{
	for (size_t index = 0; index < survey->view->types.len; index++) {
		struct proposal *proposal = survey->proposals[index];
		visit_list visits = { 0 };

		/* From a cache, a stream comes as fast as a loop can use it. */
		vec__for_each(visit, &survey->visits) {
			if (visit->proposal == proposal && visit->state == VISIT_WAITS &&
			    visit->is_own && visit__is_stream(visit) &&
			    profile__outgrows_caches(survey->view->profile,
						     visit->footprint.bytes.value))
				vec__push(&visits, visit);
		}
		if (visit_list__is_worth_edit(&visits) && proposal__is_open(proposal) &&
		    proposal__try(proposal, &layout_close_holes))
			add(survey, proposal, &visits);
		vec__deinit(&visits);
	}
}
