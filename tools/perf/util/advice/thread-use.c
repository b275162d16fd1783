// SPDX-License-Identifier: GPL-2.0-only
#include "util/advice/thread-use.h"

/* A thread takes part in a group from this many samples, and this share of the busiest pairing. */
#define FEWEST_SAMPLES 3
#define SMALLEST_SHARE 0.02

/* One thread's samples in one affinity group. */
struct thread_share {
	u32 group;
	const struct profile_entry *entry;
	u64 samples, first_time, last_time;
	double weight;
	VEC(const struct typed_access *) blocks; /* one sampled access in each basic block */
};

struct thread_shares {
	struct thread_share *items;
	size_t len, capacity;
};

static u64 thread_key(const struct profile_entry *entry)
{
	return (u64)entry->input << 32 | (u32)entry->details->tid;
}

static void add_shares(struct thread_shares *shares, const struct type_view *view,
		       const struct affinity_group *group, u32 group_index)
{
	struct u64map by_thread __cleanup(u64map__deinit) = { 0 };
	struct u64map known_blocks __cleanup(u64map__deinit) = { 0 };

	vec__for_each(site, &group->sites) {
		vec__for_each(each, &(*site)->entries) {
			const struct profile_entry *entry = *each;
			u64 number = u64map__get(&by_thread, thread_key(entry));
			struct thread_share *share;

			if (!number) {
				vec__push(shares,
					  (struct thread_share){ group_index, entry,
								 .first_time = UINT64_MAX });
				number = shares->len;
				u64map__set(&by_thread, thread_key(entry), number);
			}
			share = &shares->items[number - 1];
			share->samples += entry->counts.samples;
			share->weight += type_view__weigh(view, entry);
			share->first_time = MIN(share->first_time, entry->first_time);
			share->last_time = MAX(share->last_time, entry->last_time);
			if (!u64map__get(&known_blocks, number << 32 | entry->access->block))
				vec__push(&share->blocks, entry->access);
			u64map__set(&known_blocks, number << 32 | entry->access->block, true);
		}
	}
}

static int compare_shares(const void *left, const void *right)
{
	const struct thread_share *a = left, *b = right;

	return COMPARE(b->weight, a->weight) ?: COMPARE(a->entry, b->entry);
}

static bool makes_access(const struct thread_share *share, const struct group_access *access)
{
	vec__for_each(sampled, &share->blocks) {
		if (group_access__goes_with(access, *sampled))
			return true;
	}
	return false;
}

static void add_uses(struct contention *contention, const struct pieces *pieces,
		     const struct thread_share *share, const struct affinity_group *group)
{
	u32 index = contention__thread(contention, thread_key(share->entry), share->entry);
	struct contender *thread;

	if (index == NO_CONTENDER)
		return;
	thread = &contention->threads.items[index];
	thread->first_time = MIN(thread->first_time, share->first_time);
	thread->last_time = MAX(thread->last_time, share->last_time);
	vec__for_each(each, &group->accesses) {
		const struct typed_access *access = each->access;
		u32 piece = pieces->of_member[access->member];
		struct contended_field field = {
			.member = piece == NO_PIECE ? 0 : pieces->items[piece].first,
			.is_shared = (access->mem_flags & MEM_ATOMIC) ||
				     (access->storage == STORAGE_GLOBAL && !access->in_array),
		};

		if (each->is_likely && access->storage != STORAGE_THREAD &&
		    access->storage != STORAGE_STACK && makes_access(share, each))
			contention__use(contention, &field, access, index, share->group);
	}
}

/*
 * Two processes share the kernel. In user code they have memory in common only through a mapping,
 * which a type with atomic accesses may be meant for.
 */
static bool may_meet(const struct profile_entry *a, const struct profile_entry *b)
{
	return a->input == b->input &&
	       (a->details->pid == b->details->pid || a->code->level == 'k' ||
		a->access->mem_flags & MEM_ATOMIC || b->access->mem_flags & MEM_ATOMIC);
}

static void find_concurrent(struct contention *contention)
{
	vec__for_each(thread, &contention->threads) {
		vec__for_each(other, &contention->threads) {
			if (other != thread && may_meet(thread->entry, other->entry) &&
			    thread->first_time <= other->last_time &&
			    other->first_time <= thread->last_time)
				thread->concurrent |= BIT(other - contention->threads.items);
		}
	}
}

void contention__init_from_code(struct contention *contention, const struct type_view *view,
				const struct pieces *pieces, const struct affinity_groups *groups)
{
	struct thread_shares shares = { 0 };

	*contention = (struct contention){ 0 };
	for (u32 index = 0; index < groups->len; index++)
		add_shares(&shares, view, &groups->items[index], index);
	vec__sort(&shares, compare_shares);

	vec__for_each(share, &shares) {
		if (share->samples >= FEWEST_SAMPLES &&
		    share->weight >= SMALLEST_SHARE * shares.items[0].weight)
			add_uses(contention, pieces, share, &groups->items[share->group]);
		vec__deinit(&share->blocks);
	}
	vec__deinit(&shares);
	find_concurrent(contention);
}
