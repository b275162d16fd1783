// SPDX-License-Identifier: GPL-2.0-only
/* The table of heuristics, and the loop that tries them. */
#include "util/infer/frame.h"
#include "util/infer/heuristics/heuristic.h"

static const struct heuristic same_tag = {
	"same_tag", "a struct that is only declared is the one that has its tag elsewhere",
	"struct page;"
};

/* The first that has a guess wins. `make accuracy` gives each one's answers and errors. */
static const struct {
	const struct heuristic *about;
	bool (*guess)(const struct guess_site *site, struct claim *guess);
} heuristics[] = {
#define ABOUT(...) (&(const struct heuristic){ __VA_ARGS__ })
	{ ABOUT("shared_slot",
		"a place on the stack belongs to the object that is seen there nearest",
		"use(Slice{ text, 3 }); Point point;"),
	  guess_shared_slot },
	{ ABOUT("inlined_result", "what an inlined function computes for its caller is its result",
		"EXT4_SB(sb)->s_es"),
	  guess_inlined_result },
	{ ABOUT("same_member", "a void * member that is loaded twice holds one type",
		"use_item(d->private); ((struct item *)d->private)->weight"),
	  guess_same_member },
	{ ABOUT("accessor",
		"an inlined function of just the struct that holds a void * reads that member",
		"item_of(device)->weight"),
	  guess_accessor },
	{ ABOUT("passed", "all callers pass a clone the same type", "f.isra.0(p->owner)"),
	  guess_passed },
	{ ABOUT("union_arm", "of a union's pointers, the one that fits the accesses is in use",
		"value->u.item->weight"),
	  guess_union_arm },
	{ ABOUT("array_element", "a struct that comes in arrays nearby has neighbours",
		"top[-1].value"),
	  guess_array_element },
	{ ABOUT("enclosing_struct", "an access outside a struct is to the one struct that holds it",
		"((struct tcp_sock *)sk)->snd_una"),
	  guess_enclosing_struct },
	{ ABOUT("other_path", "a pointer that is cast to one type only has that type on every path",
		"if (c) use_item(p); else ((struct item *)p)->weight++;"),
	  guess_other_path },
	{ ABOUT("untracked_variable",
		"a variable that is given one register for its whole scope is in it where the accesses fit",
		"for (;;) switch (*frame->next++) { ... }"),
	  guess_untracked_variable },
	{ ABOUT("unplaced_variable",
		"a variable in scope that has no location is the pointer that has no type",
		"struct item *item = p; item->weight"),
	  guess_unplaced_variable },
	{ ABOUT("unplaced_container",
		"a new array belongs to the container in scope that has no location and such elements",
		"Buffer<float> scores(n); scores[i]"),
	  guess_unplaced_container },
	{ ABOUT("header", "what lies just before some bytes is the struct that ends in them",
		"((struct text *)(s - sizeof(struct text)))->length"),
	  guess_header },
	{ ABOUT("member_nearby", "a void * member holds what it holds in all the functions around",
		"skb_shinfo(skb)->gso_size"),
	  guess_member_nearby },
	{ ABOUT("handle",
		"a pointer is cast to the one struct that the functions around cast its type to",
		"((struct private *)handle)->depth"),
	  guess_handle },
	{ &same_tag, guess_same_tag },
};

static int compare_anchors(const struct claim *a, const struct claim *b)
{
	return COMPARE(!a->guess, !b->guess)						   ?:
		       COMPARE(MIN(a->trust, TRUST_EARLIER), MIN(b->trust, TRUST_EARLIER)) ?:
		       COMPARE(type__size(a->type), type__size(b->type));
}

/* The anchor is the most trusted struct, and of those the largest. */
static void guess_site__init(struct guess_site *site, struct inference *infer,
			     const struct access *access)
{
	site->infer = infer;
	site->access = access;
	site->anchor = NULL;
	infer__gather(infer, access->address, access->insn, &site->claims);
	for (u32 i = 0; i < site->claims.len; i++) {
		const struct claim *claim = &site->claims.items[i];

		if (claim__is_aggregate(claim) && !claim__is_doubtful(claim) &&
		    !claim->is_unconfirmed &&
		    (!site->anchor || compare_anchors(claim, site->anchor) > 0))
			site->anchor = claim;
	}
}

/* Whether a guess has, where the site's word is, a pointer that could be to a `pointee`. */
static bool keeps_pointee(const struct guess_site *site, const struct claim *guess,
			  struct type *pointee)
{
	struct claim known = { .type = pointee }, guessed = known;
	struct field_candidates fields;
	struct placement placement;

	if (!claim__is_aggregate(guess) ||
	    claim__place(guess, site->access->size, &placement) != FIT_EXACT)
		return true;
	type__find_fields(guess->type, placement, &fields);
	for (unsigned int i = 0; i < fields.len; i++) {
		guessed.type = field__pointee(&fields.items[i], guess->type);
		if (guessed.type ?
			    claim__covers(&known, &guessed) || claim__covers(&guessed, &known) :
			    fields.items[i].type->bare->kind == TYPE_POINTER)
			return true;
	}
	return false;
}

/* The struct that the chosen word is, for a fact, a pointer to; or NULL. */
static struct type *known_pointee(const struct choice *choice)
{
	struct type *pointee = choice->failure || choice->claim.guess || choice->fit != FIT_EXACT ?
				       NULL :
				       type__pointee(choice->claim.type);

	return pointee && type__is_aggregate(pointee) ? pointee : NULL;
}

static void try_heuristics(const struct guess_site *site, struct type *pointee)
{
	struct term address = site->access->address;
	bool is_stack = infer__value(site->infer, address.value)->is_stack;
	struct claim guess;

	for (size_t i = 0; i < ARRAY_SIZE(heuristics); i++) {
		/* The others are about pointers that the code is given, not about its own frame. */
		if ((is_stack && heuristics[i].guess != guess_shared_slot) ||
		    !heuristics[i].guess(site, &guess) ||
		    (pointee && !keeps_pointee(site, &guess, pointee)))
			continue;
		guess.guess = heuristics[i].about;
		guess.origin = ORIGIN_GUESS;
		guess.is_one_arm = guess.is_spread = false;
		guess.trust = TRUST_EARLIER;
		if (is_stack)
			infer__guess_stack_object(site->infer, address, &guess);
		else
			infer__state(site->infer, address, guess);
		return;
	}
}

/* `tried_at` has for each access the time of its last try, by `clock`, or SETTLED. */
#define SETTLED UINT32_MAX

static bool is_worth_trying(const struct inference *infer, const struct access *access,
			    u32 tried_at)
{
	u32 id = access->address.value, changed_at = infer->known[id].changed_at;

	if (tried_at == SETTLED || (id < NR_FIXED_VALUES && id != VALUE_FRAME) ||
	    access->flags & MEM_STACK)
		return false;
	/* With no claims at all, it may yet turn out to be loaded from a `void *` member. */
	return !changed_at || changed_at > tried_at;
}

static bool guess_once(struct inference *infer, u32 *tried_at)
{
	u32 changes = infer->nr_changes, nr_sites = 0;

	for (size_t i = 0; i < infer->flow.accesses.len; i++) {
		const struct access *access = &infer->flow.accesses.items[i];
		u32 id = access->address.value;
		struct guess_site site;
		struct choice choice;
		bool has_field = false;

		if (infer->settled[i] || !is_worth_trying(infer, access, tried_at[i]))
			continue;
		tried_at[i] = ++infer->clock;
		if (infer__value(infer, id)->is_stack &&
		    infer__holds_spill(infer, access->address, access->insn)) {
			tried_at[i] = SETTLED;
			continue;
		}
		if (infer__choose(infer, access->address, access->size, access->insn, &choice))
			has_field = claim__is_aggregate(&choice.claim) ||
				    !claim__is_data(&choice.claim);
		if (has_field ||
		    (infer__value(infer, id)->is_stack && choice.failure != FAILURE_SHARED_SLOT)) {
			tried_at[i] = SETTLED;
			continue;
		}
		if (++nr_sites > MAX_GUESS_SITES) {
			infer->is_past_limit = true;
			break;
		}
		guess_site__init(&site, infer, access);
		site.failure = choice.failure;
		try_heuristics(&site, known_pointee(&choice));
	}
	return changes != infer->nr_changes;
}

void infer__guess(struct inference *infer)
{
	bool was_past_limit = infer->is_past_limit;
	u32 *tried_at;

	if (infer->settled || !infer->reader)
		return;
	infer__settle(infer);
	tried_at = arena__array(&infer->flow.arena, u32, infer->flow.accesses.len);
	infer->scope_of = NULL;
	u64map__clear(&infer->searches);
	for (int round = 0; round < MAX_GUESS_ROUNDS && guess_once(infer, tried_at); round++)
		infer__propagate(infer);
	infer->are_guesses_past_limit = infer->is_past_limit;
	infer->is_past_limit = was_past_limit;
}

bool infer__choose_foreign_struct(struct inference *infer, const struct access *access,
				  struct choice *choice)
{
	struct guess_site site;

	guess_site__init(&site, infer, access);
	if (!site.anchor || !site.anchor->type->is_declaration)
		return false;
	choice->claim = *site.anchor;
	choice->claim.type = type__complete(site.anchor->type);
	choice->claim.guess = &same_tag;
	choice->inner = choice->claim.type;
	if (choice->claim.type->is_declaration)
		return false;
	choice->failure = guess_site__check(&site, &choice->claim) == EXACT ? FAILURE_NONE :
									      FAILURE_BAD_OFFSET;
	choice->fit = claim__place(&choice->claim, access->size, &choice->placement);
	return !choice->failure;
}
