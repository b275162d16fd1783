// SPDX-License-Identifier: GPL-2.0-only
#include "util/advice/sharing.h"

#include <string.h>

#include "util/view/type-layout.h"

/* With fewer samples and no HITM, a line's threads may just have passed the object on. */
#define FEWEST_LINE_SAMPLES 6
/* A finding with no HITM needs this share of its type's weight, and this much weight. */
#define SMALLEST_SHARE 0.05
#define SMALLEST_WEIGHT 10

struct finder {
	struct sharings *sharings;
	const struct type_view *view;
	VEC(struct field_use) addressed; /* uses that have a data address */
};

static void add_threads(struct sharing_side *side, const struct contention *contention, u64 threads)
{
	for_each_bit(index, threads) {
		const struct profile_entry *entry = contention->threads.items[index].entry;
		size_t at = 0;

		while (at < side->threads.len && side->threads.items[at]->tid < entry->tid)
			at++;
		if (at < side->threads.len && side->threads.items[at]->tid == entry->tid)
			continue;
		vec__push(&side->threads, entry);
		memmove(&side->threads.items[at + 1], &side->threads.items[at],
			(side->threads.len - 1 - at) * vec__item_size(&side->threads));
		side->threads.items[at] = entry;
	}
}

static bool is_same_side(const struct sharing_side *a, const struct sharing_side *b)
{
	return a->viewed == b->viewed && a->member == b->member;
}

/* Many lines give the same finding: one for each instance. */
static struct sharing *find_sharing(struct sharings *sharings, const struct sharing *wanted)
{
	vec__for_each(known, sharings) {
		if (known->kind == wanted->kind &&
		    known->is_one_instance == wanted->is_one_instance &&
		    is_same_side(&known->sides[0], &wanted->sides[0]) &&
		    is_same_side(&known->sides[1], &wanted->sides[1]))
			return known;
	}
	return vec__push(sharings, *wanted);
}

static u64 start_of_instance(const struct contended_field *field)
{
	return field->position -
	       data_member__bytes(&field->viewed->type->members[field->member]).start;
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

static void add_sharing(struct finder *finder, const struct contention *contention,
			struct sharing found, const struct contended_field *written,
			const struct contended_field *other)
{
	u32 line_size = finder->view->profile->line_size;
	bool is_false = found.kind == SHARING_FALSE;
	u64 hitm = written->hitm + (is_false ? other->hitm : 0);
	struct sharing *sharing;

	found.sides[0] = (struct sharing_side){ written->viewed, written->member, true, { 0 } };
	found.sides[1] = (struct sharing_side){ other->viewed, other->member, false, { 0 } };
	found.is_one_instance = is_false && written->viewed == other->viewed &&
				start_of_instance(written) == start_of_instance(other);
	if (found.is_one_instance)
		found.padding =
			padding_between(written->viewed->type, MIN(written->member, other->member),
					MAX(written->member, other->member), line_size);

	sharing = find_sharing(finder->sharings, &found);
	if (hitm && found.proof == PROOF_ADDRESSES)
		sharing->proof = PROOF_HITM;
	sharing->hitm += hitm;
	sharing->weight += written->weight + (is_false ? other->weight : 0);
	sharing->sides[1].writes |= is_false && other->writers;
	add_threads(&sharing->sides[0], contention, written->writers);
	add_threads(&sharing->sides[1], contention,
		    is_false ? other->writers ?: other->users : other->users & ~other->writers);
}

static void judge(struct finder *finder, const struct contention *contention,
		  enum sharing_proof proof)
{
	u32 line_size = finder->view->profile->line_size;

	vec__for_each(a, &contention->fields) {
		bool is_undecided =
			proof == PROOF_CODE && data_type__array_around(a->viewed->type, a->member);
		struct sharing found = { .kind = is_undecided ? SHARING_UNDECIDED : SHARING_TRUE,
					 .proof = proof };

		if (contention__is_true_sharing(contention, a))
			add_sharing(finder, contention, found, a, a);

		found.kind = SHARING_FALSE;
		vec__for_each(b, &contention->fields) {
			if (a->position / line_size != b->position / line_size ||
			    !contention__is_false_sharing(contention, a, b))
				continue;
			/* When it holds both ways, report it once. */
			if (a->position < b->position ||
			    !contention__is_false_sharing(contention, b, a))
				add_sharing(finder, contention, found, a, b);
		}
	}
}

static int compare_uses(const void *left, const void *right)
{
	const struct field_use *a = left, *b = right;

	return COMPARE(profile_entry__address_space(a->entry), profile_entry__address_space(b->entry)) ?:
		       COMPARE(a->position, b->position) ?:
							   COMPARE(a->entry, b->entry);
}

static void judge_line(struct finder *finder, const struct field_use *uses, size_t count)
{
	struct contention contention __cleanup(contention__deinit) = { 0 };
	struct sample_counts sum = { 0 };

	for (size_t index = 0; index < count; index++)
		sample_counts__add(&sum, &uses[index].entry->counts);
	/* A line that never came from beyond a core's own caches was not taken from it. */
	if (!sum.hitm && (sum.samples < FEWEST_LINE_SAMPLES || (sum.with_level && !sum.beyond_l2)))
		return;
	for (size_t index = 0; index < count; index++)
		contention__add(&contention, &uses[index]);
	vec__for_each(field, &contention.fields)
		field->is_shared = true;
	contention__finish(&contention);
	judge(finder, &contention, PROOF_ADDRESSES);
}

static void judge_lines(struct finder *finder)
{
	u32 line_size = finder->view->profile->line_size;
	const struct field_use *uses = finder->addressed.items;

	vec__sort(&finder->addressed, compare_uses);
	for (size_t first = 0, end = 0; first < finder->addressed.len; first = end) {
		while (end < finder->addressed.len &&
		       uses[end].position / line_size == uses[first].position / line_size &&
		       profile_entry__address_space(uses[end].entry) ==
			       profile_entry__address_space(uses[first].entry))
			end++;
		judge_line(finder, &uses[first], end - first);
	}
}

static void add_addressed(struct finder *finder, struct field_use use,
			  const struct affinity_group *group)
{
	use.is_sampled = true;
	vec__for_each(site, &group->sites) {
		/* A recording of loads alone shows a writer by the load in its `p->count++`. */
		bool writes = affinity_group__uses(group, (*site)->access->member, MEM_WRITE);

		vec__for_each(entry, &(*site)->entries) {
			use.entry = *entry;
			use.access = use.entry->access;
			use.position = use.entry->data_address;
			use.writes = writes || use.entry->counts.stores;
			use.weight = type_view__weigh(finder->view, use.entry);
			if (use.position)
				vec__push(&finder->addressed, use);
		}
	}
}

static bool has_addresses(const struct type_view *view, const struct viewed_type *viewed)
{
	u64 samples = 0;

	vec__for_each(site, &viewed->sites) {
		vec__for_each(entry, &site->entries)
			samples += (*entry)->data_address ? (*entry)->counts.samples : 0;
	}
	return 2 * samples >= type_view__sum(view, &viewed->members[0].tally).all.samples;
}

static void add_type(struct finder *finder, const struct viewed_type *viewed,
		     const struct affinity_groups *groups)
{
	struct contention contention;

	if (has_addresses(finder->view, viewed)) {
		for (u32 index = 0; index < groups->len; index++)
			add_addressed(finder,
				      (struct field_use){ .viewed = viewed, .group = index },
				      &groups->items[index]);
		return;
	}
	/* One `long` need have nothing to do with the next. */
	if (viewed->type->nr_members == 1 && !(viewed->type->members[0].flags & DATA_MEMBER_ARRAY))
		return;
	contention__init_from_groups(&contention, finder->view, viewed, groups);
	judge(finder, &contention, PROOF_CODE);
	contention__deinit(&contention);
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
	struct finder finder = { .sharings = sharings, .view = view };
	size_t kept = 0;

	*sharings = (struct sharings){ 0 };
	for (size_t index = 0; index < view->types.len; index++) {
		if (groups[index].len)
			add_type(&finder, &view->types.items[index], &groups[index]);
	}
	judge_lines(&finder);
	vec__deinit(&finder.addressed);

	vec__for_each(sharing, sharings) {
		double whole = sharing->sides[0].viewed->members[0].tally.weight;

		if (sharing->proof == PROOF_HITM ||
		    sharing->weight >= MAX(SMALLEST_SHARE * whole, SMALLEST_WEIGHT))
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
