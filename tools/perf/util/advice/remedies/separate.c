// SPDX-License-Identifier: GPL-2.0-only
/* Addresses show false sharing: give what the threads use cache lines of its own. */
#include <inttypes.h>

#include "util/advice/remedies/remedies.h"

static const struct yield yield = { 0.3, 0.95 };

static bool is_on(const struct visit *visit, const struct sharing_side *side)
{
	vec__for_each(each, &visit->group->accesses) {
		if (visit->proposal->viewed == side->viewed && each->access->member == side->member)
			return true;
	}
	return false;
}

static void add(struct survey *survey, const struct sharing *sharing, struct proposal *proposal,
		const visit_list *visits)
{
	struct remedy *remedy = survey__add(survey, "separate", visits, yield);
	u32 line_size = survey->view->profile->line_size;

	remedy->type = proposal->viewed->type;
	for (size_t side = 0; side < ARRAY_SIZE(sharing->sides); side++) {
		if (sharing->sides[side].viewed == proposal->viewed)
			remedy__add_field(remedy, remedy->type, sharing->sides[side].member,
					  survey->arena);
	}
	remedy->is_guess |= sharing->is_guess;
	remedy->summary =
		arena__printf(survey->arena, "End the false sharing of '%s'", remedy->type->name);
	remedy->seen = sharing->summary;
	remedy->edit = sharing->remedy;
	remedy->risk = arena__printf(
		survey->arena,
		"Each then takes a whole number of %u-byte lines. malloc() does not honour the alignment: use aligned_alloc().",
		line_size);
	proposal->is_edited = true;
	if (proposal->why_fixed || !proposal__try(proposal, &layout_separate))
		return;
	survey__adopt_layout(survey, remedy, proposal, &layout_separate);
	remedy->risk = arena__printf(
		survey->arena,
		"It grows from %" PRIu64 " to %" PRIu64
		" bytes. malloc() does not honour the alignment: use aligned_alloc(). " LAYOUT_RISK,
		proposal->today.size, proposal->proposed.size);
}

void survey__find_separate(struct survey *survey)
{
	vec__for_each(sharing, survey->sharings) {
		struct proposal *proposal =
			survey->proposals[sharing->sides[0].viewed - survey->view->types.items];
		visit_list visits = { 0 };

		if (!sharing->is_costly || sharing->kind != SHARING_FALSE || !proposal ||
		    proposal->is_edited)
			continue;
		vec__for_each(visit, &survey->visits) {
			if (is_on(visit, &sharing->sides[0]) || is_on(visit, &sharing->sides[1]))
				vec__push(&visits, visit);
		}
		if (visits.len)
			add(survey, sharing, proposal, &visits);
		vec__deinit(&visits);
	}
}
