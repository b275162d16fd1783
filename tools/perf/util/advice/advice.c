// SPDX-License-Identifier: GPL-2.0-only
#include "util/advice/advice.h"

#include <inttypes.h>
#include <string.h>

#include "util/advice/declaration.h"
#include "util/advice/obstacles.h"
#include "util/advice/search.h"
#include "util/view/type-layout.h"
#include "util/type-names.h"

/* What a change must leave, at most, to be worth making. */
#define LINES_AFTER_REORDER 0.85
#define SIZE_AFTER_PACKING 0.8
#define LINES_AFTER_SPLIT 0.5
#define FEWEST_LINES_SAVED 0.4
/* The percent of a type's weight that must be on array elements for a split to pay. */
#define ARRAY_SHARE_FOR_SPLIT 75.0
#define MAX_GROUPS_SHOWN 5
#define SMALLEST_GROUP_SHOWN 0.02

/* All that is known of one type while it is weighed. */
struct study {
	struct advice *advice;
	struct type_advice *result;
	const struct viewed_type *viewed;
	const struct affinity_groups *groups;
	u32 nr_header_members;
	bool has_threads;
	struct pieces pieces;
	struct line_cost cost;
	struct search search;
	struct arrangement today, proposed, cold_half;
};

static void add_pair(struct study *study, struct piece_pairs *pairs, u32 first, u32 second)
{
	struct piece_pair pair = { study->pieces.of_member[first],
				   study->pieces.of_member[second] };

	if (pair.a == pair.b || pair.a == NO_PIECE || pair.b == NO_PIECE)
		return;
	vec__for_each(known, pairs) {
		if (known->a == pair.a && known->b == pair.b)
			return;
	}
	vec__push(pairs, pair);
}

/* Pairs that are on different lines today, and whose threads need them to stay so. */
static void find_pairs_apart(struct study *study)
{
	struct contention contention __cleanup(contention__deinit);
	const u32 *piece_of = study->pieces.of_member;

	contention__init_from_groups(&contention, study->advice->view, study->viewed,
				     study->groups);
	vec__for_each(thread, &contention.threads)
		study->has_threads |= thread->rivals != 0;
	vec__for_each(a, &contention.fields) {
		vec__for_each(b, &contention.fields) {
			if (a->member && b->member &&
			    contention__must_stay_apart(&contention, a, b) &&
			    !arrangement__share_line(&study->today, piece_of[a->member],
						     piece_of[b->member]))
				add_pair(study, &study->search.apart, a->member, b->member);
		}
	}
}

static bool try_separating(struct study *study)
{
	const u32 *piece_of = study->pieces.of_member;
	bool can_part = false;

	vec__for_each(sharing, &study->result->sharings) {
		u32 a = (*sharing)->sides[0].member, b = (*sharing)->sides[1].member;

		if (!(*sharing)->is_one_instance || !a || !b || piece_of[a] == piece_of[b])
			continue;
		add_pair(study, &study->search.apart, a, b);
		can_part = true;
	}
	if (!can_part)
		return false;
	search__separate(&study->search, &study->proposed);
	study->result->kind = "separate";
	study->result->summary =
		"Give the fields that different threads use cache lines of their own.";
	return true;
}

static double lines_of(const struct study *study, const struct arrangement *arrangement)
{
	return line_cost__measure(&study->cost, arrangement).likely;
}

static bool try_reordering(struct study *study)
{
	double before = lines_of(study, &study->today), after;

	search__fewest_lines(&study->search, &study->proposed);
	after = lines_of(study, &study->proposed);
	if (after > LINES_AFTER_REORDER * before || before - after < FEWEST_LINES_SAVED)
		return false;
	study->result->kind = "reorder";
	study->result->summary =
		"Reorder the members, so that those used together share a cache line.";
	return true;
}

static double percent_in_arrays(const struct viewed_type *viewed)
{
	struct tally sum = { 0 };

	vec__for_each(site, &viewed->sites)
		sum.weight += site->access->in_array ? site->tally.weight : 0;
	return viewed_type__share(viewed, &sum);
}

/* Neighbours in an array share lines, so an element never costs more than its size. */
static double lines_per_element(const struct study *study, const struct arrangement *arrangement)
{
	double touched = touches__count_lines(&study->cost.footprint, arrangement);

	return MIN(touched, (double)arrangement->size / study->pieces.line_size);
}

static bool try_splitting(struct study *study)
{
	arrangement__assign(&study->proposed, &study->today);
	if (percent_in_arrays(study->viewed) < ARRAY_SHARE_FOR_SPLIT ||
	    !search__split(&study->search, &study->proposed, &study->cold_half) ||
	    (double)study->proposed.size / study->pieces.line_size >
		    LINES_AFTER_SPLIT * lines_per_element(study, &study->today))
		return false;
	study->result->kind = "split";
	study->result->summary =
		"Split it into a hot and a cold struct, in two arrays with the same index.";
	return true;
}

static bool try_packing(struct study *study)
{
	arrangement__assign(&study->proposed, &study->today);
	search__smallest(&study->search, &study->proposed);
	if ((double)study->proposed.size > SIZE_AFTER_PACKING * (double)study->today.size)
		return false;
	study->result->kind = "reorder";
	study->result->summary =
		"Reorder the members to close the holes, so that more instances fit in the cache.";
	return true;
}

static bool has_false_sharing(const struct type_advice *result)
{
	vec__for_each(sharing, &result->sharings) {
		if ((*sharing)->kind == SHARING_FALSE)
			return true;
	}
	return false;
}

/* Gives NULL if there is advice, and otherwise why there is none. */
static const char *decide(struct study *study)
{
	struct arena *arena = &study->advice->arena;
	const char *reason =
		obstacles__why_fixed(&study->pieces, study->result->declared_in, arena);

	if (reason)
		return reason;
	find_pairs_apart(study);
	if (try_separating(study))
		return NULL;
	if (study->result->sharings.len)
		return "the cost is in the sharing, which no order of its members changes";
	reason = obstacles__why_pointless(study->advice->view, study->viewed, study->groups, arena);
	if (reason)
		return reason;
	if (try_reordering(study) || try_splitting(study) || try_packing(study))
		return NULL;
	return arena__printf(
		arena,
		"the hot code touches %.2f cache lines of an instance, and no order was found that safely saves much",
		lines_of(study, &study->today));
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

static void list_groups(struct study *study)
{
	const struct data_type *type = study->viewed->type;
	bool has_advice = study->result->kind;

	for (size_t index = 0; index < MIN(study->groups->len, MAX_GROUPS_SHOWN); index++) {
		const struct affinity_group *group = &study->groups->items[index];
		const struct group_touches *touches = &study->cost.groups.items[index];
		struct advised_group shown = {
			.function = group->sites.items[0]->place->symbol_name ?: "[unknown]",
			.share = viewed_type__share(study->viewed,
						    &(struct tally){ .weight = group->weight }),
			.lines_before = touches__count_lines(&touches->likely, &study->today),
		};

		if (touches->share < SMALLEST_GROUP_SHOWN || !touches->likely.len)
			continue;
		shown.lines_after =
			has_advice ? touches__count_lines(&touches->likely, &study->proposed) :
				     shown.lines_before;
		for (u32 member = 1; member < type->nr_members; member++) {
			if (affinity_group__uses(group, member, MEM_READ | MEM_WRITE))
				vec__push(&shown.fields,
					  data_type__path(type, member, &study->advice->arena));
		}
		add_group(study->result, shown);
	}
}

static void list_members(struct study *study, const struct arrangement *arrangement)
{
	for (size_t at = 0; at < arrangement->len; at++) {
		u32 piece = arrangement->order[at];

		vec__push(&study->result->members,
			  (struct advised_member){ study->pieces.items[piece].first,
						   study->pieces.items[piece].end,
						   arrangement->placed[piece].offset,
						   arrangement == &study->cold_half });
	}
}

static void write_proposal(struct study *study)
{
	struct textbuf text __cleanup(textbuf__deinit) = { 0 };
	struct type_advice *result = study->result;
	bool is_split = !strcmp(result->kind, "split");
	double (*measure)(const struct study *, const struct arrangement *) =
		is_split ? lines_per_element : lines_of;

	result->lines_before = measure(study, &study->today);
	result->lines_after = measure(study, &study->proposed);
	result->size_after = study->proposed.size;
	result->effect =
		arena__printf(&study->advice->arena,
			      "Cache lines touched %s: %.2f before, %.2f after. Size: %" PRIu64
			      " bytes before, %" PRIu64 " after.",
			      is_split ? "per element" : "per visit", result->lines_before,
			      result->lines_after, study->today.size, result->size_after);
	list_members(study, &study->proposed);
	if (is_split)
		list_members(study, &study->cold_half);

	if (!data_type__can_be_declared(study->viewed->type))
		return;
	arrangement__declare(&study->proposed, "", study->cost.is_hot, &text);
	if (is_split) {
		textbuf__add(&text, "\n");
		arrangement__declare(&study->cold_half, "_cold", study->cost.is_hot, &text);
	}
	result->declaration = arena__strdup(&study->advice->arena, textbuf__text(&text));
}

static void caution_if(struct study *study, bool applies, const char *text)
{
	if (applies)
		vec__push(&study->result->cautions, text);
}

/* Lines that miss at once cost little more than one, so the footprint may matter more. */
static void mention_split(struct study *study)
{
	u64 used = 0, size = study->today.size;

	for (size_t piece = 0; piece < study->pieces.len; piece++)
		used += study->cost.is_used[piece] ? study->pieces.items[piece].size : 0;
	if (!strcmp(study->result->kind, "reorder") &&
	    (double)used <= LINES_AFTER_SPLIT * MIN(size, study->pieces.line_size))
		vec__push(
			&study->result->cautions,
			arena__printf(
				&study->advice->arena,
				"The hot code uses %" PRIu64 " of %" PRIu64
				" bytes. Moving the rest to another struct takes more edits, and may gain more.",
				used, size));
}

static void add_cautions(struct study *study)
{
	const struct type_view *view = study->advice->view;
	const struct data_type *type = study->viewed->type;
	bool separates = !strcmp(study->result->kind, "separate");
	bool has_levels = type_view__sum(view, &study->viewed->members[0].tally).all.with_level;

	caution_if(
		study, true,
		"The layout may be fixed by an ABI, a file format or hardware. Casts and initialisers without field names depend on it too.");
	caution_if(
		study, type->language == LANGUAGE_CXX,
		"Only data members are shown. Constructors initialise them in the order declared.");
	caution_if(study, type->language == LANGUAGE_RUST,
		   "Rust keeps the declared order only under #[repr(C)].");
	caution_if(
		study, study->nr_header_members,
		"Its leading members stay first: they look like a header that other types share.");
	caution_if(
		study, separates,
		"The type is now aligned to a cache line, which malloc() does not honour: use aligned_alloc().");
	caution_if(study, !separates && study->has_threads,
		   "Several threads use this type. Look for false sharing after the change.");
	caution_if(
		study, !separates && !has_levels,
		"These samples do not show cache misses. If all instances fit in the cache, expect no gain.");
}

static void weigh(struct advice *advice, size_t index, const struct affinity_groups *groups)
{
	const struct viewed_type *viewed = &advice->view->types.items[index];
	struct study study = { advice, &advice->types[index], viewed, groups,
			       .has_threads = false };
	const char *reason;

	vec__for_each(sharing, &advice->sharings) {
		if (sharing->sides[0].viewed == viewed || sharing->sides[1].viewed == viewed)
			vec__push(&study.result->sharings, sharing);
	}
	study.nr_header_members = obstacles__count_header(advice->view, viewed->type);
	pieces__init(&study.pieces, viewed->type, advice->view->profile->line_size,
		     study.nr_header_members);
	line_cost__init(&study.cost, &study.pieces, groups);
	arrangement__init(&study.today, &study.pieces);
	arrangement__init(&study.proposed, &study.pieces);
	arrangement__init(&study.cold_half, &study.pieces);
	study.search = (struct search){ .today = &study.today, .cost = &study.cost };

	study.result->declared_in = type_engine__find_declaration(
		advice->view->profile->engine, viewed->type, &study.result->declared_line);
	reason = decide(&study);
	if (reason) {
		study.result->summary =
			arena__printf(&advice->arena, "%s: %s.",
				      has_false_sharing(study.result) ? "No new declaration" :
									"No change worth making",
				      reason);
	} else {
		write_proposal(&study);
		mention_split(&study);
		add_cautions(&study);
	}
	list_groups(&study);

	vec__deinit(&study.search.apart);
	arrangement__deinit(&study.cold_half);
	arrangement__deinit(&study.proposed);
	arrangement__deinit(&study.today);
	line_cost__deinit(&study.cost);
	pieces__deinit(&study.pieces);
}

static bool is_weighed(const struct type_view *view, const struct viewed_type *viewed)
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
		if (is_weighed(view, viewed) ||
		    (!viewed->type->is_pseudo &&
		     viewed->sites.items[0].entries.items[0]->data_address))
			affinity_groups__init(&groups[index], view->profile->engine, viewed);
	}
	sharings__init(&advice->sharings, view, groups);
	vec__for_each(sharing, &advice->sharings)
		sharing__put_in_words(sharing, view->profile->line_size, &advice->arena);
	for (size_t index = 0; index < view->types.len; index++) {
		if (is_weighed(view, &view->types.items[index]))
			weigh(advice, index, &groups[index]);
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
