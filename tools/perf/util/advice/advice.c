// SPDX-License-Identifier: GPL-2.0-only
#include "util/advice/advice.h"

#include <inttypes.h>
#include <string.h>

#include "util/advice/cautions.h"
#include "util/advice/misses.h"
#include "util/advice/obstacles.h"
#include "util/advice/remedies/remedies.h"
#include "util/advice/thread-use.h"
#include "util/type-names.h"

#define MAX_GROUPS_SHOWN 5
#define SMALLEST_GROUP_SHOWN 0.02

/* The first that proposes something is the advice. */
static const struct layout_kind *const layouts[] = { &layout_separate, &layout_reorder,
						     &layout_split, &layout_close_holes };

/* Pairs that are on different lines today, and whose threads need them to stay so. */
static void find_pairs_apart(struct proposal *proposal)
{
	struct contention contention __cleanup(contention__deinit);
	const u32 *piece_of = proposal->pieces.of_member;

	contention__init_from_code(&contention, proposal->view, &proposal->pieces,
				   proposal->groups);
	vec__for_each(field, &contention.fields)
		proposal->has_threads |= contention__against_writers(&contention, field) != 0;
	vec__for_each(thread, &contention.threads)
		proposal->has_processes |= proposal->has_threads &&
					   thread->entry->details->pid !=
						   contention.threads.items->entry->details->pid;
	if (!proposal->has_threads || proposal->pieces.len > MAX_ADVISED_PIECES)
		return;
	vec__for_each(a, &contention.fields) {
		vec__for_each(b, &contention.fields) {
			if (a->member && b->member &&
			    contention__must_stay_apart(&contention, a, b) &&
			    !arrangement__share_line(&proposal->today, piece_of[a->member],
						     piece_of[b->member]))
				proposal__keep_apart(proposal, a->member, b->member);
		}
	}
}

/*
 * With addresses, a type gets no layout but that of its remedy. But where cache levels show misses,
 * fewer lines are fewer misses, even if they save no time that could be predicted.
 */
static bool is_judged_by_time(const struct proposal *proposal)
{
	struct misses misses = misses__of_type(proposal->view, proposal->viewed);

	return proposal->has_footprint && !misses__are_known(&misses) &&
	       proposal->footprint.percent_addressed >= FEWEST_ADDRESSED;
}

static const char *why_no_layout(const struct proposal *proposal, struct arena *arena)
{
	if (proposal->remedy)
		return arena__printf(arena, "its remedy is to %s", proposal->remedy);
	return proposal->why_no_remedy ?: "no code has enough samples on it for a gain to show";
}

/* Gives NULL if there is a new layout, and otherwise why there is none. */
static const char *decide(struct proposal *proposal, struct arena *arena)
{
	const char *reason = proposal->why_fixed;

	if (proposal->layout)
		return NULL;
	if (!reason && !proposal->is_shared && !proposal->remedy)
		reason = obstacles__why_pointless(
			proposal->view, proposal->viewed, proposal->groups,
			proposal->has_footprint ? &proposal->footprint : NULL, arena);
	if (reason)
		return reason;
	if (!proposal->is_shared && (proposal->remedy || is_judged_by_time(proposal)))
		return why_no_layout(proposal, arena);
	for (size_t index = 0; index < ARRAY_SIZE(layouts); index++) {
		if (layouts[index]->ends_sharing == proposal->is_shared &&
		    proposal__try(proposal, layouts[index])) {
			proposal->layout = layouts[index];
			return NULL;
		}
	}
	if (proposal->is_shared)
		return "the cost is in the sharing, which no order of its members changes";
	return arena__printf(
		arena,
		"the hot code touches %.2f cache lines of an instance, and no order was found that safely saves much",
		proposal__lines_per_group(proposal, &proposal->today));
}

static bool look_alike(const struct advised_group *a, const struct advised_group *b)
{
	if (a->function != b->function || a->fields.len != b->fields.len)
		return false;
	vec__for_each(field, &b->fields) {
		if (strcmp(a->fields.items[field - b->fields.items], *field) != 0)
			return false;
	}
	return true;
}

/* A function that does the same to two instances gets one row. */
static void add_group(struct type_advice *result, struct advised_group group)
{
	vec__for_each(known, &result->groups) {
		if (look_alike(known, &group)) {
			known->share += group.share;
			vec__deinit(&group.fields);
			return;
		}
	}
	vec__push(&result->groups, group);
}

/* The members on which a likely access starts or ends, in the order declared. */
static void list_fields(struct advised_group *shown, const struct affinity_group *group,
			const struct data_type *type, struct arena *arena)
{
	bool *is_used __autofree = xcalloc(type->nr_members, sizeof(bool));

	vec__for_each(each, &group->accesses) {
		if (each->is_likely && each->access->mem_flags & (MEM_READ | MEM_WRITE))
			is_used[each->access->member] = is_used[each->access->last_member] = true;
	}
	for (u32 member = 1; member < type->nr_members; member++) {
		if (is_used[member])
			vec__push(&shown->fields, data_type__path(type, member, arena));
	}
}

static void list_groups(struct type_advice *result, const struct proposal *proposal,
			struct arena *arena)
{
	const struct arrangement *after = result->kind ? &proposal->proposed : &proposal->today;

	for (size_t index = 0; index < MIN(proposal->groups->len, MAX_GROUPS_SHOWN); index++) {
		const struct affinity_group *group = &proposal->groups->items[index];
		const struct group_touches *touches = &proposal->cost.groups.items[index];
		struct advised_group shown = {
			.function = group->sites.items[0]->place->symbol_name ?: "[unknown]",
			.share = viewed_type__share(proposal->viewed,
						    &(struct tally){ .weight = group->weight }),
			.lines_before = touches__count_lines(&touches->likely, &proposal->today),
			.lines_after = touches__count_lines(&touches->likely, after),
		};

		if (touches->share < SMALLEST_GROUP_SHOWN || !touches->likely.len)
			continue;
		list_fields(&shown, group, proposal->viewed->type, arena);
		add_group(result, shown);
	}
}

static void list_members(struct type_advice *result, const struct arrangement *half, bool is_cold)
{
	for (size_t at = 0; at < half->len; at++) {
		const struct piece *piece = &half->pieces->items[half->order[at]];

		vec__push(&result->members,
			  (struct advised_member){ piece->first, piece->end,
						   half->placed[half->order[at]].offset, is_cold });
	}
}

static void write_proposal(struct type_advice *result, const struct proposal *proposal,
			   struct arena *arena)
{
	bool is_split = proposal->cold_half.len;
	double (*measure)(const struct proposal *, const struct arrangement *) =
		is_split ? proposal__lines_per_element : proposal__lines_per_group;

	result->kind = proposal->layout->name;
	result->summary = proposal->layout->summary;
	result->lines_before = measure(proposal, &proposal->today);
	result->lines_after = measure(proposal, &proposal->proposed);
	result->size_after = proposal__size_after(proposal);
	result->effect =
		arena__printf(arena,
			      "Cache lines touched %s: %.2f before, %.2f after. Size: %" PRIu64
			      " bytes before, %" PRIu64 " after.",
			      is_split ? "per element" : "per visit", result->lines_before,
			      result->lines_after, proposal->today.size, result->size_after);
	list_members(result, &proposal->proposed, false);
	list_members(result, &proposal->cold_half, true);
	result->declaration = proposal__declare(proposal, arena);
	result->is_guess = proposal__rests_on_guess(proposal);
}

static struct proposal *start_proposal(struct advice *advice, size_t index,
				       const struct affinity_groups *groups)
{
	const struct viewed_type *viewed = &advice->view->types.items[index];
	struct proposal *proposal = arena__new(&advice->arena, struct proposal);
	struct type_advice *result = &advice->types[index];

	proposal__init(proposal, advice->view, viewed, groups, &advice->sharings);
	vec__for_each(sharing, &advice->sharings) {
		if (sharing->sides[0].viewed != viewed && sharing->sides[1].viewed != viewed)
			continue;
		vec__push(&result->sharings, sharing);
		proposal->is_shared |= sharing->is_costly;
	}
	find_pairs_apart(proposal);
	result->declared_in = type_engine__find_declaration(advice->view->profile->engine,
							    viewed->type, &result->declared_line);
	proposal->why_fixed =
		obstacles__why_fixed(&proposal->pieces, result->declared_in, &advice->arena);
	return proposal;
}

static void advise(struct type_advice *result, struct proposal *proposal, struct arena *arena)
{
	const char *reason = decide(proposal, arena);

	if (reason) {
		bool has_remedy = proposal->remedy;

		vec__for_each(sharing, &result->sharings)
			has_remedy |= (*sharing)->is_costly && (*sharing)->kind == SHARING_FALSE;
		result->summary = arena__printf(
			arena, "%s: %s.",
			has_remedy ? "No new declaration" : "No change worth making", reason);
	} else {
		write_proposal(result, proposal, arena);
	}
	cautions__list(&result->cautions, proposal, !reason, arena);
	list_groups(result, proposal, arena);
}

static bool gets_advice(const struct type_view *view, const struct viewed_type *viewed)
{
	return viewed->is_shown &&
	       (view->options.pattern || type_view__share(view, viewed) >= ADVICE_SMALLEST_SHARE ||
		type_view__sum(view, &viewed->members[0].tally).all.hitm);
}

/* Remedies are for the whole program, whatever types are shown. A prefetch needs no type. */
static bool is_weighed(const struct type_view *view, const struct viewed_type *viewed)
{
	return gets_advice(view, viewed) ||
	       ((!viewed->type->is_pseudo || viewed_type__is_unknown(viewed)) &&
		type_view__share(view, viewed) >= SMALLEST_VISIT);
}

struct advice *advice__create(struct type_view *view)
{
	struct advice *advice = xcalloc(1, sizeof(*advice));
	struct affinity_groups *groups =
		arena__array(&advice->arena, struct affinity_groups, view->types.len);
	struct proposal **proposals =
		arena__array(&advice->arena, struct proposal *, view->types.len);

	advice->view = view;
	advice->types = arena__array(&advice->arena, struct type_advice, view->types.len);
	for (size_t index = 0; index < view->types.len; index++) {
		const struct viewed_type *viewed = &view->types.items[index];

		/* The other side of a line that moves between cores may be of any type. */
		if (is_weighed(view, viewed) ||
		    (!viewed->type->is_pseudo && view->profile->address_log.nr_kept))
			affinity_groups__init(&groups[index], view->profile->engine, viewed);
	}
	sharings__init(&advice->sharings, view, groups);
	vec__for_each(sharing, &advice->sharings)
		sharing__put_in_words(sharing, view->profile->line_size, &advice->arena);
	for (size_t index = 0; index < view->types.len; index++) {
		if (is_weighed(view, &view->types.items[index]))
			proposals[index] = start_proposal(advice, index, &groups[index]);
	}
	survey__rank_remedies(
		&(struct survey){ view, .proposals = proposals, .sharings = &advice->sharings,
				  .remedies = &advice->remedies, .arena = &advice->arena });
	for (size_t index = 0; index < view->types.len; index++) {
		if (gets_advice(view, &view->types.items[index]))
			advise(&advice->types[index], proposals[index], &advice->arena);
		if (proposals[index])
			proposal__deinit(proposals[index]);
		affinity_groups__deinit(&groups[index]);
	}
	return advice;
}

void advice__destroy(struct advice *advice)
{
	if (!advice)
		return;
	for (size_t index = 0; index < advice->view->types.len; index++) {
		struct type_advice *result = &advice->types[index];

		vec__for_each(group, &result->groups)
			vec__deinit(&group->fields);
		vec__deinit(&result->groups);
		vec__deinit(&result->sharings);
		vec__deinit(&result->cautions);
		vec__deinit(&result->members);
	}
	remedies__deinit(&advice->remedies);
	sharings__deinit(&advice->sharings);
	arena__deinit(&advice->arena);
	free(advice);
}

const struct type_advice *advice__for_type(const struct advice *advice,
					   const struct viewed_type *viewed)
{
	const struct type_advice *result = &advice->types[viewed - advice->view->types.items];

	return result->summary ? result : NULL;
}
