// SPDX-License-Identifier: GPL-2.0-only
/* The table of heuristics, and the loop that tries them. */
#include "util/infer/heuristics/heuristic.h"
#include "util/infer/propagate.h"

/* The first that has a guess wins. */
static const struct {
	struct heuristic about;
	bool (*guess)(struct guess_site *site, struct claim *guess);
} heuristics[] = {
	{ { "inlined_result", "what an inlined function computes for its caller is its result",
	    "EXT4_SB(sb)->s_es" },
	  guess_inlined_result },
	{ { "same_member", "a void * member that is loaded twice holds one type",
	    "use_item(d->private); ((struct item *)d->private)->weight" },
	  guess_same_member },
	{ { "accessor",
	    "an inlined function of just the struct that holds a void * is that member's accessor",
	    "item_of(device)->weight" },
	  guess_accessor },
	{ { "passed", "all callers pass a clone the same type", "f.isra.0(p->owner)" },
	  guess_passed },
	{ { "enclosing_struct", "an access outside a struct is to the one struct that holds it",
	    "((struct tcp_sock *)sk)->snd_una" },
	  guess_cast },
};

struct attempt {
	u32 time;	 /* by `clock` */
	bool is_settled; /* the access needs no guess */
};

static void try_heuristics(struct guess_site *site)
{
	struct claim guess;

	for (size_t i = 0; i < ARRAY_SIZE(heuristics); i++) {
		if (!heuristics[i].guess(site, &guess))
			continue;
		guess.guess = &heuristics[i].about;
		/* A guess from the accesses alone holds only on their path. */
		if (guess.origin >= ORIGIN_SAME_MEMBER) {
			guess.insn = site->access->insn;
			guess.trust = TRUST_LATER;
		}
		infer__state(site->infer, site->access->address, guess);
		return;
	}
}

static bool guess_once(struct inference *infer, struct attempt *attempts)
{
	u32 changes = infer->nr_changes, nr_sites = 0;

	vec__for_each(access, &infer->flow.accesses) {
		struct attempt *attempt = &attempts[access - infer->flow.accesses.items];
		struct guess_site site = { .infer = infer, .access = access };
		struct choice choice;

		if (access->address.value < NR_FIXED_VALUES || attempt->is_settled ||
		    infer__value(infer, access->address.value)->is_stack)
			continue;
		attempt->is_settled =
			infer__choose(infer, access->address, access->size, access->insn, &choice) ?
				claim__is_aggregate(&choice.claim) :
				choice.failure == FAILURE_CONFLICT;
		if (attempt->is_settled || ++nr_sites > MAX_GUESS_SITES)
			continue;
		site.has_news = infer->known[access->address.value].changed_at > attempt->time;
		attempt->time = infer->clock;
		try_heuristics(&site);
	}
	return changes != infer->nr_changes;
}

void infer__guess(struct inference *infer)
{
	struct attempt *attempts =
		arena__array(&infer->flow.arena, struct attempt, infer->flow.accesses.len);

	for (int round = 0; round < MAX_GUESS_ROUNDS && guess_once(infer, attempts); round++)
		infer__propagate(infer);
}
