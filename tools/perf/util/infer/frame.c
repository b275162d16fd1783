// SPDX-License-Identifier: GPL-2.0-only
#include "util/infer/frame.h"

static struct stack_object *add_object(struct inference *infer, struct term start, s64 size,
				       const struct claim *claim, struct span span)
{
	struct stack_object object = { .start = start, .claim = *claim, .span = span };

	object.end = term__plus(start, size).offset;
	object.claim.storage = STORAGE_STACK;
	return vec__push(&infer->stack_objects, object);
}

void infer__add_stack_variable(struct inference *infer, struct term start, s64 size,
			       const struct claim *claim, struct span span, bool is_spill)
{
	struct stack_object *object = add_object(infer, start, size, claim, span);

	object->is_variable = true;
	object->is_spill = object->claim.is_spill = is_spill;
}

void infer__sight_stack_object(struct inference *infer, struct term pointer,
			       const struct claim *claim, struct span span)
{
	struct claim whole = *claim;

	if (infer->settled)
		return;
	infer->is_past_limit |= infer->stack_objects.len >= MAX_STACK_OBJECTS;
	if (!claim__is_aggregate(claim) || claim->stride || claim->guess || claim->is_spread ||
	    infer->stack_objects.len >= MAX_STACK_OBJECTS)
		return;
	whole.offset = 0;
	whole.is_single = true;
	add_object(infer, term__plus(pointer, -(u64)claim->offset), type__size(claim->type), &whole,
		   span);
}

static u64 guess_key(struct term address, u32 insn)
{
	return hash__add(hash__add(address.value, insn), address.offset);
}

void infer__guess_stack_object(struct inference *infer, struct term address,
			       const struct claim *guess)
{
	vec__push(&infer->derived, *guess);
	u64map__set(&infer->stack_guesses, guess_key(address, guess->insn), infer->derived.len);
	infer->known[address.value].changed_at = ++infer->clock;
	infer->nr_changes++;
}

static int compare_starts(struct term a, struct term b)
{
	return COMPARE(a.value, b.value) ?: COMPARE(a.offset, b.offset);
}

static int compare_objects(const void *left, const void *right)
{
	const struct stack_object *a = left, *b = right;

	return compare_starts(a->start, b->start)			     ?:
		       COMPARE(a->span.first, b->span.first)		     ?:
		       COMPARE(a->claim.depth, b->claim.depth)		     ?:
		       COMPARE(a->claim.type->origin, b->claim.type->origin) ?:
		       COMPARE(a->is_variable, b->is_variable);
}

/* A variable whose class is only declared has no size, so it is given the room up to the next. */
static void size_declared_variables(struct inference *infer)
{
	struct term next = { 0 }, last = { 0 };

	for (size_t i = infer->stack_objects.len; i--;) {
		struct stack_object *object = &infer->stack_objects.items[i];

		if (!object->is_variable || object->is_spill)
			continue;
		if (!term__equal(object->start, last))
			next = last;
		last = object->start;
		if (object->claim.type->bare->is_declaration)
			object->end = next.value == last.value ? next.offset : 0;
	}
}

void infer__sort_stack_objects(struct inference *infer)
{
	if (infer->nr_sorted_objects == infer->stack_objects.len)
		return;
	vec__sort(&infer->stack_objects, compare_objects);
	infer->nr_sorted_objects = infer->stack_objects.len;
	size_declared_variables(infer);
	infer->clock++;
	vec__for_each(object, &infer->stack_objects) {
		bool follows = object > infer->stack_objects.items &&
			       object[-1].start.value == object->start.value;

		infer->known[object->start.value].changed_at = infer->clock;
		object->furthest_end =
			follows ? MAX(object[-1].furthest_end, object->end) : object->end;
		object->furthest_own_end = follows ? object[-1].furthest_own_end : INT64_MIN;
		if (!object->is_spill)
			object->furthest_own_end = MAX(object->furthest_own_end, object->end);
	}
}

size_t infer__count_stack_objects(const struct inference *infer, struct term probe)
{
	const struct stack_object *objects = infer->stack_objects.items;
	size_t low = 0, high = infer->nr_sorted_objects;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (compare_starts(objects[middle].start, probe) <= 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

bool stack_object__covers(const struct stack_object *outer, const struct stack_object *inner)
{
	struct claim at_inner = outer->claim;

	at_inner.offset = wrapping_sum(
		at_inner.offset, wrapping_difference(inner->start.offset, outer->start.offset));
	return (outer->claim.type == inner->claim.type && at_inner.offset == inner->claim.offset) ||
	       claim__covers(&at_inner, &inner->claim);
}

struct claim stack_object__claim(const struct stack_object *object, const struct claim *region)
{
	struct claim claim = object->claim;

	claim.offset = wrapping_sum(claim.offset,
				    wrapping_difference(region->offset, object->start.offset));
	claim.trust = MAX(claim.trust, TRUST_EARLIER);
	claim__add_stride(&claim, region->stride);
	return claim;
}

/* What the signs say of one byte of the frame at one instruction. */
struct occupancy {
	const struct stack_object *variable; /* the innermost whose scope holds the instruction */
	const struct stack_object *in_use;   /* what the newest live pointer points to */
	const struct stack_object *largest;  /* of all that are ever there */
	const struct stack_object *spill;
};

static s64 size_of(const struct stack_object *object)
{
	return object ? object->end - object->start.offset : -1;
}

static bool is_there(const struct inference *infer, const struct stack_object *object, u32 at)
{
	const struct insn *insn = &infer->flow.code.insns.items[at];

	/* A store is of the variable that is in the slot after it. */
	return span__holds(object->span, at + (object->is_spill && insn->nr_mems &&
					       !(insn->mems[0].flags & MEM_READ)));
}

/*
 * Above 0 if the first of two variables in scope is further in. GCC drops the ranges of some
 * blocks, whose variables then take those of the block outside, so depth only breaks a tie.
 */
static int compare_scopes(const struct stack_object *a, const struct stack_object *b)
{
	return COMPARE(b->span.last - b->span.first, a->span.last - a->span.first) ?:
		       COMPARE(a->claim.depth, b->claim.depth);
}

static struct occupancy find_occupancy(struct inference *infer, struct term probe, u32 at)
{
	struct occupancy found = { 0 };

	for_each_stack_object(object, infer, probe) {
		/* Outside its scope, a scalar's slot is free for spills, of which there is no sign.
		 */
		if (!object->is_spill &&
		    (claim__is_aggregate(&object->claim) || object->claim.in_array) &&
		    size_of(object) > size_of(found.largest))
			found.largest = object;
		if (!is_there(infer, object, at))
			continue;
		if (object->is_spill)
			found.spill = object;
		else if (object->is_variable &&
			 (!found.variable || compare_scopes(object, found.variable) > 0))
			found.variable = object;
		else if (!object->is_variable &&
			 (!found.in_use || stack_object__covers(object, found.in_use) ||
			  (object->span.first > found.in_use->span.first &&
			   !stack_object__covers(found.in_use, object))))
			found.in_use = object;
	}
	return found;
}

const struct stack_object *infer__stack_variable(struct inference *infer, struct term probe, u32 at)
{
	return find_occupancy(infer, probe, at).variable;
}

bool stack_objects__share_scope(const struct stack_object *a, const struct stack_object *b)
{
	return a->is_variable && b->is_variable && !a->is_spill && !b->is_spill &&
	       a->span.first == b->span.first && a->span.last == b->span.last;
}

/*
 * Whether anything but `owner` is ever there. A variable in scope has no rivals among those of
 * other scopes, nor among what is seen while one of those is in scope.
 */
static bool has_rival(struct inference *infer, struct term probe, const struct stack_object *owner,
		      bool is_in_scope)
{
	const struct stack_object *covered = NULL;

	for_each_stack_object(object, infer, probe) {
		if (is_in_scope && stack_objects__share_scope(object, owner) &&
		    !stack_object__covers(owner, object) && !stack_object__covers(object, owner))
			return true;
		if (object->is_spill ||
		    (is_in_scope &&
		     (object->is_variable || !span__holds(owner->span, object->span.first))) ||
		    (covered && covered->claim.type == object->claim.type &&
		     term__equal(covered->start, object->start)))
			continue;
		/* C has hardly any temporaries, so a pointer of another type is a cast. */
		if (is_in_scope && infer->function.language == LANGUAGE_C &&
		    claim__is_aggregate(&owner->claim))
			continue;
		if (!stack_object__covers(owner, object))
			return true;
		covered = object;
	}
	return false;
}

/* The object that is there for a fact, or NULL. `*is_shared` says if several could be. */
static const struct stack_object *find_owner(struct inference *infer, struct term probe, u32 at,
					     bool *is_shared)
{
	struct occupancy found = find_occupancy(infer, probe, at);
	const struct stack_object *owner = found.variable ?: found.largest;

	*is_shared = false;
	/* After `p = s.data`, GCC may say that `p` is at `s.data`. So a spill comes last. */
	if (!owner)
		return found.spill;
	if (owner->claim.type->bare->is_declaration ||
	    !has_rival(infer, probe, owner, found.variable))
		return owner;
	if (found.in_use)
		return found.variable && stack_object__covers(owner, found.in_use) ? owner :
										     found.in_use;
	*is_shared = true;
	return NULL;
}

bool infer__holds_spill(struct inference *infer, struct term probe, u32 at)
{
	size_t count = infer__count_stack_objects(infer, probe);
	struct occupancy found;

	if (!count || infer->stack_objects.items[count - 1].furthest_own_end <= probe.offset)
		return true;
	found = find_occupancy(infer, probe, at);
	return !found.variable && !found.largest;
}

/*
 * An object inside the owner tells which arm of a union is meant. A pointer in use also tells what
 * a buffer is cast to, or what is inside a class that is only declared, such as a stream's string.
 */
static bool tells_more(const struct stack_object *object, const struct stack_object *owner)
{
	bool hides_fields =
		!claim__is_aggregate(&owner->claim) || owner->claim.type->bare->is_declaration;

	if (object->is_spill)
		return owner->is_spill;
	return stack_object__covers(owner, object) || (hides_fields && !object->is_variable);
}

/* Returns how many objects it has looked at. */
static size_t find_claims(struct inference *infer, const struct claim *region, struct term address,
			  u32 at, struct claims *claims)
{
	bool is_shared;
	const struct stack_object *owner = find_owner(infer, address, at, &is_shared);
	struct claim claim;
	size_t count = 0;

	if (!owner)
		return 0;
	for_each_stack_object(object, infer, address) {
		count++;
		if (object != owner && !(is_there(infer, object, at) && tells_more(object, owner)))
			continue;
		claim = stack_object__claim(object, region);
		claims__add(claims, &claim);
	}
	return count;
}

/*
 * In an interpreter's loop, hundreds of variables share each slot, and an access is asked about in
 * every round. So a search through more than this many objects is kept until new ones are seen.
 */
#define LONG_SEARCH 16

void infer__add_stack_objects(struct inference *infer, const struct claim *region, s64 probe,
			      u32 at, struct claims *claims)
{
	struct term address = term__of(region->region, probe);
	u64 key = guess_key(address, at), guess = u64map__get(&infer->stack_guesses, key);
	const struct claims *kept;

	if (guess)
		return claims__add(claims, &infer->derived.items[guess - 1]);
	key = hash__add(hash__add(hash__add(key, region->offset), region->stride),
			infer->nr_sorted_objects);
	kept = u64map__get_pointer(&infer->stack_searches, key);
	if (kept)
		memcpy(claims, kept, claims__size(kept));
	else if (find_claims(infer, region, address, at, claims) > LONG_SEARCH)
		u64map__set_pointer(&infer->stack_searches, key,
				    arena__copy(&infer->flow.arena, claims, claims__size(claims)));
}

enum failure infer__why_no_stack_object(struct inference *infer, const struct claim *region, u32 at)
{
	bool is_shared;
	const struct stack_object *owner =
		find_owner(infer, term__of(region->region, region->offset), at, &is_shared);

	if (owner && owner->claim.type->bare->is_declaration)
		return FAILURE_INCOMPLETE_TYPE;
	return is_shared ? FAILURE_SHARED_SLOT : FAILURE_NO_VARIABLE;
}
