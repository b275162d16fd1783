// SPDX-License-Identifier: GPL-2.0-only
/*
 * Guesses for accesses that no claim reaches: a downcast or container_of() that left no variable,
 * a neighbour in an array, a struct that another unit defines. A guess is made only when it is the
 * one explanation that fits every access through the pointer.
 */
#include "util/flow/analysis.h"

#define MAX_ENCLOSING_TYPES 512
#define MAX_ACCESSES_TRIED 64

struct puzzle {
	struct flow *flow;
	const struct access *access; /* the one that has no answer */
	struct claim anchor;	     /* about its address */
};

enum agreement {
	CONTRADICTED,
	POSSIBLE,
	EXACT,
};

static enum agreement check_access(struct flow *flow, struct claim claim,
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
		int verdict = flow__judge_field(flow, access, field, claim.type);

		if ((field->fit == FIT_EXACT && verdict >= 0) ||
		    (field->fit == FIT_SPAN && access->size > POINTER_SIZE) ||
		    (field->fit == FIT_BYTES && access->size == 1))
			return EXACT;
		if (field->fit != FIT_PARTIAL || is_inside)
			best = POSSIBLE;
	}
	return best;
}

/* Accesses on other paths may be through another cast of the same pointer. */
static enum agreement check_guess(const struct puzzle *puzzle, const struct claim *guess)
{
	struct flow *flow = puzzle->flow;
	enum agreement worst = check_access(flow, *guess, puzzle->access);
	unsigned int tried = 0;

	for_each_access(access, flow, puzzle->access->address.value) {
		struct claim claim = *guess;
		enum agreement agreement;

		if (worst == CONTRADICTED || ++tried > MAX_ACCESSES_TRIED)
			break;
		claim.offset = (s64)((u64)guess->offset + access->address.offset -
				     puzzle->access->address.offset);
		if (flow__trust_of_place(flow, access->insn, puzzle->access->insn) ==
		    TRUST_ELSEWHERE)
			continue;
		agreement = check_access(flow, claim, access);
		/* The anchor's own fields fit every candidate equally well or badly. */
		if ((u64)puzzle->anchor.offset + access->address.offset -
			    puzzle->access->address.offset >=
		    (u64)type__size(puzzle->anchor.type))
			worst = MIN(worst, agreement);
	}
	return worst;
}

struct guesses {
	struct claim exact, possible;
	unsigned int nr_exact, nr_possible;
	bool is_embedded; /* some type holds the anchor, whether or not it fits */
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

static void count_guess(struct claim *kept, unsigned int *count, const struct claim *guess)
{
	if (*count && (claim__covers(guess, kept) || claim__covers(kept, guess)))
		return;
	if (!(*count)++)
		*kept = *guess;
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

		guess.offset = (s64)((u64)puzzle->anchor.offset + inner.offset);
		guess.stride = puzzle->anchor.stride;
		agreement = i ? check_guess(puzzle, &guess) : CONTRADICTED;
		if (agreement == EXACT)
			count_guess(&guesses->exact, &guesses->nr_exact, &guess);
		else if (agreement == POSSIBLE)
			count_guess(&guesses->possible, &guesses->nr_possible, &guess);
		else
			debug_reader__embeddings(puzzle->flow->reader, inner.outer, &queue);
		for (size_t j = first; j < queue.len; j++) {
			queue.items[j].offset += inner.offset;
			if (!is_queued(&queue, kept, queue.items[j]))
				queue.items[kept++] = queue.items[j];
		}
		queue.len = kept;
	}
	guesses->is_embedded = queue.len > 1;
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
			if (fact->claim.type != type || fact->claim.origin >= ORIGIN_ENCLOSING)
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
		guess->type = type__complete(neighbour.type);
		return !guess->type->is_declaration && check_guess(puzzle, guess) == EXACT;
	}
	neighbour.origin = ORIGIN_ARRAY;
	neighbour.in_array = true;
	neighbour.stride = 0;
	is_neighbour =
		size && !neighbour.is_single && !type__is_open_ended(neighbour.type) &&
		(puzzle->anchor.stride || neighbour.offset < 0 || neighbour.offset >= size) &&
		check_guess(puzzle, &neighbour) == EXACT;
	if (is_neighbour && is_used_as_array(puzzle->flow, neighbour.type)) {
		*guess = neighbour;
		return true;
	}
	if (neighbour.is_single || !find_enclosing(puzzle, &guesses))
		return false;
	if (guesses.nr_exact + guesses.nr_possible == 0) {
		*guess = neighbour;
		return is_neighbour && !puzzle->anchor.stride;
	}
	*guess = guesses.nr_exact ? guesses.exact : guesses.possible;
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

bool flow__infer(struct flow *flow)
{
	u32 changes = flow->nr_changes;

	vec__for_each(access, &flow->accesses) {
		struct knowledge *known = &flow->known[access->address.value];
		struct puzzle puzzle = { .flow = flow, .access = access };
		struct choice choice;
		struct claim guess;

		if (access->address.value < NR_FIXED_VALUES ||
		    (!known->facts && !known->nr_derived) ||
		    known->changed_at < access->inferred_at)
			continue;
		access->inferred_at = ++flow->clock;
		if (flow__choose(flow, access->address, access->size, access->insn, &choice) ?
			    claim__is_aggregate(&choice.claim) :
			    choice.failure == FAILURE_CONFLICT)
			continue;
		if (find_anchor(&puzzle) && solve(&puzzle, &guess)) {
			guess.insn = access->insn;
			guess.trust = TRUST_LATER;
			flow__state(flow, access->address, guess);
		}
	}
	return changes != flow->nr_changes;
}
