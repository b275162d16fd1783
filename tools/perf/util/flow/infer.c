// SPDX-License-Identifier: GPL-2.0-only
/*
 * Guesses for accesses that no claim reaches: a downcast or container_of() that left no variable,
 * a neighbour in an array, a struct that another unit defines. A guess is made only when it is the
 * one explanation that fits every access through the pointer.
 */
#include "util/flow/analysis.h"

#define MAX_ENCLOSING_TYPES 512
#define MAX_ACCESSES_TRIED 64
#define MAX_NEARBY_ACCESSES 2048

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
		if (!puzzle->anchor.type || (u64)puzzle->anchor.offset + access->address.offset -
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

static bool is_in_inlined_call(const struct flow *flow, const struct inlined_call *call, u32 insn)
{
	const struct inlined_call *end =
		flow->function.inlined_calls.items + flow->function.inlined_calls.len;
	u64 address = flow->code.places.items[insn].address;

	for (const struct inlined_call *range = &flow->function.inlined_calls.items[call->instance];
	     range < end && range->instance == call->instance; range++) {
		if (range->code.low <= address && address < range->code.high)
			return true;
	}
	return false;
}

/* The term of a value that its own instruction leaves in a register. */
static struct term first_term_of(const struct flow *flow, u32 id)
{
	const struct step *step = &flow->execution.steps.items[flow__value(flow, id)->insn];

	for (u32 i = step->first_write; i < step->end_write; i++) {
		if (flow->execution.writes.items[i].term.value == id)
			return flow->execution.writes.items[i].term;
	}
	return term__of(id, 0);
}

/*
 * An accessor such as `static inline struct info *info_of(sb) { return sb->private; }` leaves no
 * variable behind. But what its code computes, and code outside it uses, is its result.
 */
static bool guess_inlined_result(struct puzzle *puzzle, struct claim *guess)
{
	struct flow *flow = puzzle->flow;
	struct term address = puzzle->access->address;
	const struct value *value = flow__value(flow, address.value);
	u64 computed_at = flow->code.places.items[value->insn].address;

	if (value->kind < VALUE_LOAD || value->kind == VALUE_MERGE)
		return false;
	vec__for_each(call, &flow->function.inlined_calls) {
		if (computed_at < call->code.low || computed_at >= call->code.high ||
		    is_in_inlined_call(flow, call, puzzle->access->insn))
			continue;
		*guess = claim__to(type__pointee(call->prototype->target), ORIGIN_INLINED_RESULT,
				   call->prototype->name, value->insn);
		guess->offset =
			(s64)((u64)address.offset - first_term_of(flow, address.value).offset);
		if (check_guess(puzzle, guess) != CONTRADICTED)
			return true;
	}
	return false;
}

static bool find_loaded_member(struct flow *flow, const struct value *load,
			       const struct member **member)
{
	struct field_candidates fields;
	struct choice choice;

	if (load->kind != VALUE_LOAD ||
	    !flow__choose(flow, load->a, POINTER_SIZE, load->insn, &choice) ||
	    !claim__is_aggregate(&choice.claim))
		return false;
	choice__find_fields(&choice, &fields);
	*member = fields.len ? field__leaf(&fields.items[0]) : NULL;
	return *member != NULL;
}

/* The one struct that a value is stated to point to, or NULL. */
static struct type *stated_type(const struct flow *flow, u32 id)
{
	const struct claim *found = NULL;

	for_each_fact(fact, flow, id) {
		if (fact->claim.offset || !claim__is_aggregate(&fact->claim) ||
		    fact->claim.origin > ORIGIN_INLINED_RESULT)
			continue;
		if (!found || claim__covers(&fact->claim, found))
			found = &fact->claim;
		else if (!claim__covers(found, &fact->claim))
			return NULL;
	}
	return found ? found->type : NULL;
}

/* A `void *` member that is loaded again holds what it held before. */
static bool guess_same_member(struct puzzle *puzzle, struct claim *guess)
{
	struct flow *flow = puzzle->flow;
	const struct value *load = flow__value(flow, puzzle->access->address.value);
	const struct member *member, *other_member;
	const struct access *here;
	struct type *type = NULL;

	if (!flow->known[puzzle->access->address.value].is_untyped ||
	    !find_loaded_member(flow, load, &member))
		return false;
	here = &flow->accesses.items[flow->first_access[load->insn] - 1];
	for (const struct access *other =
		     here - MIN(here - flow->accesses.items, MAX_NEARBY_ACCESSES);
	     other <= vec__last(&flow->accesses) && other - here < MAX_NEARBY_ACCESSES; other++) {
		struct type *stated = other->loaded && flow->known[other->loaded].is_untyped ?
					      stated_type(flow, other->loaded) :
					      NULL;

		if (!stated || stated == type ||
		    !find_loaded_member(flow, flow__value(flow, other->loaded), &other_member) ||
		    other_member != member)
			continue;
		if (type)
			return false;
		type = stated;
	}
	if (!type)
		return false;
	*guess = claim__to(type, ORIGIN_SAME_MEMBER, member->name, load->insn);
	guess->offset = puzzle->access->address.offset;
	return check_guess(puzzle, guess) == EXACT;
}

/* Searching enclosing types is dear, so it is repeated only if more has been learnt. */
static bool has_news(struct flow *flow, struct access *access)
{
	bool is_new = flow->known[access->address.value].changed_at > access->inferred_at;

	access->inferred_at = flow->clock;
	return is_new;
}

bool flow__infer(struct flow *flow)
{
	u32 changes = flow->nr_changes;

	vec__for_each(access, &flow->accesses) {
		struct puzzle puzzle = { .flow = flow, .access = access };
		struct choice choice;
		struct claim guess;

		if (access->address.value < NR_FIXED_VALUES || access->is_settled ||
		    flow__value(flow, access->address.value)->is_stack)
			continue;
		access->is_settled =
			flow__choose(flow, access->address, access->size, access->insn, &choice) ?
				claim__is_aggregate(&choice.claim) :
				choice.failure == FAILURE_CONFLICT;
		if (access->is_settled)
			continue;
		if (guess_inlined_result(&puzzle, &guess) || guess_same_member(&puzzle, &guess) ||
		    (has_news(flow, access) && find_anchor(&puzzle) && solve(&puzzle, &guess))) {
			guess.insn =
				guess.origin == ORIGIN_INLINED_RESULT ? guess.insn : access->insn;
			guess.trust =
				guess.origin == ORIGIN_INLINED_RESULT ? TRUST_EARLIER : TRUST_LATER;
			flow__state(flow, access->address, guess);
		}
	}
	return changes != flow->nr_changes;
}
