// SPDX-License-Identifier: GPL-2.0-only
/* The store of stated claims, and how far each is trusted at a given instruction. */
#include "util/infer/statements.h"

static bool is_point_statement(const struct statement *statement)
{
	return statement->claim.origin != ORIGIN_VARIABLE || statement->claim.trust != TRUST_LIVE;
}

u32 infer__state(struct inference *infer, struct term term, struct claim claim)
{
	struct value_claims *known = &infer->known[term.value];
	struct statement added = { .claim = claim, .next = known->statements };

	if (infer__value(infer, term.value)->is_stack) {
		infer__sight_stack_object(infer, term, &claim,
					  (struct span){ claim.insn, claim.insn });
		return NO_INDEX;
	}
	if (term.value < NR_FIXED_VALUES && term.value != VALUE_CURRENT &&
	    term.value != VALUE_CPU_AREA)
		return NO_INDEX;
	added.claim.offset = wrapping_difference(claim.offset, term.offset);
	for_each_statement(statement, infer, term.value) {
		if (statement->claim.type != claim.type ||
		    statement->claim.offset != added.claim.offset ||
		    statement->claim.in_array < claim.in_array ||
		    (statement->claim.guess && !claim.guess) ||
		    statement->claim.is_unconfirmed > claim.is_unconfirmed)
			continue;
		if (!is_point_statement(&added) && !is_point_statement(statement))
			return statement - infer->statements.items;
		if (is_point_statement(&added) && statement->claim.trust >= claim.trust &&
		    cfg__dominates(&infer->flow.cfg, statement->claim.insn, claim.insn))
			return NO_INDEX;
	}
	if (known->nr_statements == MAX_STATEMENTS) {
		known->failure = FAILURE_LIMIT;
		return NO_INDEX;
	}
	added.block = infer->flow.cfg.block_of[claim.insn];
	added.tree_start = infer->flow.cfg.blocks[added.block].tree_start;
	added.tree_end = infer->flow.cfg.blocks[added.block].tree_end;
	vec__push(&infer->statements, added);
	known->statements = infer->statements.len;
	known->nr_statements++;
	known->changed_at = ++infer->clock;
	infer->nr_changes += known->is_wanted;
	return infer->statements.len - 1;
}

static enum trust trust_of_spans(const struct inference *infer, const struct statement *statement,
				 u32 at, u32 *place)
{
	const struct span *spans = &infer->spans.items[statement->first_span];
	u32 started = 0, high = statement->nr_spans;
	enum trust trust;

	while (started < high) {
		u32 middle = started + (high - started) / 2;

		if (spans[middle].first <= at)
			started = middle + 1;
		else
			high = middle;
	}
	if (started && at <= spans[started - 1].last) {
		*place = spans[started - 1].first;
		return TRUST_LIVE;
	}
	trust = infer__trust_of_place(infer, spans[0].first, at);
	for (u32 i = started - MIN(started, MAX_SPANS_TRIED);
	     i < MIN(started + MAX_SPANS_TRIED, statement->nr_spans) && trust < TRUST_EARLIER;
	     i++) {
		enum trust of_first = infer__trust_of_place(infer, spans[i].first, at);

		if (of_first > trust) {
			trust = of_first;
			*place = spans[i].first;
		}
	}
	return trust;
}

/* As infer__trust_of_place(). An interpreter's values each have a hundred such statements. */
static enum trust trust_of_point(const struct inference *infer, const struct statement *statement,
				 u32 at)
{
	const struct block *here = cfg__block(&infer->flow.cfg, at);

	if (statement->block == infer->flow.cfg.block_of[at])
		return statement->claim.insn <= at ? TRUST_EARLIER : TRUST_LATER;
	if (here->tree_start - statement->tree_start < statement->tree_end - statement->tree_start)
		return TRUST_EARLIER;
	return statement->tree_start - here->tree_start < here->tree_end - here->tree_start ?
		       TRUST_LATER :
		       TRUST_ELSEWHERE;
}

static enum trust trust_of_statement(const struct inference *infer,
				     const struct statement *statement, u32 id, u32 at, u32 *place)
{
	u32 definition = infer__value(infer, id)->insn;
	enum trust trust;

	if (statement->nr_spans)
		trust = trust_of_spans(infer, statement, at, place);
	else
		trust = trust_of_point(infer, statement, at);
	/* What a value becomes on one side of a branch says nothing of the other side. */
	if (statement->claim.is_spread &&
	    cfg__block(&infer->flow.cfg, statement->claim.insn)->successors.len > 1)
		return trust == TRUST_EARLIER &&
				       infer->flow.cfg.block_of[at] !=
					       infer->flow.cfg.block_of[statement->claim.insn] ?
			       TRUST_NONE :
			       MIN(trust, statement->claim.trust);
	/* What is said in the very block that computes a value is said of it on every path. */
	if (trust < TRUST_EARLIER &&
	    infer->flow.cfg.block_of[statement->claim.insn] == infer->flow.cfg.block_of[definition])
		trust = TRUST_EARLIER;
	return MIN(trust, statement->claim.trust);
}

static bool may_reach(const struct claim *claim, s64 offset)
{
	if (!claim__is_aggregate(claim) || claim->in_array || claim->stride)
		return true;
	return offset >= 0 &&
	       (offset < type__size(claim->type) || type__is_open_ended(claim->type));
}

static void add_gathered(struct inference *infer, const struct claim *claim, u32 at, bool resolves,
			 struct claims *claims)
{
	if (resolves && !claim->type)
		infer__resolve_region(infer, claim, at, claims);
	else
		claims__add(claims, claim);
}

static void gather(struct inference *infer, struct term term, u32 at, bool only_reaching,
		   struct claims *claims)
{
	const struct value_claims *known = &infer->known[term.value];
	struct claim claim;

	claims->len = 0;
	for_each_statement(statement, infer, term.value) {
		s64 offset = wrapping_sum(statement->claim.offset, term.offset);

		if (only_reaching && !may_reach(&statement->claim, offset))
			continue;
		claim = statement->claim;
		claim.offset = offset;
		claim.trust = trust_of_statement(infer, statement, term.value, at, &claim.insn);
		if (claim.trust != TRUST_NONE)
			claims__add(claims, &claim);
	}
	for (u32 i = 0; i < known->nr_derived; i++) {
		claim = infer->derived.items[known->first_derived + i];
		claim.offset = wrapping_sum(claim.offset, term.offset);
		if (!only_reaching || may_reach(&claim, claim.offset))
			add_gathered(infer, &claim, at, only_reaching, claims);
	}
	if (infer__region_of(infer, term, &claim))
		add_gathered(infer, &claim, at, only_reaching, claims);
}

void infer__gather(struct inference *infer, struct term term, u32 at, struct claims *claims)
{
	gather(infer, term, at, false, claims);
}

void infer__gather_reaching(struct inference *infer, struct term term, u32 at,
			    struct claims *claims)
{
	gather(infer, term, at, true, claims);
}
