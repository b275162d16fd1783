// SPDX-License-Identifier: GPL-2.0-only
/* Tests a guess against all the accesses through the same pointer, and against other guesses. */
#include "util/infer/heuristics/heuristic.h"
#include "util/infer/narrow.h"

#define EXACT_PER_ODD_ACCESS 8

static enum agreement check_access(struct inference *infer, struct claim claim,
				   const struct access *access)
{
	enum agreement best = CONTRADICTED;
	struct field_candidates fields;
	struct placement placement;

	if (claim__place(&claim, access->size, &placement) == FIT_NONE)
		return CONTRADICTED;
	type__find_fields(claim.type, placement, &fields);
	for (unsigned int i = 0; i < fields.len; i++) {
		const struct field *field = &fields.items[i];
		bool is_inside = field->within + access->size <= type__size(field->type);
		int verdict = infer__judge_field(infer, access, field, claim.type);

		if ((field->fit == FIT_EXACT && verdict >= 0) ||
		    (field->fit == FIT_SPAN && access->size > POINTER_SIZE) ||
		    (field->fit == FIT_BYTES && access->size == 1))
			return EXACT;
		if (field->fit == FIT_PARTIAL && is_inside &&
		    field->type->bare->kind == TYPE_INTEGER &&
		    infer__may_be_narrowed(infer, access, field))
			best = NARROW;
		else if (field->fit != FIT_PARTIAL || is_inside)
			best = MAX(best, POSSIBLE);
	}
	return best;
}

/* Accesses on other paths may be through another cast of the same pointer. */
static bool is_on_path(const struct guess_site *site, const struct access *access)
{
	return infer__trust_of_place(site->infer, access->insn, site->access->insn) !=
	       TRUST_ELSEWHERE;
}

static s64 distance_to(const struct guess_site *site, const struct access *access)
{
	return wrapping_difference(access->address.offset, site->access->address.offset);
}

/* The anchor's own fields fit every guess about what is around it equally well or badly. */
static bool is_in_anchor(const struct guess_site *site, const struct access *access)
{
	return site->anchor && (u64)wrapping_sum(site->anchor->offset, distance_to(site, access)) <
				       (u64)type__size(site->anchor->type);
}

enum agreement guess_site__check(const struct guess_site *site, const struct claim *guess)
{
	enum agreement worst = check_access(site->infer, *guess, site->access);
	unsigned int tried = 0, counts[EXACT + 1] = { 0 };

	for_each_access(access, &site->infer->flow, site->access->address.value) {
		struct claim claim = *guess;
		enum agreement agreement;

		if (worst == CONTRADICTED || ++tried > MAX_ACCESSES_CHECKED)
			break;
		if (access == site->access || !is_on_path(site, access) ||
		    is_in_anchor(site, access))
			continue;
		claim.offset = wrapping_sum(guess->offset, distance_to(site, access));
		agreement = check_access(site->infer, claim, access);
		counts[agreement]++;
		if (agreement != POSSIBLE)
			worst = MIN(worst, agreement);
	}
	/* Among many that fit, one odd access is a cast of a member, or two stores that were
	 * merged. */
	return counts[POSSIBLE] * EXACT_PER_ODD_ACCESS > counts[EXACT] ? MIN(worst, POSSIBLE) :
									 worst;
}

bool guess_site__has_several_fields(const struct guess_site *site)
{
	unsigned int tried = 0;

	for_each_access(access, &site->infer->flow, site->access->address.value) {
		if (distance_to(site, access) && is_on_path(site, access) &&
		    !is_in_anchor(site, access))
			return true;
		if (++tried == MAX_ACCESSES_CHECKED)
			break;
	}
	return false;
}

bool guess_site__is_confirmed(const struct guess_site *site, const struct claim *guess)
{
	struct claim claim = *guess;
	unsigned int tried = 0;

	for_each_access(access, &site->infer->flow, site->access->address.value) {
		claim.offset = wrapping_sum(guess->offset, distance_to(site, access));
		if (is_on_path(site, access) && !is_in_anchor(site, access) &&
		    infer__data_confirms(site->infer, access, &claim))
			return true;
		if (++tried == MAX_ACCESSES_CHECKED)
			break;
	}
	return false;
}

bool guess_site__is_in_bytes(const struct guess_site *site)
{
	for (u32 i = 0; i < site->claims.len; i++) {
		const struct claim *claim = &site->claims.items[i];

		if (claim->type && claim->trust >= TRUST_EARLIER && type__size(claim->type) == 1 &&
		    !claim__covers(site->anchor, claim) && claim->offset != site->anchor->offset)
			return true;
	}
	return false;
}

void shortlist__add(struct shortlist *shortlist, const struct claim *guess, int rank)
{
	shortlist->nr_offered++;
	if (rank < shortlist->rank)
		return;
	if (rank > shortlist->rank)
		shortlist->claims.len = 0;
	shortlist->rank = rank;
	claims__add(&shortlist->claims, guess);
}

bool shortlist__take(const struct shortlist *shortlist, struct claim *guess)
{
	const struct claims *claims = &shortlist->claims;

	if (!claims->len || claims->len == MAX_CLAIMS || shortlist->is_incomplete)
		return false;
	*guess = claims->items[0];
	for (u32 i = 1; i < claims->len; i++) {
		if (claim__covers(guess, &claims->items[i]))
			*guess = claims->items[i];
	}
	for (u32 i = 0; i < claims->len; i++) {
		if (!claim__covers(&claims->items[i], guess))
			return false;
	}
	return true;
}

bool type__has_pointer_to(struct type *owner, struct type *pointee)
{
	for_each_member(member, owner) {
		if (type__pointee(member->type) == pointee)
			return true;
	}
	return false;
}

size_t infer__count_holders(const struct inference *infer, struct type *type)
{
	struct embeddings holders = { 0 };
	size_t count;

	debug_reader__embeddings(infer->reader, type, &holders);
	count = holders.len;
	vec__deinit(&holders);
	return count;
}
