// SPDX-License-Identifier: GPL-2.0-only
#include "util/advice/sharing.h"

#include <string.h>

#include "util/advice/shared-lines.h"
#include "util/view/type-layout.h"

/* To be worth a change, a finding needs this share of its type's weight, and this much weight. */
#define SMALLEST_SHARE 0.05
#define SMALLEST_WEIGHT 10
/* A HITM takes about as long as this many ordinary accesses, and counts as that many. */
#define HITM_WEIGHT 10

struct finder {
	struct sharings *sharings;
	struct u64map ids; /* a finding's hash -> its index + 1 */
	u32 line_size;
};

static void add_threads(struct sharing_side *side, const struct contention *contention, u64 threads)
{
	for_each_bit(index, threads) {
		const struct profile_entry *entry = contention->threads.items[index].entry;
		size_t at = 0;

		while (at < side->threads.len &&
		       side->threads.items[at]->details->tid < entry->details->tid)
			at++;
		if (at < side->threads.len &&
		    side->threads.items[at]->details->tid == entry->details->tid)
			continue;
		vec__push(&side->threads, entry);
		memmove(&side->threads.items[at + 1], &side->threads.items[at],
			(side->threads.len - 1 - at) * vec__item_size(&side->threads));
		side->threads.items[at] = entry;
	}
}

/*
 * Many lines give the same finding: one for each instance. Between neighbours, each pair of
 * variables is a finding of its own, since each needs its own remedy.
 */
static struct sharing *find_sharing(struct finder *finder, const struct sharing *wanted)
{
	u64 key = hash__add(wanted->kind, (u64)wanted->is_one_instance << 8);
	struct sharing *known;

	for (const struct sharing_side *side = wanted->sides; side < wanted->sides + 2; side++) {
		key = hash__add(hash__add(key, (uintptr_t)side->viewed), side->member);
		key = hash__add(key, wanted->is_one_instance ? 0 : (uintptr_t)side->variable);
	}
	if (!u64map__get(&finder->ids, key)) {
		vec__push(finder->sharings, *wanted);
		u64map__set(&finder->ids, key, finder->sharings->len);
	}
	known = &finder->sharings->items[u64map__get(&finder->ids, key) - 1];
	if (known->sides[0].variable != wanted->sides[0].variable)
		known->sides[0].variable = known->sides[1].variable = NULL;
	return known;
}

/* Enough wherever the type's alignment lets an instance start. */
static u64 padding_between(const struct data_type *type, u32 earlier, u32 later, u32 line_size)
{
	u64 alignment = MIN(MAX(type->members[0].alignment, 1), line_size);
	u64 end = ROUND_UP(data_member__bytes(&type->members[earlier]).end, alignment);
	u64 wanted = end + line_size - alignment;
	u64 start = data_member__bytes(&type->members[later]).start;

	return MAX(wanted, start) - start;
}

/* True sharing if the two fields are one. */
static void add_sharing(struct finder *finder, const struct shared_line *line,
			const struct contended_field *written, const struct contended_field *other)
{
	bool is_false = written != other;
	struct sharing found = {
		.kind = is_false ? SHARING_FALSE : SHARING_TRUE,
		.sides = { { written->viewed, written->member, written->variable, .writes = true },
			   { other->viewed, other->member, other->variable, .writes = false } },
		.is_one_instance = written->viewed == other->viewed &&
				   written->member != other->member &&
				   written->instance == other->instance,
		.is_on_one_cpu = true,
		.is_guess = true,
	};
	struct sharing *sharing;

	if (found.is_one_instance)
		found.padding =
			padding_between(written->viewed->type, MIN(written->member, other->member),
					MAX(written->member, other->member), finder->line_size);
	sharing = find_sharing(finder, &found);
	sharing->hitm_weight += written->hitm + (is_false ? other->hitm : 0);
	sharing->weight += written->weight + (is_false ? other->weight : 0);
	sharing->is_on_one_cpu &= line->is_on_one_cpu;
	sharing->is_guess &= written->is_guess || other->is_guess;
	sharing->sides[1].writes |= is_false && other->writers;
	add_threads(&sharing->sides[0], &line->contention, written->writers);
	add_threads(&sharing->sides[1], &line->contention,
		    is_false ? other->writers ?: other->users : other->users & ~other->writers);
}

static void judge_line(void *finder, const struct shared_line *line)
{
	const struct contention *contention = &line->contention;

	vec__for_each(a, &contention->fields) {
		if (contention__is_true_sharing(contention, a))
			add_sharing(finder, line, a, a);
		vec__for_each(b, &contention->fields) {
			/* When it holds both ways, report it once. */
			if (contention__is_false_sharing(contention, a, b) &&
			    (a->position < b->position ||
			     !contention__is_false_sharing(contention, b, a)))
				add_sharing(finder, line, a, b);
		}
	}
}

static void sharing__deinit(struct sharing *sharing)
{
	vec__deinit(&sharing->sides[0].threads);
	vec__deinit(&sharing->sides[1].threads);
}

static int compare_sharings(const void *left, const void *right)
{
	const struct sharing *a = left, *b = right;

	return COMPARE(b->weight, a->weight)			       ?:
		       COMPARE(a->kind, b->kind)		       ?:
		       COMPARE(a->sides[0].member, b->sides[0].member) ?:
		       COMPARE(a->sides[1].member, b->sides[1].member);
}

void sharings__init(struct sharings *sharings, const struct type_view *view,
		    const struct affinity_groups *groups)
{
	struct finder finder = { .sharings = sharings, .line_size = view->profile->line_size };
	size_t kept = 0;

	*sharings = (struct sharings){ 0 };
	shared_lines__find(view, groups, judge_line, &finder);
	u64map__deinit(&finder.ids);

	vec__for_each(sharing, sharings) {
		double whole = sharing->sides[0].viewed->members[0].tally.weight;
		bool is_frequent = sharing->weight + (HITM_WEIGHT - 1) * sharing->hitm_weight >=
				   MAX(SMALLEST_SHARE * whole, SMALLEST_WEIGHT);

		sharing->hitm = (u64)(sharing->hitm_weight + 0.5);
		sharing->proof = sharing->hitm ? PROOF_HITM : PROOF_ADDRESSES;
		sharing->is_costly = is_frequent && !sharing->is_on_one_cpu;
		if (is_frequent || sharing->proof == PROOF_HITM)
			sharings->items[kept++] = *sharing;
		else
			sharing__deinit(sharing);
	}
	sharings->len = kept;
	vec__sort(sharings, compare_sharings);
}

void sharings__deinit(struct sharings *sharings)
{
	vec__for_each(sharing, sharings)
		sharing__deinit(sharing);
	vec__deinit(sharings);
}
