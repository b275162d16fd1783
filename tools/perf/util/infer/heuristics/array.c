// SPDX-License-Identifier: GPL-2.0-only
/*
 * Guesses that an access outside a struct is to another element of an array. `p[3].weight` and a
 * payload that follows a header compile to the same load, so something else must show that the
 * struct comes in arrays: a declared array, or code nearby that indexes it, or steps a pointer from
 * one element to another.
 */
#include "util/infer/heuristics/heuristic.h"

/* More structs than this hold only a building block, such as a lock or a list's link. */
#define MANY_HOLDERS 16

/* What lies near such a block is the rest of its holder, even if that has two of them. */
static bool is_widely_held(const struct inference *infer, struct type *type)
{
	return infer__count_holders(infer, type) > MANY_HOLDERS;
}

/*
 * Whether two facts about one value put a `type`, or a member of one, in different elements. A
 * building block is in line with an element by chance, unless the unit declares such an array.
 */
static bool are_neighbours(const struct inference *infer, const struct claim *element,
			   const struct claim *other)
{
	s64 position = wrapping_difference(element->offset, other->offset);
	struct claim array = *element;

	array.in_array = true;
	if (!claim__is_aggregate(other) || other->guess || other->is_spread || element->is_spread ||
	    (u64)position < (u64)type__size(element->type) || !claim__covers(&array, other))
		return false;
	return other->type == element->type || !is_widely_held(infer, other->type) ||
	       debug_reader__has_array(infer->reader, element->type);
}

static bool shows_array(const struct inference *infer, u32 id, const struct claim *claim,
			struct type *type)
{
	if (claim->type != type || claim->guess)
		return false;
	if (claim->in_array)
		return true;
	for_each_statement(statement, infer, id) {
		if (are_neighbours(infer, claim, &statement->claim))
			return true;
	}
	return false;
}

static bool function_shows_array(struct inference *infer, struct type *type)
{
	for (u32 id = 0; id < infer->flow.execution.values.len; id++) {
		const struct value_claims *known = &infer->known[id];

		for (u32 i = 0; i < known->nr_derived; i++) {
			if (shows_array(infer, id, &infer->derived.items[known->first_derived + i],
					type))
				return true;
		}
		for_each_statement(statement, infer, id) {
			if (shows_array(infer, id, &statement->claim, type))
				return true;
		}
	}
	return false;
}

static struct testimony find_array(struct inference *infer, const void *subject)
{
	struct type *type = (struct type *)subject;

	return (struct testimony){ .type = function_shows_array(infer, type) ? type : NULL };
}

static bool neighbour_shows_array(struct inference *infer, struct type *type)
{
	struct neighbour_question question = { type, .ask = find_array, .subject = type,
					       .enough = 1 };
	struct testimony seen = { 0 };

	infer__ask_neighbours(infer, &question, &seen);
	return seen.type;
}

/* Search this function, or else its unit's declarations and its neighbours, once for each type. */
static bool code_shows_array(struct inference *infer, struct type *type, bool in_neighbours)
{
	u64 key = (uintptr_t)type + in_neighbours, known = u64map__get(&infer->searches, key);

	if (!known) {
		known = 1 + (in_neighbours ? debug_reader__has_array(infer->reader, type) ||
						     neighbour_shows_array(infer, type) :
					     function_shows_array(infer, type));
		u64map__set(&infer->searches, key, known);
	}
	return known - 1;
}

/* Where the pointer is loaded from, among a struct's pointers to the same type. */
enum rank {
	RANK_UNKNOWN,
	RANK_ONLY, /* so mostly to the array's start */
	RANK_FIRST,
	RANK_LATER, /* as `end` is, after `begin` */
};

static enum rank rank_of_pointer(const struct guess_site *site)
{
	const struct value *pointer = infer__value(site->infer, site->access->address.value);
	struct type *holder, *type = site->anchor->type;
	const struct member *loaded = infer__loaded_member(site->infer, pointer, &holder);

	if (!loaded || holder == type || holder->kind != TYPE_STRUCT)
		return RANK_UNKNOWN;
	for_each_member(member, holder) {
		if (member != loaded && type__pointee(member->type) == type)
			return member < loaded ? RANK_LATER : RANK_FIRST;
	}
	return type__pointee(loaded->type) == type ? RANK_ONLY : RANK_UNKNOWN;
}

/*
 * A pointer that the code is given, and has not computed, is to the start of something. If the
 * anchor is no whole number of elements from there, as in `init(&thing->part)`, it is a member of
 * that thing, and so is what lies before it.
 */
static bool is_before_member(const struct guess_site *site)
{
	const struct claim *anchor = site->anchor;
	struct term address = site->access->address;
	enum value_kind kind = infer__value(site->infer, address.value)->kind;

	return (kind == VALUE_ENTRY || kind == VALUE_LOAD || kind == VALUE_RESULT) &&
	       anchor->origin == ORIGIN_ARGUMENT && anchor->offset < 0 &&
	       wrapping_difference(anchor->offset, address.offset) % type__size(anchor->type);
}

/* Whether the accesses fit other elements of an array of the anchor; if so, that is `guess`. */
static bool fits_array(const struct guess_site *site, struct claim *guess)
{
	const struct claim *anchor = site->anchor;

	if (!anchor || anchor->is_single || !type__size(anchor->type) ||
	    type__is_open_ended(anchor->type) ||
	    (!anchor->stride && (u64)anchor->offset < (u64)type__size(anchor->type)))
		return false;
	/*
	 * An index in bytes may land anywhere, such as in the control bytes of a hash table. And a
	 * struct that is carved out of bytes, as a page's slots are, has other things around it.
	 */
	if (anchor->stride == 1 || guess_site__is_in_bytes(site) || is_before_member(site))
		return false;
	*guess = *anchor;
	guess->name = NULL;
	guess->in_array = true;
	guess->stride = 0;
	if (anchor->trust == TRUST_LATER)
		guess->insn = site->access->insn;
	return guess_site__check(site, guess) == EXACT;
}

/* An index shows an array, whatever holds the struct elsewhere. */
static bool is_building_block(const struct guess_site *site)
{
	return !site->anchor->stride && is_widely_held(site->infer, site->anchor->type);
}

/*
 * `atoi(words[1].text)`: the data has the type that the next element's member has. That shows
 * nothing of a link, whose holder has others like it, nor if a longer struct has such a member
 * there.
 */
static bool data_shows_array(const struct guess_site *site, const struct claim *guess)
{
	if (site->anchor->offset < 0 || !guess_site__is_confirmed(site, guess))
		return false;
	return is_building_block(site) ? !type__has_pointer_to(guess->type, guess->type) :
					 !guess_site__may_derive(site, site->anchor);
}

/* C derives one struct from another by putting that first, and casts to it with no trace. */
static bool may_be_downcast(const struct guess_site *site)
{
	return site->anchor->offset > 0 && site->anchor->type->language == LANGUAGE_C &&
	       guess_site__may_derive(site, site->anchor);
}

bool guess_array_element(const struct guess_site *site, struct claim *guess)
{
	enum rank rank;

	if (!fits_array(site, guess))
		return false;
	rank = site->anchor->offset < 0 ? rank_of_pointer(site) : RANK_UNKNOWN;
	/* One word before an array's start is in a header. A stack is read at several places. */
	if (rank == RANK_ONLY && !guess_site__has_several_fields(site) &&
	    !guess_site__is_confirmed(site, guess))
		return false;
	if (data_shows_array(site, guess))
		return true;
	if (is_building_block(site) || may_be_downcast(site))
		return false;
	/* What other functions do counts only if no struct around this one offers an explanation.
	 */
	return code_shows_array(site->infer, guess->type, false) ||
	       (!site->anchor->stride && !guess_site__may_enclose(site, site->anchor) &&
		(rank == RANK_LATER || code_shows_array(site->infer, guess->type, true)));
}

bool guess_site__may_be_element(const struct guess_site *site)
{
	struct claim guess;

	return fits_array(site, &guess) && !is_building_block(site) &&
	       ((site->anchor->offset > 0 && !guess_site__has_several_fields(site)) ||
		code_shows_array(site->infer, guess.type, true));
}
