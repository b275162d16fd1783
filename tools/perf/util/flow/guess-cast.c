// SPDX-License-Identifier: GPL-2.0-only
/* Guesses from a struct that the pointer is known to be near, when the access lies outside it. */
#include "util/flow/guess.h"

#define MAX_ENCLOSING_TYPES 512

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
static bool find_enclosing(const struct puzzle *puzzle, struct guesses *guesses)
{
	struct embeddings queue = { 0 };
	bool is_complete;

	vec__push(&queue, (struct embedding){ puzzle->anchor.type, 0 });
	for (size_t i = 0;
	     i < queue.len && queue.len < MAX_ENCLOSING_TYPES && guesses->nr_exact < 2; i++) {
		struct embedding inner = queue.items[i];
		struct claim guess =
			claim__to(inner.outer, ORIGIN_ENCLOSING,
				  type__qualified_name(puzzle->anchor.type), puzzle->access->insn);
		size_t first = queue.len, kept = first;
		enum agreement agreement;

		guess.offset = wrapping_sum(puzzle->anchor.offset, inner.offset);
		guess.stride = puzzle->anchor.stride;
		agreement = i ? puzzle__check(puzzle, &guess) : CONTRADICTED;
		if (agreement == EXACT)
			count_exact(guesses, &guess);
		else if (agreement != CONTRADICTED)
			guesses->is_any_possible = true;
		else
			debug_reader__embeddings(puzzle->flow->reader, inner.outer, &queue);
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
static bool is_used_as_array(const struct flow *flow, struct type *type)
{
	vec__for_each(claim, &flow->derived) {
		if (claim->in_array && claim->type == type)
			return true;
	}
	for (u32 id = 0; id < flow->execution.values.len; id++) {
		const struct fact *first = NULL;

		for_each_fact(fact, flow, id) {
			if (fact->claim.type != type || fact->claim.origin >= ORIGIN_INLINED_RESULT)
				continue;
			if (first && magnitude(fact->claim.offset - first->claim.offset) ==
					     (u64)type__size(type))
				return true;
			first = fact;
		}
	}
	return false;
}

static bool solve(const struct puzzle *puzzle, struct claim *guess)
{
	struct guesses guesses = { 0 };
	struct claim neighbour = puzzle->anchor;
	s64 size = type__size(neighbour.type);
	bool is_neighbour;

	if (neighbour.type->is_declaration) {
		*guess = neighbour;
		guess->type =
			neighbour.type->name ?
				debug_reader__visible_struct(puzzle->flow->reader,
							     type__qualified_name(neighbour.type)) :
				NULL;
		return guess->type && puzzle__check(puzzle, guess) == EXACT;
	}
	neighbour.origin = ORIGIN_ARRAY;
	neighbour.in_array = true;
	neighbour.stride = 0;
	is_neighbour =
		size && !neighbour.is_single && !type__is_open_ended(neighbour.type) &&
		(puzzle->anchor.stride || neighbour.offset < 0 || neighbour.offset >= size) &&
		puzzle__check(puzzle, &neighbour) == EXACT;
	if (is_neighbour && is_used_as_array(puzzle->flow, neighbour.type)) {
		*guess = neighbour;
		return true;
	}
	if (neighbour.is_single || !find_enclosing(puzzle, &guesses))
		return false;
	if (!guesses.nr_exact && !guesses.is_any_possible) {
		*guess = neighbour;
		return is_neighbour && !puzzle->anchor.stride;
	}
	*guess = guesses.exact;
	return guesses.nr_exact == 1;
}

/* The most trusted struct that the address is known to be near, and of those the largest. */
static bool find_anchor(struct puzzle *puzzle)
{
	const struct claim *best = NULL;
	struct claims claims;

	flow__gather(puzzle->flow, puzzle->access->address, puzzle->access->insn, &claims);
	for (const struct claim *claim = claims.items; claim < claims.items + claims.len; claim++) {
		if (!claim__is_aggregate(claim) || claim->trust < TRUST_LATER)
			continue;
		if (!best ||
		    (COMPARE(MIN(claim->trust, TRUST_EARLIER), MIN(best->trust, TRUST_EARLIER)) ?:
			     COMPARE(type__size(claim->type), type__size(best->type))) > 0)
			best = claim;
	}
	if (best)
		puzzle->anchor = *best;
	return best != NULL;
}

bool flow__choose_foreign_struct(struct flow *flow, const struct access *access,
				 struct choice *choice)
{
	struct puzzle puzzle = { .flow = flow, .access = access };

	if (!find_anchor(&puzzle) || !puzzle.anchor.type->is_declaration)
		return false;
	choice->claim = puzzle.anchor;
	choice->claim.type = type__complete(puzzle.anchor.type);
	choice->inner = choice->claim;
	if (choice->claim.type->is_declaration)
		return false;
	choice->failure = puzzle__check(&puzzle, &choice->claim) >= NARROW ? FAILURE_NONE :
									     FAILURE_BAD_OFFSET;
	choice->fit = claim__place(&choice->claim, access->size, &choice->placement);
	return !choice->failure;
}

bool puzzle__guess_cast(struct puzzle *puzzle, struct claim *guess)
{
	return find_anchor(puzzle) && solve(puzzle, guess);
}
