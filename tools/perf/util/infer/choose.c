// SPDX-License-Identifier: GPL-2.0-only
/*
 * Choosing. Take a 4-byte load at offset 8 from a pointer about which three things are claimed:
 *
 *	claim			made			offset 8 is	weight
 *	to a `char`		by a live variable	no one `char`	dropped
 *	to a `struct head`	on every path here	`refs`, an int	200 + 30 + 14
 *	to a `struct file`	on another path		`mode`, an int	ruled out
 *
 * A claim is dropped if the access does not fit its type, and ruled out if it is doubtful and a
 * more trusted one contradicts it. Of the rest the heaviest wins, and a tie between different
 * fields is a conflict. If the winner is a member of another candidate, that outer one gives the
 * name.
 */
#include "util/infer/choose.h"

#include <string.h>

/*
 * A field of a struct outweighs a byte buffer, which outweighs a scalar, since code casts from the
 * latter to the former. Within each, a step in trust is worth about as much as fitting exactly.
 */
enum weight {
	WEIGHT_FIELD = 200,
	WEIGHT_BUFFER = 100,
	WEIGHT_TRUST = 10,
	WEIGHT_EXACT = 14,
	WEIGHT_SPAN = 8,
	WEIGHT_OTHER_ELEMENT = -25,
};

struct candidate {
	const struct claim *claim;
	struct placement placement;
	enum fit fit;
	int weight;
};

/* If the code holds the pointer as another struct, it did not read this arm of the union. */
static bool excludes_arm(const struct claim *other, const struct claim *arm)
{
	return !other->is_one_arm && other->trust >= TRUST_LATER && other->offset == arm->offset &&
	       !claim__covers(other, arm);
}

/* Nor does a cast on another path to an unrelated struct say anything here. */
static bool excludes_cast(const struct claim *other, const struct claim *cast)
{
	return other->trust >= TRUST_EARLIER && other->offset == cast->offset &&
	       !claim__covers(other, cast) && !claim__covers(cast, other);
}

/* Whether a claim rests on so little that any other claim about the value may overrule it. */
static bool is_doubtful(const struct claim *claim)
{
	if (claim__is_aggregate(claim))
		return claim->is_one_arm || claim->trust == TRUST_ELSEWHERE;
	return claim__is_data(claim) && !claim->in_array &&
	       (u64)claim->offset >= (u64)type__size(claim->type);
}

static bool excludes(const struct claim *other, const struct claim *doubtful)
{
	if (!claim__is_aggregate(other))
		return false;
	/* `&s->count` points to an int, but not into an array of them. */
	if (!claim__is_aggregate(doubtful))
		return true;
	return doubtful->is_one_arm ? excludes_arm(other, doubtful) :
				      excludes_cast(other, doubtful);
}

/* Claims that do not themselves reach the address count here; `all` keeps them between calls. */
static bool is_ruled_out(struct inference *infer, struct term address, u32 at,
			 const struct claim *claim, struct claims *all)
{
	if (claim->type->bare->kind == TYPE_FUNCTION)
		return infer->flow.code.arch->toc_register == REG_NONE;
	if (!is_doubtful(claim))
		return false;
	if (!all->len)
		infer__gather(infer, address, at, all);
	for (u32 i = 0; i < all->len; i++) {
		if (excludes(&all->items[i], claim))
			return true;
	}
	return false;
}

/* What is said on another path is often of another cast, so it must fit well to be believed. */
static enum fit least_fit(const struct claim *claim)
{
	return claim->trust == TRUST_ELSEWHERE && claim__is_aggregate(claim) ? FIT_SPAN : FIT_BYTES;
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
				  WEIGHT_FIELD;
	if (candidate->fit == FIT_EXACT)
		weight += WEIGHT_EXACT;
	else if (candidate->fit == FIT_SPAN && !overruns)
		weight += WEIGHT_SPAN;
	if (claim->in_array && (claim->offset < 0 || claim->offset >= size))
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

static enum failure why_nothing_fits(struct inference *infer, struct term address, u32 at)
{
	const struct value_claims *known = &infer->known[address.value];
	enum failure failure = known->is_untyped ? FAILURE_UNTYPED_POINTER : FAILURE_NO_VARIABLE;
	struct claims claims;

	if (known->is_conflict)
		return FAILURE_CONFLICT;
	infer__gather(infer, address, at, &claims);
	for (u32 i = 0; i < claims.len; i++) {
		if (!claims.items[i].type && !infer__value(infer, claims.items[i].region)->is_stack)
			return FAILURE_UNKNOWN_GLOBAL;
		if (claims.items[i].type && failure != FAILURE_INCOMPLETE_TYPE)
			failure = claims.items[i].type->bare->is_declaration ?
					  FAILURE_INCOMPLETE_TYPE :
					  FAILURE_BAD_OFFSET;
	}
	return failure;
}

/* `rq->lock` says more than "a spinlock". A union around it would say less. */
static const struct candidate *outermost(const struct candidate *best,
					 const struct candidate *candidates, u32 count)
{
	enum trust needed = MIN(best->claim->trust, TRUST_EARLIER);

	for (const struct candidate *other = candidates; other < candidates + count; other++) {
		if (other != best && other->claim->trust >= needed &&
		    claim__is_aggregate(other->claim) && other->claim->origin < ORIGIN_ENCLOSING &&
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

bool infer__choose(struct inference *infer, struct term address, u32 size, u32 at,
		   struct choice *choice)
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
	choice->failure = best ? FAILURE_NONE : why_nothing_fits(infer, address, at);
	if (best && has_rival(best, candidates, count))
		choice->failure = FAILURE_CONFLICT;
	if (!best || choice->failure)
		return false;

	outer = outermost(best, candidates, count);
	choice->claim = *outer->claim;
	choice->claim.trust = MAX(outer->claim->trust, best->claim->trust);
	choice->placement = outer->placement;
	choice->fit = outer->fit;
	choice->inner = *best->claim;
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

void choice__find_fields(const struct choice *choice, struct field_candidates *fields)
{
	unsigned int kept = 0;

	type__find_fields(choice->claim.type, choice->placement, fields);
	if (fields->len < 2 || choice->inner.type == choice->claim.type)
		return;
	for (unsigned int i = 0; i < fields->len; i++) {
		if (passes_through(&fields->items[i], choice->inner.type))
			fields->items[kept++] = fields->items[i];
	}
	if (kept)
		fields->len = kept;
}
