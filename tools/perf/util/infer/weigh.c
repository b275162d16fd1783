// SPDX-License-Identifier: GPL-2.0-only
/*
 * Weighing. Take a 4-byte load at offset 8 from a pointer about which four things are claimed:
 *
 *	claim			made			offset 8 is	weight
 *	to a `char`		by a live variable	no one `char`	does not fit
 *	to a `struct head`	on every path here	`refs`, an int	300 + 30 + 14
 *	to a `struct file`	by a guess		`head.refs`	200 + 20 + 14
 *	to a `struct pipe`	on another path		`mode`, an int	doubtful
 *
 * A claim is dropped if the access does not fit its type, or if it is doubtful. Of the rest the
 * heaviest wins, and a tie between different fields is a conflict. If the winner is a member of
 * another candidate that is as certain, that outer one gives the name.
 */
#include "util/infer/weigh.h"

#include <string.h>

struct candidate {
	const struct claim *claim;
	struct placement placement;
	enum fit fit;
	int weight;
};

/* A pointer that only later joins one to a `T` says nothing of what lies past the end of the `T`.
 */
static bool overreaches(const struct claim *claim)
{
	return claim->is_spread && claim__is_aggregate(claim) && !claim->in_array &&
	       !claim->stride && claim->offset >= type__size(claim->type);
}

/* `all` keeps, from one call to the next, the claims whether or not they reach the address. */
static bool is_ruled_out(struct inference *infer, struct term address, u32 at,
			 const struct claim *claim, struct claims *all)
{
	if (claim->type->bare->kind == TYPE_FUNCTION)
		return !object__traits(infer->object)->has_descriptors;
	if (claim__is_doubtful(claim) || overreaches(claim))
		return true;
	if (claim__is_aggregate(claim) || !claim__is_data(claim) || claim->in_array ||
	    (u64)claim->offset < (u64)type__size(claim->type))
		return false;
	/* `&s->count` points to an int, but not into an array of them. */
	if (!all->len)
		infer__gather(infer, address, at, all);
	for (u32 i = 0; i < all->len; i++) {
		if (claim__is_aggregate(&all->items[i]))
			return true;
	}
	return false;
}

/* A guessed array reaches every offset, so only those that start at a field are taken to be in it.
 */
static enum fit least_fit(const struct claim *claim)
{
	return claim->origin == ORIGIN_GUESS && claim->in_array && claim__is_aggregate(claim) ?
		       FIT_SPAN :
		       FIT_BYTES;
}

static int weigh(const struct candidate *candidate)
{
	const struct claim *claim = candidate->claim;
	s64 size = type__size(claim->type);
	int weight = claim->trust * WEIGHT_TRUST + MIN(claim->support, 1);
	bool overruns = candidate->placement.offset + candidate->placement.size > size &&
			!type__is_open_ended(claim->type);

	if (claim__is_aggregate(claim))
		weight += candidate->fit == FIT_BYTES && candidate->placement.size > 1 ?
				  WEIGHT_BUFFER :
			  claim->guess ? WEIGHT_GUESSED_FIELD :
					 WEIGHT_FIELD;
	if (candidate->fit == FIT_EXACT)
		weight += WEIGHT_EXACT;
	else if (candidate->fit == FIT_SPAN && !overruns)
		weight += WEIGHT_SPAN;
	if (claim__is_in_other_element(claim))
		weight += WEIGHT_OTHER_ELEMENT;
	return weight;
}

static bool holds(const struct candidate *outer, const struct candidate *inner)
{
	return type__contains(outer->claim->type, outer->placement.offset - inner->placement.offset,
			      inner->claim->type);
}

static const char *leaf_name(const struct candidate *candidate)
{
	struct field_candidates fields;
	const struct member *leaf;

	type__find_fields(candidate->claim->type, candidate->placement, &fields);
	leaf = fields.len ? field__leaf(&fields.items[0]) : NULL;
	return leaf && leaf->name ? leaf->name : "";
}

/* Structs that start with the same members are one thing as far as those members go. */
static bool agree(const struct candidate *a, const struct candidate *b)
{
	if (!claim__is_aggregate(a->claim) || holds(a, b) || holds(b, a))
		return true;
	return a->placement.offset == b->placement.offset &&
	       strcmp(leaf_name(a), leaf_name(b)) == 0;
}

/* Of two variables that hold one value, the one declared further in is the cast that is in use. */
static int compare_recency(const struct claim *a, const struct claim *b)
{
	if (a->trust != TRUST_LIVE || b->trust != TRUST_LIVE)
		return 0;
	return COMPARE(a->insn, b->insn) ?: COMPARE(a->depth, b->depth);
}

static int compare_candidates(const struct candidate *a, const struct candidate *b)
{
	return COMPARE(a->weight, b->weight) ?: compare_recency(a->claim, b->claim);
}

static bool has_rival(const struct candidate *best, const struct candidate *candidates, u32 count)
{
	for (const struct candidate *other = candidates; other < candidates + count; other++) {
		if (other != best && compare_candidates(other, best) == 0 && !agree(other, best))
			return true;
	}
	return false;
}

static enum failure why_claim_fails(struct inference *infer, const struct claim *claim, u32 at)
{
	if (!claim->type)
		return infer__value(infer, claim->region)->is_stack ?
			       infer__why_no_stack_object(infer, claim, at) :
			       FAILURE_UNKNOWN_GLOBAL;
	if (claim->type->bare->is_declaration)
		return FAILURE_INCOMPLETE_TYPE;
	if (claim__is_doubtful(claim))
		return claim->is_one_arm ? FAILURE_UNION_ARM : FAILURE_CONFLICT;
	return FAILURE_BAD_OFFSET;
}

static enum failure why_nothing_fits(struct inference *infer, struct term address, u32 at)
{
	const struct value_claims *known = &infer->known[address.value];
	const struct claim *best = NULL;
	struct claims claims;

	if (known->failure == FAILURE_CONFLICT || known->failure == FAILURE_LIMIT)
		return known->failure;
	infer__gather(infer, address, at, &claims);
	for (const struct claim *claim = claims.items; claim < claims.items + claims.len; claim++) {
		if (claim->origin != ORIGIN_GUESS && (!best || claim->trust > best->trust))
			best = claim;
	}
	return best ? why_claim_fails(infer, best, at) : known->failure ?: FAILURE_NO_VARIABLE;
}

/* `rq->lock` says more than "a spinlock". A union around it would say less. */
static const struct candidate *outermost(const struct candidate *best,
					 const struct candidate *candidates, u32 count)
{
	enum trust needed = MIN(best->claim->trust, TRUST_EARLIER);

	for (const struct candidate *other = candidates; other < candidates + count; other++) {
		if (other != best && other->claim->trust >= needed &&
		    claim__is_aggregate(other->claim) &&
		    (!other->claim->guess || best->claim->guess) &&
		    (other->placement.offset < type__size(other->claim->type) ||
		     !claim__is_aggregate(best->claim)) &&
		    (other->claim->type->kind == TYPE_STRUCT || !claim__is_aggregate(best->claim) ||
		     other->claim->type->language == LANGUAGE_RUST) &&
		    !type__same(other->claim->type, best->claim->type) && holds(other, best))
			best = other;
	}
	return best;
}

/* A struct with no name tells a user less than a named one inside it. */
static void step_into_named_member(struct choice *choice)
{
	struct field_candidates fields;
	s64 start = 0;

	if (!claim__is_aggregate(&choice->claim) || type__qualified_name(choice->claim.type))
		return;
	choice__find_fields(choice, &fields);
	/* A union with an array of bytes only makes room for the struct in it. */
	while (fields.len > 1 && fields.items[fields.len - 1].fit == FIT_BYTES)
		fields.len--;
	for (unsigned int i = 0; fields.len == 1 && i < fields.items[0].depth; i++) {
		const struct member *member = fields.items[0].path[i];

		start += member->offset;
		if (!type__is_aggregate(member->type))
			return;
		if (type__qualified_name(member->type->bare)) {
			choice->claim.type = member->type->bare;
			choice->claim.offset -= start;
			choice->placement.offset -= start;
			return;
		}
	}
}

static bool are_strangers(const struct candidate *a, const struct candidate *b)
{
	return a != b && claim__is_aggregate(a->claim) && claim__is_aggregate(b->claim) &&
	       !a->claim->guess && !b->claim->guess && !agree(a, b);
}

/* Whether another candidate starts in an array of scalars of this one, as a payload does. */
static bool makes_room(const struct candidate *outer, const struct candidate *candidates, u32 count)
{
	struct field_candidates fields;

	for (const struct candidate *inner = candidates; inner < candidates + count; inner++) {
		s64 start = outer->placement.offset - inner->placement.offset;

		if (start <= 0 || inner->claim->in_array || !are_strangers(outer, inner) ||
		    inner->placement.offset >= type__size(inner->claim->type))
			continue;
		type__find_fields(outer->claim->type, (struct placement){ start, 0, 1 }, &fields);
		for (const struct field *field = fields.items; field < fields.items + fields.len;
		     field++) {
			if (field->depth && field__leaf(field)->type->bare->kind == TYPE_ARRAY)
				return true;
		}
	}
	return false;
}

static bool is_cast(const struct candidate *best, const struct candidate *candidates, u32 count)
{
	for (u32 i = 0; i < count; i++) {
		if (are_strangers(&candidates[i], best))
			return true;
	}
	return false;
}

/* The accesses of a word or less through the same pointer, on the same path. */
struct siblings {
	const struct access *items[MAX_ACCESSES_CHECKED];
	u32 len;
};

static void find_siblings(const struct inference *infer, const struct access *access,
			  struct siblings *siblings)
{
	unsigned int tried = 0;

	siblings->len = 0;
	for_each_access(other, &infer->flow, access->address.value) {
		if (other->size <= POINTER_SIZE &&
		    infer__trust_of_place(infer, other->insn, access->insn) != TRUST_ELSEWHERE)
			siblings->items[siblings->len++] = other;
		if (++tried == MAX_ACCESSES_CHECKED)
			break;
	}
}

/* Whether a claim about `access` puts one of them on no field. */
static bool has_misfit(const struct siblings *siblings, const struct access *access,
		       const struct claim *claim)
{
	struct claim moved = *claim;
	struct placement placement;

	for (u32 i = 0; i < siblings->len; i++) {
		const struct access *other = siblings->items[i];

		moved.offset =
			wrapping_sum(claim->offset, wrapping_difference(other->address.offset,
									access->address.offset));
		if (moved.offset >= 0 && claim__place(&moved, other->size, &placement) != FIT_EXACT)
			return true;
	}
	return false;
}

/* Where the pointer is cast between structs that have nothing in common, its uses decide. */
static const struct candidate *settle_cast(struct inference *infer, const struct access *access,
					   arbiter_t *arbiter, const struct candidate *best,
					   struct candidate *candidates, u32 count)
{
	struct siblings siblings;

	find_siblings(infer, access, &siblings);
	for (struct candidate *each = candidates; each < candidates + count; each++) {
		if (claim__is_aggregate(each->claim) && !each->claim->guess)
			each->weight += arbiter(infer, access, each->claim) * WEIGHT_CONFIRMED +
					has_misfit(&siblings, access, each->claim) * WEIGHT_MISFIT +
					makes_room(each, candidates, count) * WEIGHT_ROOM;
	}
	for (u32 i = 0; i < count; i++) {
		if (compare_candidates(&candidates[i], best) > 0)
			best = &candidates[i];
	}
	return best;
}

bool infer__weigh(struct inference *infer, struct term address, u32 size, u32 at,
		  arbiter_t *arbiter, struct choice *choice)
{
	struct candidate candidates[MAX_CLAIMS];
	const struct candidate *best = NULL, *outer;
	struct claims claims, all;
	u32 count = 0;

	all.len = 0;
	infer__gather_reaching(infer, address, at, &claims);
	for (u32 i = 0; i < claims.len; i++) {
		struct candidate *candidate = &candidates[count];

		candidate->claim = &claims.items[i];
		candidate->fit = claim__place(candidate->claim, size, &candidate->placement);
		if (candidate->fit < least_fit(candidate->claim) ||
		    is_ruled_out(infer, address, at, candidate->claim, &all))
			continue;
		candidate->weight = weigh(candidate);
		if (!best || compare_candidates(candidate, best) > 0)
			best = candidate;
		count++;
	}
	choice->is_cast = arbiter && is_cast(best, candidates, count);
	if (choice->is_cast && flow__access_at(&infer->flow, at, address))
		best = settle_cast(infer, flow__access_at(&infer->flow, at, address), arbiter, best,
				   candidates, count);
	choice->failure = best ? FAILURE_NONE : why_nothing_fits(infer, address, at);
	if (best && has_rival(best, candidates, count))
		choice->failure = FAILURE_CONFLICT;
	if (!best || choice->failure)
		return false;

	outer = outermost(best, candidates, count);
	choice->claim = *outer->claim;
	choice->claim.guess = outer->claim->guess ?: best->claim->guess;
	choice->claim.trust = MAX(outer->claim->trust, best->claim->trust);
	choice->placement = outer->placement;
	choice->fit = outer->fit;
	choice->inner = best->claim->type;
	step_into_named_member(choice);
	return true;
}

static bool passes_through(const struct field *field, struct type *type)
{
	for (unsigned int i = 0; i < field->depth; i++) {
		if (type__same(type__element(field->path[i]->type), type))
			return true;
	}
	return false;
}

static void add_second_field(const struct choice *choice, struct field_candidates *fields)
{
	struct placement placement = choice->placement;
	struct field_candidates second;

	placement.offset += choice->claim.stride;
	type__find_fields(choice->claim.type, placement, &second);
	for (unsigned int i = 0; i < second.len && fields->len < FIELD_MAX_CANDIDATES; i++)
		fields->items[fields->len++] = second.items[i];
}

void choice__find_fields(const struct choice *choice, struct field_candidates *fields)
{
	unsigned int kept = 0;

	type__find_fields(choice->claim.type, choice->placement, fields);
	if (choice->claim.is_either && !choice->placement.stride)
		add_second_field(choice, fields);
	if (fields->len < 2 || choice->inner == choice->claim.type)
		return;
	for (unsigned int i = 0; i < fields->len; i++) {
		if (passes_through(&fields->items[i], choice->inner))
			fields->items[kept++] = fields->items[i];
	}
	if (kept)
		fields->len = kept;
}
