// SPDX-License-Identifier: GPL-2.0-only
/* Guesses from a struct that the pointer is known to be near, when the access lies outside it. */
#include "util/infer/heuristics/heuristic.h"

struct guesses {
	struct claim exact;
	unsigned int nr_exact;
	bool is_any_possible;
};

static bool is_queued(const struct embeddings *queue, size_t count, struct embedding embedding)
{
	for (size_t i = 0; i < count; i++) {
		if (queue->items[i].outer == embedding.outer &&
		    queue->items[i].offset == embedding.offset)
			return true;
	}
	return false;
}

static void count_exact(struct guesses *guesses, const struct claim *guess)
{
	if (guesses->nr_exact &&
	    (claim__covers(guess, &guesses->exact) || claim__covers(&guesses->exact, guess)))
		return;
	if (!guesses->nr_exact++)
		guesses->exact = *guess;
}

/* Outward from the anchor. What holds a type that fits would say the same, so the search stops. */
static bool find_enclosing(const struct guess_site *site, struct guesses *guesses)
{
	struct embeddings queue = { 0 };
	bool is_complete;

	vec__push(&queue, (struct embedding){ site->anchor.type, 0 });
	for (size_t i = 0;
	     i < queue.len && queue.len < MAX_ENCLOSING_TYPES && guesses->nr_exact < 2; i++) {
		struct embedding inner = queue.items[i];
		struct claim guess =
			claim__to(inner.outer, ORIGIN_ENCLOSING,
				  type__qualified_name(site->anchor.type), site->access->insn);
		size_t first = queue.len, kept = first;
		enum agreement agreement;

		guess.offset = wrapping_sum(site->anchor.offset, inner.offset);
		guess.stride = site->anchor.stride;
		agreement = i ? guess_site__check(site, &guess) : CONTRADICTED;
		if (agreement == EXACT)
			count_exact(guesses, &guess);
		else if (agreement != CONTRADICTED)
			guesses->is_any_possible = true;
		else
			debug_reader__embeddings(site->infer->reader, inner.outer, &queue);
		for (size_t j = first; j < queue.len; j++) {
			queue.items[j].offset += inner.offset;
			if (!is_queued(&queue, kept, queue.items[j]))
				queue.items[kept++] = queue.items[j];
		}
		queue.len = kept;
	}

	is_complete = queue.len < MAX_ENCLOSING_TYPES;
	vec__deinit(&queue);
	return is_complete;
}

/* Whether this function indexes or steps through the type anywhere. */
static bool is_used_as_array(const struct inference *infer, struct type *type)
{
	vec__for_each(claim, &infer->derived) {
		if (claim->in_array && claim->type == type)
			return true;
	}
	for (u32 id = 0; id < infer->flow.execution.values.len; id++) {
		const struct statement *first = NULL;

		for_each_statement(statement, infer, id) {
			if (statement->claim.type != type ||
			    statement->claim.origin >= ORIGIN_INLINED_RESULT)
				continue;
			if (first && magnitude(statement->claim.offset - first->claim.offset) ==
					     (u64)type__size(type))
				return true;
			first = statement;
		}
	}
	return false;
}

static bool guess_from_anchor(const struct guess_site *site, struct claim *guess)
{
	struct guesses guesses = { 0 };
	struct claim neighbour = site->anchor;
	s64 size = type__size(neighbour.type);
	bool is_neighbour;

	if (neighbour.type->is_declaration) {
		*guess = neighbour;
		guess->type =
			neighbour.type->name ?
				debug_reader__visible_struct(site->infer->reader,
							     type__qualified_name(neighbour.type)) :
				NULL;
		return guess->type && guess_site__check(site, guess) == EXACT;
	}
	neighbour.origin = ORIGIN_ARRAY;
	neighbour.in_array = true;
	neighbour.stride = 0;
	is_neighbour = size && !neighbour.is_single && !type__is_open_ended(neighbour.type) &&
		       (site->anchor.stride || neighbour.offset < 0 || neighbour.offset >= size) &&
		       guess_site__check(site, &neighbour) == EXACT;
	if (is_neighbour && is_used_as_array(site->infer, neighbour.type)) {
		*guess = neighbour;
		return true;
	}
	if (neighbour.is_single || !find_enclosing(site, &guesses))
		return false;
	if (!guesses.nr_exact && !guesses.is_any_possible) {
		*guess = neighbour;
		return is_neighbour && !site->anchor.stride;
	}
	*guess = guesses.exact;
	return guesses.nr_exact == 1;
}

/* The most trusted struct that the address is known to be near, and of those the largest. */
static bool find_anchor(struct guess_site *site)
{
	const struct claim *best = NULL;
	struct claims claims;

	infer__gather(site->infer, site->access->address, site->access->insn, &claims);
	for (const struct claim *claim = claims.items; claim < claims.items + claims.len; claim++) {
		if (!claim__is_aggregate(claim) || claim->trust < TRUST_LATER)
			continue;
		if (!best ||
		    (COMPARE(MIN(claim->trust, TRUST_EARLIER), MIN(best->trust, TRUST_EARLIER)) ?:
			     COMPARE(type__size(claim->type), type__size(best->type))) > 0)
			best = claim;
	}
	if (best)
		site->anchor = *best;
	return best != NULL;
}

bool infer__choose_foreign_struct(struct inference *infer, const struct access *access,
				  struct choice *choice)
{
	struct guess_site site = { .infer = infer, .access = access };

	if (!find_anchor(&site) || !site.anchor.type->is_declaration)
		return false;
	choice->claim = site.anchor;
	choice->claim.type = type__complete(site.anchor.type);
	choice->inner = choice->claim;
	if (choice->claim.type->is_declaration)
		return false;
	choice->failure = guess_site__check(&site, &choice->claim) >= NARROW ? FAILURE_NONE :
									       FAILURE_BAD_OFFSET;
	choice->fit = claim__place(&choice->claim, access->size, &choice->placement);
	return !choice->failure;
}

bool guess_cast(struct guess_site *site, struct claim *guess)
{
	/* The search is slow, so it is repeated only when there is more to go by. */
	return site->has_news && find_anchor(site) && guess_from_anchor(site, guess);
}
