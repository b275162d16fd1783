// SPDX-License-Identifier: GPL-2.0-only
#include "util/flow/guess.h"

/* A guess searches the whole function, so generated code could otherwise take quadratic time. */
#define MAX_PUZZLES 2048
#define MAX_ACCESSES_TRIED 64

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
		if (field->fit == FIT_PARTIAL && is_inside &&
		    field->type->bare->kind == TYPE_INTEGER)
			best = NARROW;
		else if (field->fit != FIT_PARTIAL || is_inside)
			best = MAX(best, POSSIBLE);
	}
	return best;
}

/* Accesses on other paths may be through another cast of the same pointer. */
enum agreement puzzle__check(const struct puzzle *puzzle, const struct claim *guess)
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

/* Searching enclosing types is dear, so it is repeated only if more has been learnt. */
static bool has_news(struct flow *flow, struct access *access)
{
	bool is_new = flow->known[access->address.value].changed_at > access->inferred_at;

	access->inferred_at = flow->clock;
	return is_new;
}

bool flow__infer(struct flow *flow)
{
	u32 changes = flow->nr_changes, nr_puzzles = 0;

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
		if (access->is_settled || ++nr_puzzles > MAX_PUZZLES)
			continue;
		if (puzzle__guess_untyped(&puzzle, &guess) ||
		    puzzle__guess_passed(&puzzle, &guess) ||
		    (has_news(flow, access) && puzzle__guess_cast(&puzzle, &guess))) {
			/* A guess from the accesses alone holds only on their path. */
			if (guess.origin >= ORIGIN_SAME_MEMBER) {
				guess.insn = access->insn;
				guess.trust = TRUST_LATER;
			}
			flow__state(flow, access->address, guess);
		}
	}
	return changes != flow->nr_changes;
}
