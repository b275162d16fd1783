// SPDX-License-Identifier: GPL-2.0-only
/* The store of stated claims, and how far each is trusted at a given instruction. */
#include "util/flow/analysis.h"

/* These bound the work for each access, so that time stays linear in a function's size. */
#define MAX_FACTS_PER_VALUE 128
#define MAX_SPANS_TRIED 8
#define MAX_RELOADS 16

static bool is_point_fact(const struct fact *fact)
{
	return fact->claim.origin != ORIGIN_VARIABLE || fact->claim.trust != TRUST_LIVE;
}

struct term flow__before_reloads(const struct flow *flow, struct term term)
{
	const struct value *value = flow__value(flow, term.value);

	for (int copies = 0;
	     copies < MAX_RELOADS && value->kind == VALUE_LOAD && value->b.value != VALUE_NONE;
	     copies++) {
		term = term__plus(value->b, term.offset);
		value = flow__value(flow, term.value);
	}
	return term;
}

u32 flow__state(struct flow *flow, struct term term, struct claim claim)
{
	struct knowledge *known = &flow->known[term.value];
	struct fact added = { .claim = claim, .next = known->facts };

	if (flow__value(flow, term.value)->is_stack) {
		flow__hint_stack_variable(flow, term, &claim);
		return NO_INDEX;
	}
	if (term.value < NR_FIXED_VALUES && term.value != VALUE_CURRENT &&
	    term.value != VALUE_CPU_AREA)
		return NO_INDEX;
	added.claim.offset = wrapping_difference(claim.offset, term.offset);
	for_each_fact(fact, flow, term.value) {
		if (fact->claim.type != claim.type || fact->claim.offset != added.claim.offset ||
		    fact->claim.in_array < claim.in_array)
			continue;
		if (!is_point_fact(&added) && !is_point_fact(fact))
			return fact - flow->facts.items;
		if (is_point_fact(&added) && fact->claim.trust >= claim.trust &&
		    cfg__dominates(&flow->cfg, fact->claim.insn, claim.insn))
			return NO_INDEX;
	}
	if (known->nr_facts == MAX_FACTS_PER_VALUE)
		return NO_INDEX;
	vec__push(&flow->facts, added);
	known->facts = flow->facts.len;
	known->nr_facts++;
	known->changed_at = ++flow->clock;
	flow->nr_changes += known->is_wanted;
	return flow->facts.len - 1;
}

enum trust flow__trust_of_place(const struct flow *flow, u32 place, u32 at)
{
	if (cfg__dominates(&flow->cfg, place, at))
		return TRUST_EARLIER;
	return cfg__dominates(&flow->cfg, at, place) ? TRUST_LATER : TRUST_ELSEWHERE;
}

static enum trust trust_of_spans(const struct flow *flow, const struct fact *fact, u32 at,
				 u32 *place)
{
	const struct span *spans = &flow->spans.items[fact->first_span];
	u32 started = 0, high = fact->nr_spans;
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
	trust = flow__trust_of_place(flow, spans[0].first, at);
	for (u32 i = started - MIN(started, MAX_SPANS_TRIED);
	     i < MIN(started + MAX_SPANS_TRIED, fact->nr_spans) && trust < TRUST_EARLIER; i++) {
		enum trust of_first = flow__trust_of_place(flow, spans[i].first, at);

		if (of_first > trust) {
			trust = of_first;
			*place = spans[i].first;
		}
	}
	return trust;
}

static enum trust trust_of_fact(const struct flow *flow, const struct fact *fact, u32 id, u32 at,
				u32 *place)
{
	u32 definition = flow__value(flow, id)->insn;
	enum trust trust;

	if (fact->nr_spans)
		trust = trust_of_spans(flow, fact, at, place);
	else
		trust = flow__trust_of_place(flow, fact->claim.insn, at);
	/* What a value becomes on one side of a branch says nothing of the other side. */
	if (fact->claim.is_spread && cfg__block(&flow->cfg, fact->claim.insn)->successors.len > 1)
		return trust == TRUST_EARLIER && flow->cfg.block_of[at] !=
							 flow->cfg.block_of[fact->claim.insn] ?
			       TRUST_NONE :
			       MIN(trust, fact->claim.trust);
	/* What is said in the very block that computes a value is said of it on every path. */
	if (trust < TRUST_EARLIER &&
	    flow->cfg.block_of[fact->claim.insn] == flow->cfg.block_of[definition])
		trust = TRUST_EARLIER;
	return MIN(trust, fact->claim.trust);
}

static bool may_reach(const struct claim *claim, s64 offset)
{
	if (!claim__is_aggregate(claim) || claim->in_array || claim->stride)
		return true;
	return offset >= 0 &&
	       (offset < type__size(claim->type) || type__is_open_ended(claim->type));
}

static void add_gathered(struct flow *flow, const struct claim *claim, u32 at, bool resolves,
			 struct claims *claims)
{
	if (resolves && !claim->type)
		flow__resolve_region(flow, claim, at, claims);
	else
		claims__add(claims, claim);
}

static void gather(struct flow *flow, struct term term, u32 at, bool only_reaching,
		   struct claims *claims)
{
	const struct knowledge *known = &flow->known[term.value];
	struct claim claim;

	claims->len = 0;
	for_each_fact(fact, flow, term.value) {
		s64 offset = wrapping_sum(fact->claim.offset, term.offset);

		if (only_reaching && !may_reach(&fact->claim, offset))
			continue;
		claim = fact->claim;
		claim.offset = offset;
		claim.trust = trust_of_fact(flow, fact, term.value, at, &claim.insn);
		if (claim.trust != TRUST_NONE)
			claims__add(claims, &claim);
	}
	for (u32 i = 0; i < known->nr_derived; i++) {
		claim = flow->derived.items[known->first_derived + i];
		claim.offset = wrapping_sum(claim.offset, term.offset);
		if (!only_reaching || may_reach(&claim, claim.offset))
			add_gathered(flow, &claim, at, only_reaching, claims);
	}
	if (flow__region_of(flow, term, &claim))
		add_gathered(flow, &claim, at, only_reaching, claims);
}

void flow__gather(struct flow *flow, struct term term, u32 at, struct claims *claims)
{
	gather(flow, term, at, false, claims);
}

void flow__gather_reaching(struct flow *flow, struct term term, u32 at, struct claims *claims)
{
	gather(flow, term, at, true, claims);
}
