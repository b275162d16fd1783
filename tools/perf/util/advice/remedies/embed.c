// SPDX-License-Identifier: GPL-2.0-only
/*
 * A pointer is loaded from one of many parents, and followed at once to a miss that could not start
 * any earlier. If little is read there, the parent can hold it.
 */
#include <inttypes.h>
#include <string.h>

#include "util/advice/holders.h"
#include "util/advice/remedies/remedies.h"
#include "util/type-names.h"
#include "util/view/type-layout.h"

/* In bytes: what a parent may grow by, to hold the pointee or a copy of its hot members. */
#define LARGEST_POINTEE 64
#define LARGEST_COPY 16

static const struct yield yield = { 0.3, 1.0 };
static const struct yield key_yield = { 0.2, 0.8 };

struct parent {
	struct proposal *proposal; /* NULL if it has too few samples for one */
	const struct data_type *type;
	u32 member;
};

static struct proposal *proposal_of(const struct survey *survey, const struct data_type *type)
{
	for (size_t index = 0; index < survey->view->types.len; index++) {
		if (survey->view->types.items[index].type == type)
			return survey->proposals[index];
	}
	return NULL;
}

/* One parent whose pointer keeps changing, as the head of a queue does, has nothing to hold. */
static bool is_one_of_many(const struct survey *survey, const struct typed_access *load,
			   const struct proposal *proposal)
{
	vec__for_each(visit, &survey->visits) {
		if (visit->site->access->address == load->address && visit->proposal == proposal &&
		    visit->state == VISIT_WAITS)
			return true;
	}
	return load->motion.kind == MOTION_STEPS || load->motion.kind == MOTION_CHASE ||
	       (proposal && !load->is_invariant &&
		profile__outgrows_l2(survey->view->profile, proposal->footprint.bytes.value));
}

/* Its `type` is NULL if the visit has none that could hold the pointee. */
static struct parent parent_of(const struct survey *survey, const struct visit *visit)
{
	const struct typed_access *access = visit->site->access;
	struct typed_access load;
	struct parent parent;

	/* A `char *` is a string, and another scalar as a rule an array, of unknown length. */
	if (visit->state != VISIT_WAITS || !visit->supply.pointer_load || access->in_array ||
	    access->type->nr_members == 1 || visit__is_stream(visit))
		return (struct parent){ 0 };
	load = type_view__access_at(
		survey->view,
		(struct object_address){ visit->site->code.object, visit->supply.pointer_load });
	if (!load.member || load.type == access->type || !typed_access__is_own(&load) ||
	    data_type__array_around(load.type, load.member))
		return (struct parent){ 0 };
	parent = (struct parent){ proposal_of(survey, load.type), load.type, load.member };
	if (!is_one_of_many(survey, &load, parent.proposal) ||
	    (parent.proposal && (parent.proposal->is_edited || parent.proposal->is_shared)))
		return (struct parent){ 0 };
	/* A walk goes on while the pointee arrives. If it has most of the time, it is the cost. */
	if (load.motion.kind == MOTION_CHASE && parent.proposal &&
	    type_view__share(survey->view, parent.proposal->viewed) > 2 * visit->percent)
		return (struct parent){ 0 };
	/* A smart pointer is the member, and not the raw pointer in it. */
	if (load.owner->type == load.type)
		parent.member = load.owner->member;
	return parent;
}

/* Two pointers of one type, like the ends of an edge, are to objects that others point to too. */
static bool has_twin(struct parent parent)
{
	const struct data_member *members = parent.type->members;

	for_each_inner_member(other, parent.type, members[parent.member].parent) {
		if (other != parent.member &&
		    !strcmp(members[other].type_name, members[parent.member].type_name))
			return true;
	}
	return false;
}

/* Of C++ or Rust: it refers to what something else owns. */
static bool is_reference(struct parent parent)
{
	const char *name = parent.type->members[parent.member].type_name;

	return *name && (*name == '&' || name[strlen(name) - 1] == '&');
}

static bool can_hold(struct parent parent, const struct proposal *pointee)
{
	const struct data_type *type = pointee->viewed->type;

	for (u32 member = 1; member < type->nr_members; member++) {
		if (type->members[member].flags & DATA_MEMBER_ARTIFICIAL)
			return false; /* it may be of a derived class */
	}
	return type->size <= LARGEST_POINTEE && !pointee->pieces.ends_open && !has_twin(parent) &&
	       !is_reference(parent);
}

/* Adds the members that the visits read. False if they are too much, or are written. */
static bool can_copy(const visit_list *visits, struct remedy *copied, struct arena *arena)
{
	u64 size = 0;

	vec__for_each(visit, visits) {
		vec__for_each(each, &(*visit)->group->accesses) {
			const struct data_type *type = each->access->type;
			u32 member = each->access->member;
			size_t before = copied->fields.len;

			if (!each->is_likely || !member)
				continue;
			if (type->members[member].flags & DATA_MEMBER_ARTIFICIAL)
				return false;
			remedy__add_field(copied, type, member, arena);
			if (copied->fields.len > before)
				size += (data_type__array_around(type, member) ?:
						 &type->members[member])
						->size;
		}
		if (visit__writes(*visit))
			return false;
	}
	return size && size <= LARGEST_COPY;
}

static const char *declare(const struct data_type *pointee, const char *name, struct arena *arena)
{
	const char *bare = type_name__bare(pointee->name);

	switch (pointee->language) {
	case LANGUAGE_RUST:
		return arena__printf(arena, "%s: %s,\n", name, bare);
	case LANGUAGE_GO:
		return arena__printf(arena, "%s %s\n", name, bare);
	default:
		return arena__printf(arena, "%s %s;\n", pointee->name, name);
	}
}

static void add(struct survey *survey, struct parent parent, const visit_list *visits)
{
	const struct visit *first = visits->items[0];
	const struct data_type *pointee = first->proposal->viewed->type;
	const char *path = data_type__path(parent.type, parent.member, survey->arena), *keys = NULL;
	bool holds = can_hold(parent, first->proposal);
	struct remedy copied = { 0 }, *remedy;

	if (can_copy(visits, &copied, survey->arena))
		keys = survey__join(survey, &copied.fields);
	vec__deinit(&copied.fields);
	if (!holds && !keys)
		return;
	remedy = survey__add(survey, "embed", visits, yield);
	remedy->type = parent.type;
	remedy__add_field(remedy, parent.type, parent.member, survey->arena);
	remedy->seen = arena__printf(
		survey->arena, "%s loads %s, and then waits for the '%s' behind it. Those take %s.",
		visit__function(first), path, pointee->name, survey__size_of(survey, first));
	if (holds) {
		remedy->summary = arena__printf(survey->arena, "Embed '%s' in '%s'", pointee->name,
						parent.type->name);
		remedy->edit = arena__printf(
			survey->arena, "Hold its %" PRIu64 " bytes by value, in place of %s.%s",
			pointee->size, path,
			keys ? arena__printf(survey->arena,
					     " If parents share one, hold a copy of %s instead.",
					     keys) :
			       "");
		remedy->code =
			declare(pointee, data_member__name(&parent.type->members[parent.member]),
				survey->arena);
		remedy->risk =
			"It must have one parent at a time, and moves with that: other pointers to it go stale. " LAYOUT_RISK;
	} else {
		remedy->summary = arena__printf(survey->arena, "Embed a copy of %s in '%s'", keys,
						parent.type->name);
		remedy->edit = arena__printf(
			survey->arena,
			"Keep a copy of %s beside %s, set it whenever that is set, and let that code read the copy.",
			keys, path);
		remedy->risk = "The copy must be kept up to date. " LAYOUT_RISK;
	}
	first->proposal->is_edited = true;
	if (parent.proposal) {
		parent.proposal->is_edited = true;
		parent.proposal->remedy = parent.proposal->remedy ?: remedy->kind;
	}
}

/*
 * A search or a heap goes by an array of pointers, and reads a key behind each. A bucket that leads
 * to a chain is left alone, as is an array that a loop steps through, which a prefetch serves.
 */
static void try_array(struct survey *survey, const struct visit *visit)
{
	struct object_address code = { visit->site->code.object, visit->supply.pointer_load };
	const struct typed_access *access = visit->site->access;
	visit_list visits = { 0 };
	struct remedy copied = { 0 }, *remedy;
	struct typed_access load;
	const char *keys;

	if (visit->state != VISIT_WAITS || !code.address || visit->supply.nr_links ||
	    !visit->is_own || visit->proposal->is_edited || access->in_array ||
	    access->motion.kind == MOTION_CHASE || visit__is_stream(visit) ||
	    visit->percent < SMALLEST_STAKE)
		return;
	load = type_view__named_access(survey->view, code).access;
	if (load.member || !load.in_array || load.motion.kind == MOTION_STEPS || !load.owner ||
	    load.owner->failure || load.owner->is_library ||
	    profile__is_in_library_table(survey->view->profile, code))
		return;
	vec__for_each(each, &visit->group->accesses) {
		if (each->is_likely && each->access->member &&
		    access->type->members[each->access->member].flags & DATA_MEMBER_POINTER)
			return;
	}
	vec__push(&visits, visit);
	if (can_copy(&visits, &copied, survey->arena)) {
		remedy = survey__add(survey, "embed", &visits, key_yield);
		remedy__add_used_fields(remedy, visit, survey->arena);
		keys = survey__join(survey, &copied.fields);
		remedy->summary = arena__printf(survey->arena,
						"Embed a copy of %s in %s, beside each pointer",
						keys, load.owner->name);
		remedy->seen = arena__printf(
			survey->arena,
			"%s loads a pointer from %s, and then waits for the '%s' behind it. Those take %s.",
			visit__function(visit), load.owner->name, access->type->name,
			survey__size_of(survey, visit));
		remedy->edit = arena__printf(
			survey->arena,
			"Make each element a struct of the pointer and a copy of %s, and let that code read the copy.",
			keys);
		remedy->risk = "The array grows, and the copy must be kept up to date.";
		visit->proposal->is_edited = true;
	}
	vec__deinit(&copied.fields);
	vec__deinit(&visits);
}

void survey__find_embed(struct survey *survey)
{
	struct parent *parents __autofree = xcalloc(survey->visits.len + 1, sizeof(*parents));

	for (size_t index = 0; index < survey->visits.len; index++)
		parents[index] = parent_of(survey, &survey->visits.items[index]);
	for (size_t index = 0; index < survey->visits.len; index++) {
		struct parent parent = parents[index];
		visit_list visits = { 0 };

		for (size_t other = index; parent.type && other < survey->visits.len; other++) {
			if (parents[other].type != parent.type ||
			    parents[other].member != parent.member ||
			    survey->visits.items[other].proposal !=
				    survey->visits.items[index].proposal)
				continue;
			vec__push(&visits, &survey->visits.items[other]);
			parents[other].type = NULL;
		}
		if (visit_list__is_worth_edit(&visits))
			add(survey, parent, &visits);
		vec__deinit(&visits);
	}
	vec__for_each(visit, &survey->visits)
		try_array(survey, visit);
}
