// SPDX-License-Identifier: GPL-2.0-only
/*
 * The search for the structs that hold a known one. Take
 * a `struct sock *`, and a load at offset 0x700, past its end. The structs that hold a `sock` are
 * tried from the inside out:
 *
 *	inet_sock		too small; go on to those that hold it
 *	inet_connection_sock	too small
 *	udp_sock		has half of a pointer there: possible, but not exact
 *	tcp_sock		has `snd_una` there, of the right size: the guess
 *
 * What holds a struct that fits would name the same field, so the search goes no further there. If
 * several fit, the one that the function's source mentions nearest is taken.
 */
#include "util/infer/heuristics/heuristic.h"

/* The holders that are to be tried, each once. */
struct holder_queue {
	struct embeddings holders;
	u64 hashes[MAX_ENCLOSING_TYPES / 4]; /* a bit for each holder, which spares most searches */
};

static bool is_queued(struct holder_queue *queue, size_t count, struct embedding embedding)
{
	u64 hash = hash__add((uintptr_t)embedding.outer, embedding.offset);
	u64 *word = &queue->hashes[hash / 64 % ARRAY_SIZE(queue->hashes)];
	bool may_be = *word & BIT(hash % 64);

	*word |= BIT(hash % 64);
	for (size_t i = 0; may_be && i < count; i++) {
		if (queue->holders.items[i].outer == embedding.outer &&
		    queue->holders.items[i].offset == embedding.offset)
			return true;
	}
	return false;
}

static void queue_holders(struct debug_reader *reader, struct embedding inner,
			  struct holder_queue *queue)
{
	struct embeddings *holders = &queue->holders;
	size_t kept = holders->len;

	debug_reader__embeddings(reader, inner.outer, holders);
	for (size_t i = kept; i < holders->len && kept < MAX_ENCLOSING_TYPES; i++) {
		holders->items[i].offset += inner.offset;
		if (!is_queued(queue, kept, holders->items[i]))
			holders->items[kept++] = holders->items[i];
	}
	holders->len = kept;
}

bool guess_site__search_holders(const struct guess_site *site, const struct claim *anchor,
				bool only_derived, struct shortlist *shortlist)
{
	struct holder_queue queue = { 0 };
	bool is_possible = false;

	queue_holders(site->infer->reader, (struct embedding){ anchor->type, 0 }, &queue);
	for (size_t i = 0; i < queue.holders.len && queue.holders.len < MAX_ENCLOSING_TYPES; i++) {
		struct embedding holder = queue.holders.items[i];
		struct claim guess =
			claim__to(holder.outer, ORIGIN_GUESS, type__qualified_name(anchor->type),
				  site->access->insn);
		enum agreement agreement;
		int mention;

		if (only_derived && holder.offset)
			continue;
		guess.offset = wrapping_sum(anchor->offset, holder.offset);
		guess.stride = anchor->stride;
		/* No cast can name a struct that has no name. */
		agreement = type__qualified_name(holder.outer) ? guess_site__check(site, &guess) :
								 CONTRADICTED;
		mention = agreement >= NARROW ?
				  infer__mention_of(site->infer, holder.outer, site->access->insn) :
				  0;
		is_possible |= agreement != CONTRADICTED;
		if (agreement == CONTRADICTED)
			queue_holders(site->infer->reader, holder, &queue);
		else if (mention || agreement == EXACT)
			shortlist__add(shortlist, &guess, mention);
	}
	shortlist->is_incomplete = queue.holders.len >= MAX_ENCLOSING_TYPES;
	vec__deinit(&queue.holders);
	return is_possible || shortlist->is_incomplete;
}

bool guess_site__may_enclose(const struct guess_site *site, const struct claim *inner)
{
	struct shortlist shortlist;

	shortlist__init(&shortlist);
	return guess_site__search_holders(site, inner, false, &shortlist);
}

bool guess_site__may_derive(const struct guess_site *site, const struct claim *base)
{
	struct shortlist shortlist;

	shortlist__init(&shortlist);
	guess_site__search_holders(site, base, true, &shortlist);
	return shortlist.claims.len || shortlist.is_incomplete;
}
