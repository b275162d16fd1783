// SPDX-License-Identifier: GPL-2.0-only
/*
 * A scan, search or walk uses a small part of each object: give that part an array or a node of its
 * own. A single lookup is left alone, since its caller as a rule goes on to the rest of the object,
 * and would then miss twice.
 */
#include <inttypes.h>
#include <string.h>

#include "util/advice/remedies/remedies.h"
#include "util/advice/source-names.h"
#include "util/type-names.h"
#include "util/types/type.h"

/* The visits that would then touch both halves may have this share of the weight of the others. */
#define MOST_HARMED 0.25
/* Another type lies among the nodes if so many of its samples are on their pages. */
#define FEWEST_NEIGHBOURS 5
#define SMALLEST_PAGE 4096

static const struct yield pool_yield = { 0.1, 0.4 };

enum shape {
	SHAPE_NONE,
	SHAPE_SCAN,
	SHAPE_SEARCH,
	SHAPE_WALK
};

static const struct {
	const char *verb;
	u64 least_factor; /* by which the hot half must be smaller */
	struct yield yield;
} shapes[] = {
	[SHAPE_SCAN] = { "scans", 2, { 0.3, 1.0 } },
	[SHAPE_SEARCH] = { "searches", 3, { 0.15, 0.65 } },
	[SHAPE_WALK] = { "walks", 2, { 0.2, 0.8 } },
};

/* How many pointers to its own type a visit may follow: 1 in a list, and more in a tree. */
static u64 count_links(const struct visit *visit)
{
	const struct data_type *type = visit->proposal->viewed->type;
	struct u64map seen __cleanup(u64map__deinit) = { 0 };
	u64 length = strlen(type->name), count = 0;

	vec__for_each(each, &visit->group->accesses) {
		const struct data_member *member = &type->members[each->access->member];

		if (!each->is_likely || !(each->access->mem_flags & MEM_READ) ||
		    strncmp(member->type_name, type->name, length) != 0 ||
		    member->type_name[length] != '*' || u64map__get(&seen, each->access->member))
			continue;
		u64map__set(&seen, each->access->member, true);
		count += MAX(member->array_length, 1);
	}
	return count;
}

/* What a node points to moves as the node does, but is no node. */
static bool hangs_off_node(const struct visit *visit)
{
	struct typed_access load;

	if (!visit->supply.pointer_load)
		return false;
	load = type_view__access_at(
		visit->proposal->view,
		(struct object_address){ visit->site->code.object, visit->supply.pointer_load });
	return load.type != visit->site->access->type && typed_access__is_own(&load);
}

/* A search of pointers to objects would gain nothing from an array that is indexed as they are. */
static bool hangs_off_pointer(const struct visit *visit)
{
	return visit->supply.pointer_load && !visit->site->access->in_array;
}

static enum shape shape_of(const struct visit *visit)
{
	const struct typed_access *access = visit->site->access;

	if (visit->state != VISIT_WAITS || !visit->is_own)
		return SHAPE_NONE;
	/* A recursive walk has no loop, and so no motion. */
	if (access->motion.kind == MOTION_CHASE ||
	    (access->motion.kind == MOTION_UNKNOWN && count_links(visit)))
		return !count_links(visit) && hangs_off_node(visit) ? SHAPE_NONE : SHAPE_WALK;
	if (visit->supply.is_search && !hangs_off_pointer(visit))
		return SHAPE_SEARCH;
	return access->motion.kind == MOTION_STEPS ? SHAPE_SCAN : SHAPE_NONE;
}

static const struct touches *touches_of(const struct visit *visit)
{
	const struct proposal *proposal = visit->proposal;

	return &proposal->cost.groups.items[visit->group - proposal->groups->items].all;
}

/* A walk may read its link through another pointer, such as `*link`, and so in no hot visit. */
static void keep_links(const struct proposal *proposal, bool *is_hot)
{
	const struct data_type *type = proposal->viewed->type;
	bool *is_link __autofree = xcalloc(proposal->pieces.len, sizeof(bool));

	for_each_inner_member(member, type, 0) {
		u32 piece = proposal->pieces.of_member[member];

		is_link[piece] |= source__mentions(type->members[member].type_name,
						   type_name__bare(type->name)) != NULL;
		if (is_link[piece] && is_hot[piece])
			return;
	}
	for (size_t piece = 0; piece < proposal->pieces.len; piece++)
		is_hot[piece] |= is_link[piece];
}

/* Gives the size of the hot half, with its pointer to the cold one. */
static u64 divide(struct proposal *proposal, const visit_list *visits, bool *is_hot)
{
	memset(is_hot, 0, proposal->pieces.len);
	vec__for_each(visit, visits) {
		vec__for_each(touch, touches_of(*visit))
			is_hot[touch->piece] = true;
	}
	if (visits->len && shape_of(visits->items[0]) == SHAPE_WALK)
		keep_links(proposal, is_hot);
	proposal__divide(proposal, is_hot);
	return proposal__size_after(proposal);
}

/* Each object has a header of a word, and is rounded up to two. The smallest takes four. */
static u64 room_from_malloc(u64 size)
{
	return MAX(ROUND_UP(size + POINTER_SIZE, 2 * POINTER_SIZE), 4UL * POINTER_SIZE);
}

static u64 room_today(const struct proposal *proposal)
{
	return proposal->links_halves && proposal->viewed->type->language != LANGUAGE_GO ?
		       room_from_malloc(proposal->today.size) :
		       proposal->today.size;
}

/* The percent of the profile in visits that touch both halves. */
static double percent_harmed(const struct proposal *proposal, const bool *is_hot, bool *is_written)
{
	double weight = 0;

	for (size_t index = 0; index < proposal->groups->len; index++) {
		const struct affinity_group *group = &proposal->groups->items[index];
		bool hot = false, cold = false;

		vec__for_each(touch, &proposal->cost.groups.items[index].likely)
			*(is_hot[touch->piece] ? &hot : &cold) = true;
		weight += hot && cold ? group->weight : 0;
		vec__for_each(each, &group->accesses)
			*is_written |= each->access->member &&
				       each->access->mem_flags & MEM_WRITE &&
				       is_hot[proposal->pieces.of_member[each->access->member]] &&
				       proposal->cost.groups.items[index].share > MOST_HARMED / 2;
	}
	return proposal__percent_of_profile(proposal, weight);
}

static const char *edit_of(const struct survey *survey, const struct proposal *proposal,
			   bool as_copy)
{
	const char *hot = survey__list_members(survey, &proposal->proposed);

	if (proposal->links_halves)
		return arena__printf(
			survey->arena,
			"Keep %s in the node, and move the rest behind a pointer. Take the nodes from a pool (large arrays that hold nothing else), and the cold halves from another.",
			hot);
	return arena__printf(
		survey->arena,
		as_copy ?
			"Copy %s to an array of its own, with the same index, and let that code read the copy. Leave the struct as it is, for the code that uses the rest." :
			"Keep %s in one array, and the rest in another with the same index.",
		hot);
}

static void add(struct survey *survey, const visit_list *visits, u64 hot_size, bool as_copy)
{
	const struct visit *first = visits->items[0];
	struct proposal *proposal = first->proposal;
	enum shape shape = shape_of(first);
	double saved = 1 - (double)hot_size / (double)room_today(proposal);
	struct remedy *remedy = survey__add(survey, "split", visits,
					    (struct yield){ shapes[shape].yield.low * saved,
							    shapes[shape].yield.high * saved });

	vec__for_each(visit, visits)
		remedy__add_used_fields(remedy, *visit, survey->arena);
	remedy->summary = arena__printf(survey->arena, "Split %s off '%s'",
					survey__list_members(survey, &proposal->proposed),
					remedy->type->name);
	remedy->seen = arena__printf(
		survey->arena, "%s %s %s, and uses %" PRIu64 " bytes of every %" PRIu64 ".",
		visit__function(first), shapes[shape].verb, survey__size_of(survey, first),
		proposal->proposed.size, proposal->today.size);
	remedy->edit = edit_of(survey, proposal, as_copy);
	if (as_copy) {
		remedy->risk = arena__printf(
			survey->arena,
			"The copy takes %.0f%% more memory, and must be kept up to date.",
			100 * (1 - saved));
		proposal->is_edited = true;
		return;
	}
	remedy->risk =
		proposal->links_halves ?
			"Code that uses both halves misses twice, and a pool needs its own list of freed nodes. " LAYOUT_RISK :
			"Code that uses both halves misses twice. " LAYOUT_RISK;
	survey__adopt_layout(survey, remedy, proposal,
			     proposal->links_halves ? &layout_split_node : &layout_split);
}

/* The hottest visit's members are the hot half, and each other's join them while it stays small. */
static void try_type(struct survey *survey, struct proposal *proposal)
{
	bool *is_hot __autofree = xcalloc(proposal->pieces.len, sizeof(bool));
	enum shape shape = SHAPE_NONE;
	visit_list visits = { 0 };
	bool is_written = false;

	vec__for_each(visit, &survey->visits) {
		if (visit->proposal != proposal || !shape_of(visit) ||
		    (visits.len && shape_of(visit) != shape))
			continue;
		shape = shape_of(visit);
		/* Nodes that are linked by index are in an array already. */
		proposal->links_halves = shape == SHAPE_WALK && !visit->site->access->in_array &&
					 (!visits.len || proposal->links_halves);
		vec__push(&visits, visit);
		if (divide(proposal, &visits, is_hot) * shapes[shape].least_factor >
			    room_today(proposal) ||
		    !proposal->proposed.len || !proposal->cold_half.len)
			visits.len--;
	}
	if (visit_list__is_worth_edit(&visits)) {
		u64 hot_size = divide(proposal, &visits, is_hot);
		bool harms = percent_harmed(proposal, is_hot, &is_written) >
			     MOST_HARMED * visit_list__percent(&visits);
		/* What a search finds is then used whole, perhaps by code with no samples. */
		bool as_copy =
			!proposal->links_halves && !is_written && (harms || shape == SHAPE_SEARCH);

		if (as_copy || !harms)
			add(survey, &visits, hot_size, as_copy);
	}
	vec__deinit(&visits);
}

/* What the distances between all nodes that were seen are multiples of. */
static u64 spacing_of(const struct visit *visit)
{
	u64 first = 0, step = 0;

	vec__for_each(site, &visit->group->sites) {
		vec__for_each(entry, &(*site)->entries) {
			for (size_t at = 0; (*entry)->addresses && at < (*entry)->addresses->len;
			     at++) {
				u64 start = (*entry)->addresses->items[at].address -
					    (*site)->access->offset;

				first = first ?: start;
				step = greatest_common_divisor(step,
							       magnitude((s64)(start - first)));
			}
		}
	}
	return step;
}

/*
 * Other objects that have no samples still show as room between the nodes, beyond malloc()'s own.
 * It may be a key that another function reads, unless the walk takes no pointer but its link. And a
 * node of links alone is as a rule a member of something larger.
 */
static bool is_spaced_out(const struct visit *visit)
{
	const struct data_type *type = visit->proposal->viewed->type;
	bool has_data = false;

	vec__for_each(each, &visit->group->accesses) {
		const struct data_member *member = &type->members[each->access->member];

		has_data |= each->access->member && !(member->flags & DATA_MEMBER_POINTER);
		if (member->flags & DATA_MEMBER_POINTER &&
		    !source__mentions(member->type_name, type_name__bare(type->name)))
			return false;
	}
	return has_data &&
	       spacing_of(visit) >= MAX(2 * type->size, room_from_malloc(type->size) + 1);
}

/* Mark the pages of a site's samples or, without `marks`, count its samples on marked pages. */
static u64 visit_pages(struct u64map *pages, const struct access_site *site, bool marks)
{
	u64 count = 0;

	vec__for_each(entry, &site->entries) {
		for (size_t at = 0; (*entry)->addresses && at < (*entry)->addresses->len; at++) {
			u64 page = (*entry)->addresses->items[at].address / SMALLEST_PAGE;

			if (marks)
				u64map__set(pages, page, true);
			count += u64map__get(pages, page);
		}
	}
	return count;
}

/* What lies among the instances of the visit, or NULL. */
static const char *name_neighbours(const struct survey *survey, const struct visit *visit)
{
	struct u64map pages __cleanup(u64map__deinit) = { 0 };

	vec__for_each(site, &visit->group->sites)
		visit_pages(&pages, *site, true);
	vec__for_each(other, &survey->visits) {
		const struct data_type *type = other->proposal->viewed->type;

		if (other->proposal != visit->proposal && type->nr_members > 1 &&
		    profile__own_line(survey->view->profile, other->site->code).number &&
		    visit_pages(&pages, other->site, false) >= FEWEST_NEIGHBOURS)
			return arena__printf(survey->arena, "instances of '%s'", type->name);
	}
	return is_spaced_out(visit) ? "other objects" : NULL;
}

/* Whether a walk looks at another object behind each node. One that it only updates can wait. */
static bool leads_elsewhere(const struct survey *survey, const struct visit *walk)
{
	vec__for_each(other, &survey->visits) {
		if (other->proposal != walk->proposal &&
		    other->site->place->symbol == walk->site->place->symbol &&
		    other->site->access->loop == walk->site->access->loop &&
		    other->site->access->motion.kind == MOTION_CHASE && !visit__writes(other))
			return true;
	}
	return false;
}

/*
 * The nodes of a list have too little to split off, but other objects lie between them. A tree, or
 * a node beside its string, is left alone: the way on may depend on that neighbour, which would
 * then be a second miss.
 */
static void try_pool(struct survey *survey, struct proposal *proposal)
{
	const char *between = NULL;
	visit_list visits = { 0 };
	struct remedy *remedy;

	vec__for_each(visit, &survey->visits) {
		if (visit->proposal == proposal && shape_of(visit) == SHAPE_WALK &&
		    !visit->site->access->in_array && count_links(visit) == 1 &&
		    !leads_elsewhere(survey, visit))
			vec__push(&visits, visit);
	}
	if (visit_list__is_worth_edit(&visits) &&
	    2 * proposal->today.size <= proposal->pieces.line_size)
		between = name_neighbours(survey, visits.items[0]);
	if (between) {
		remedy = survey__add(survey, "split", &visits, pool_yield);
		vec__for_each(visit, &visits)
			remedy__add_used_fields(remedy, *visit, survey->arena);
		remedy->summary = arena__printf(
			survey->arena, "Split '%s' off the heap, into a pool", remedy->type->name);
		remedy->seen = arena__printf(
			survey->arena,
			"%s walks %s. The nodes have %" PRIu64 " bytes, and lie among %s.",
			visit__function(visits.items[0]), survey__size_of(survey, visits.items[0]),
			proposal->today.size, between);
		remedy->edit = "Take the nodes from a pool: large arrays that hold nothing else.";
		remedy->risk =
			"A pool needs its own list of freed nodes. What now shares a line with its node will miss by itself.";
		proposal->is_edited = true;
	}
	vec__deinit(&visits);
}

void survey__find_split(struct survey *survey)
{
	for (size_t index = 0; index < survey->view->types.len; index++) {
		struct proposal *proposal = survey->proposals[index];

		if (proposal && proposal__is_open(proposal) && proposal__can_divide(proposal))
			try_type(survey, proposal);
		if (proposal && proposal__is_open(proposal) && !proposal->has_threads)
			try_pool(survey, proposal);
	}
}
