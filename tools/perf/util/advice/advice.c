// SPDX-License-Identifier: GPL-2.0-only
#include "util/advice/advice.h"

#include <inttypes.h>
#include <string.h>

#include "util/advice/declaration.h"
#include "util/advice/kinds/kinds.h"
#include "util/advice/obstacles.h"
#include "util/type-names.h"

#define MAX_GROUPS_SHOWN 5
#define SMALLEST_GROUP_SHOWN 0.02

/* The first that proposes something is the advice. */
static const struct advice_kind *const kinds[] = { &advice_separate, &advice_reorder, &advice_split,
						   &advice_close_holes };

/* All that is known of one type while advice on it is worked out. */
struct advisor {
	struct advice *advice;
	struct type_advice *result;
	const struct affinity_groups *groups;
	u32 nr_header_members;
	bool has_threads;
	struct proposal proposal;
};

/* Pairs that are on different lines today, and whose threads need them to stay so. */
static void find_pairs_apart(struct advisor *advisor)
{
	struct contention contention __cleanup(contention__deinit);
	struct proposal *proposal = &advisor->proposal;
	const u32 *piece_of = proposal->pieces.of_member;

	contention__init_from_groups(&contention, advisor->advice->view, proposal->viewed,
				     advisor->groups);
	vec__for_each(thread, &contention.threads)
		advisor->has_threads |= thread->rivals != 0;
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

/* Gives NULL if there is advice, and otherwise why there is none. */
static const char *decide(struct advisor *advisor)
{
	struct proposal *proposal = &advisor->proposal;
	struct type_advice *result = advisor->result;
	struct arena *arena = &advisor->advice->arena;
	const char *reason = obstacles__why_fixed(&proposal->pieces, result->declared_in, arena);
	bool is_shared = result->sharings.len;

	if (!reason && !is_shared)
		reason = obstacles__why_pointless(advisor->advice->view, proposal->viewed,
						  advisor->groups, arena);
	if (reason)
		return reason;
	find_pairs_apart(advisor);
	for (size_t index = 0; index < ARRAY_SIZE(kinds); index++) {
		arrangement__assign(&proposal->proposed, &proposal->today);
		proposal->cold_half.len = 0;
		if (kinds[index]->ends_sharing != is_shared || !kinds[index]->propose(proposal))
			continue;
		result->kind = kinds[index]->name;
		result->summary = kinds[index]->summary;
		return NULL;
	}
	if (is_shared)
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
	for (size_t index = 0; index < a->fields.len; index++) {
		if (strcmp(a->fields.items[index], b->fields.items[index]) != 0)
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

static void list_groups(struct advisor *advisor)
{
	const struct proposal *proposal = &advisor->proposal;
	const struct data_type *type = proposal->viewed->type;
	const struct arrangement *after =
		advisor->result->kind ? &proposal->proposed : &proposal->today;

	for (size_t index = 0; index < MIN(advisor->groups->len, MAX_GROUPS_SHOWN); index++) {
		const struct affinity_group *group = &advisor->groups->items[index];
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
		for (u32 member = 1; member < type->nr_members; member++) {
			if (affinity_group__uses(group, member, MEM_READ | MEM_WRITE))
				vec__push(&shown.fields,
					  data_type__path(type, member, &advisor->advice->arena));
		}
		add_group(advisor->result, shown);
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
	struct textbuf text __cleanup(textbuf__deinit) = { 0 };
	bool is_split = proposal->cold_half.len;
	double (*measure)(const struct proposal *, const struct arrangement *) =
		is_split ? proposal__lines_per_element : proposal__lines_per_group;

	result->lines_before = measure(proposal, &proposal->today);
	result->lines_after = measure(proposal, &proposal->proposed);
	result->size_after = proposal->proposed.size;
	result->effect =
		arena__printf(arena,
			      "Cache lines touched %s: %.2f before, %.2f after. Size: %" PRIu64
			      " bytes before, %" PRIu64 " after.",
			      is_split ? "per element" : "per visit", result->lines_before,
			      result->lines_after, proposal->today.size, result->size_after);
	list_members(result, &proposal->proposed, false);
	list_members(result, &proposal->cold_half, true);

	if (!data_type__can_be_declared(proposal->viewed->type))
		return;
	arrangement__declare(&proposal->proposed, "", proposal->cost.is_hot, &text);
	if (is_split) {
		textbuf__add(&text, "\n");
		arrangement__declare(&proposal->cold_half, "_cold", proposal->cost.is_hot, &text);
	}
	result->declaration = arena__strdup(arena, textbuf__text(&text));
}

/*
 * The hot members fill at most half a line. Lines that miss at once cost little more than one, so a
 * smaller struct may gain more than the new order does.
 */
static const char *mention_split(const struct proposal *proposal, struct arena *arena)
{
	u64 used = 0, size = proposal->today.size;

	for (size_t piece = 0; piece < proposal->pieces.len; piece++)
		used += proposal->cost.is_used[piece] ? proposal->pieces.items[piece].size : 0;
	if (proposal->cold_half.len || 2 * used > MIN(size, proposal->pieces.line_size))
		return NULL;
	return arena__printf(
		arena,
		"The hot code uses %" PRIu64 " of %" PRIu64
		" bytes. Moving the rest to another struct takes more edits, and may gain more.",
		used, size);
}

static void add_cautions(struct advisor *advisor)
{
	const struct viewed_type *viewed = advisor->proposal.viewed;
	const char *split = mention_split(&advisor->proposal, &advisor->advice->arena);
	struct access_counts counts =
		type_view__sum(advisor->advice->view, &viewed->members[0].tally);
	bool separates = advisor->result->sharings.len;
	const struct {
		bool applies;
		const char *text;
	} cautions[] = {
		{ split && !separates, split },
		{ true,
		  "The layout may be fixed by an ABI, a file format or hardware. Casts and initialisers without field names depend on it too." },
		{ viewed->type->language == LANGUAGE_CXX,
		  "Only data members are shown. Constructors initialise them in the order declared." },
		{ viewed->type->language == LANGUAGE_RUST,
		  "Rust keeps the declared order only under #[repr(C)]." },
		{ advisor->nr_header_members,
		  "Its leading members stay first: they look like a header that other types share." },
		{ separates,
		  "The type is now aligned to a cache line, which malloc() does not honour: use aligned_alloc()." },
		{ !separates && advisor->has_threads,
		  "Several threads use this type. Look for false sharing after the change." },
		{ !separates && !counts.all.with_level,
		  "These samples do not show cache misses. If all instances fit in the cache, expect no gain." },
	};

	for (size_t index = 0; index < ARRAY_SIZE(cautions); index++) {
		if (cautions[index].applies)
			vec__push(&advisor->result->cautions, cautions[index].text);
	}
}

static void advise(struct advice *advice, size_t index, const struct affinity_groups *groups)
{
	const struct viewed_type *viewed = &advice->view->types.items[index];
	struct type_advice *result = &advice->types[index];
	struct advisor advisor = {
		advice, result, groups, obstacles__count_header(advice->view, viewed->type),
		.proposal = { .viewed = viewed, .sharings = &advice->sharings }
	};
	struct proposal *proposal = &advisor.proposal;
	const char *reason, *verdict = "No change worth making";

	vec__for_each(sharing, &advice->sharings) {
		if (sharing->sides[0].viewed != viewed && sharing->sides[1].viewed != viewed)
			continue;
		vec__push(&result->sharings, sharing);
		if (sharing->kind == SHARING_FALSE)
			verdict = "No new declaration"; /* the finding has a remedy of its own */
	}
	pieces__init(&proposal->pieces, viewed->type, advice->view->profile->line_size,
		     advisor.nr_header_members);
	line_cost__init(&proposal->cost, &proposal->pieces, groups);
	arrangement__init(&proposal->today, &proposal->pieces);
	arrangement__init(&proposal->proposed, &proposal->pieces);
	arrangement__init(&proposal->cold_half, &proposal->pieces);

	result->declared_in = type_engine__find_declaration(advice->view->profile->engine,
							    viewed->type, &result->declared_line);
	reason = decide(&advisor);
	if (reason) {
		result->summary = arena__printf(&advice->arena, "%s: %s.", verdict, reason);
	} else {
		write_proposal(result, proposal, &advice->arena);
		add_cautions(&advisor);
	}
	list_groups(&advisor);

	vec__deinit(&proposal->apart);
	arrangement__deinit(&proposal->cold_half);
	arrangement__deinit(&proposal->proposed);
	arrangement__deinit(&proposal->today);
	line_cost__deinit(&proposal->cost);
	pieces__deinit(&proposal->pieces);
}

static bool gets_advice(const struct type_view *view, const struct viewed_type *viewed)
{
	return viewed->is_shown &&
	       (view->options.pattern || type_view__share(view, viewed) >= ADVICE_SMALLEST_SHARE ||
		type_view__sum(view, &viewed->members[0].tally).all.hitm);
}

struct advice *advice__create(struct type_view *view)
{
	struct advice *advice = xcalloc(1, sizeof(*advice));
	struct affinity_groups *groups =
		arena__array(&advice->arena, struct affinity_groups, view->types.len);

	advice->view = view;
	advice->types = arena__array(&advice->arena, struct type_advice, view->types.len);
	for (size_t index = 0; index < view->types.len; index++) {
		const struct viewed_type *viewed = &view->types.items[index];

		/* The other side of a line that moves between cores may be of any type. */
		if (gets_advice(view, viewed) ||
		    (!viewed->type->is_pseudo &&
		     viewed->sites.items[0].entries.items[0]->data_address))
			affinity_groups__init(&groups[index], view->profile->engine, viewed);
	}
	sharings__init(&advice->sharings, view, groups);
	vec__for_each(sharing, &advice->sharings)
		sharing__put_in_words(sharing, view->profile->line_size, &advice->arena);
	for (size_t index = 0; index < view->types.len; index++) {
		if (gets_advice(view, &view->types.items[index]))
			advise(advice, index, &groups[index]);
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
