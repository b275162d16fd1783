// SPDX-License-Identifier: GPL-2.0-only
#include "util/advice/contention.h"

#include "lib/hash.h"
#include "util/view/type-layout.h"

/* A thread takes part in a group from this many samples, and this share of the busiest pairing. */
#define FEWEST_SAMPLES 3
#define SMALLEST_SHARE 0.02

/* One thread's samples in one group. */
struct thread_share {
	u32 group;
	u64 samples;
	double weight;
	VEC(const struct profile_entry *) entries;
};

struct thread_shares {
	struct thread_share *items;
	size_t len, capacity;
};

u64 profile_entry__address_space(const struct profile_entry *entry)
{
	return (u64)entry->input << 32 | (entry->code->level == 'k' ? UINT32_MAX : (u32)entry->pid);
}

static u64 thread_key(const struct profile_entry *entry)
{
	return (u64)entry->input << 32 | (u32)entry->tid;
}

/* The set that holds the entry's thread alone; empty if there are too many threads. */
static u64 find_thread(struct contention *contention, const struct profile_entry *entry)
{
	vec__for_each(thread, &contention->threads) {
		if (thread_key(thread->entry) != thread_key(entry))
			continue;
		thread->first_time = MIN(thread->first_time, entry->first_time);
		thread->last_time = MAX(thread->last_time, entry->last_time);
		return BIT(thread - contention->threads.items);
	}
	if (contention->threads.len == MAX_CONTENDERS)
		return 0;
	vec__push(&contention->threads,
		  (struct contender){ entry, entry->first_time, entry->last_time, 0, 0 });
	return BIT(contention->threads.len - 1);
}

static struct contended_field *find_field(struct contention *contention,
					  const struct field_use *use)
{
	const struct typed_access *access = use->access;
	struct byte_range bytes = data_member__bytes(&access->type->members[access->member]);

	vec__for_each(field, &contention->fields) {
		if (field->viewed == use->viewed && field->member == access->member &&
		    field->position == use->position)
			return field;
	}
	return vec__push(&contention->fields,
			 (struct contended_field){
				 .viewed = use->viewed,
				 .member = access->member,
				 .position = use->position,
				 .size = MAX(MIN(access->size, bytes.end - bytes.start), 1),
			 });
}

void contention__add(struct contention *contention, const struct field_use *use)
{
	u64 thread = find_thread(contention, use->entry);
	struct contended_field *field = find_field(contention, use);

	field->users |= thread;
	field->writers |= use->writes ? thread : 0;
	field->groups |= BIT(use->group);
	field->is_shared |= (use->access->mem_flags & MEM_ATOMIC) ||
			    (use->access->storage == STORAGE_GLOBAL && !use->access->in_array);
	if (use->is_sampled) {
		field->weight += use->weight;
		field->hitm += use->entry->counts.hitm;
	}
}

void contention__finish(struct contention *contention)
{
	bool has_hitm = false;

	vec__for_each(field, &contention->fields)
		has_hitm |= field->hitm > 0;
	vec__for_each(thread, &contention->threads) {
		vec__for_each(other, &contention->threads) {
			bool overlaps = thread->first_time <= other->last_time &&
					other->first_time <= thread->last_time;

			if (other == thread || !(overlaps || has_hitm) ||
			    profile_entry__address_space(thread->entry) !=
				    profile_entry__address_space(other->entry))
				continue;
			thread->rivals |= BIT(other - contention->threads.items);
			if (other->entry->pid == thread->entry->pid)
				thread->siblings |= BIT(other - contention->threads.items);
		}
	}
}

void contention__deinit(struct contention *contention)
{
	vec__deinit(&contention->threads);
	vec__deinit(&contention->fields);
}

static void add_shares(struct thread_shares *shares, const struct type_view *view,
		       const struct affinity_group *group, u32 group_index)
{
	struct u64map by_thread __cleanup(u64map__deinit) = { 0 };

	vec__for_each(site, &group->sites) {
		vec__for_each(entry, &(*site)->entries) {
			u64 number = u64map__get(&by_thread, thread_key(*entry));
			struct thread_share *share;

			if (!number) {
				vec__push(shares, (struct thread_share){ .group = group_index });
				number = shares->len;
				u64map__set(&by_thread, thread_key(*entry), number);
			}
			share = &shares->items[number - 1];
			share->samples += (*entry)->counts.samples;
			share->weight += type_view__weigh(view, *entry);
			vec__push(&share->entries, *entry);
		}
	}
}

static int compare_shares(const void *left, const void *right)
{
	const struct thread_share *a = left, *b = right;

	return COMPARE(b->weight, a->weight) ?: COMPARE(a->entries.items[0], b->entries.items[0]);
}

/*
 * A store is seldom sampled, so a thread is taken to make the accesses around its samples: those in
 * their blocks, and those in their loops unless only other threads were seen there.
 */
static bool makes_access(const struct thread_share *share, const struct affinity_group *group,
			 const struct typed_access *access)
{
	bool is_in_loop = false;

	vec__for_each(entry, &share->entries) {
		if ((*entry)->access->block == access->block)
			return true;
		is_in_loop |= (*entry)->access->loop == access->loop;
	}
	vec__for_each(site, &group->sites)
		is_in_loop &= (*site)->access->block != access->block;
	return is_in_loop;
}

static void add_uses(struct contention *contention, const struct type_view *view,
		     const struct viewed_type *viewed, const struct thread_share *share,
		     const struct affinity_group *group)
{
	vec__for_each(each, &group->accesses) {
		const struct typed_access *access = each->access;
		struct field_use use = {
			.viewed = viewed,
			.access = access,
			.position =
				data_member__bytes(&access->type->members[access->member]).start,
			.group = share->group,
			.writes = access->mem_flags & MEM_WRITE,
		};

		if (!each->is_likely || access->storage == STORAGE_THREAD ||
		    access->storage == STORAGE_STACK || !makes_access(share, group, access))
			continue;
		vec__for_each(entry, &share->entries) {
			use.entry = *entry;
			use.weight = type_view__weigh(view, use.entry);
			use.is_sampled = access->address == use.entry->access->address;
			contention__add(contention, &use);
		}
	}
}

void contention__init_from_groups(struct contention *contention, const struct type_view *view,
				  const struct viewed_type *viewed,
				  const struct affinity_groups *groups)
{
	struct thread_shares shares = { 0 };

	*contention = (struct contention){ 0 };
	for (u32 index = 0; index < groups->len; index++)
		add_shares(&shares, view, &groups->items[index], index);
	vec__sort(&shares, compare_shares);

	vec__for_each(share, &shares) {
		if (share->samples >= FEWEST_SAMPLES &&
		    share->weight >= SMALLEST_SHARE * shares.items[0].weight)
			add_uses(contention, view, viewed, share, &groups->items[share->group]);
		vec__deinit(&share->entries);
	}
	vec__deinit(&shares);
	contention__finish(contention);
}

static u64 rivals_of(const struct contention *contention, u64 threads)
{
	u64 rivals = 0;

	for_each_bit(thread, threads)
		rivals |= contention->threads.items[thread].rivals;
	return rivals;
}

/* In the kernel, different processes mostly work on objects of their own. */
static u64 likely_rivals_of_writers(const struct contention *contention,
				    const struct contended_field *field)
{
	u64 siblings = 0;

	for_each_bit(thread, field->writers)
		siblings |= contention->threads.items[thread].siblings;
	return field->is_shared ? rivals_of(contention, field->writers) : siblings;
}

bool contention__is_true_sharing(const struct contention *contention,
				 const struct contended_field *field)
{
	return field->is_shared && (rivals_of(contention, field->writers) & field->users);
}

static bool are_used_together(const struct contended_field *a, const struct contended_field *b)
{
	return a->viewed == b->viewed && (a->groups & b->groups);
}

/* A lock, say, that both sides write as they use their fields. The line would move anyway. */
static bool are_tied_by_third(const struct contention *contention, const struct contended_field *a,
			      const struct contended_field *b)
{
	vec__for_each(third, &contention->fields) {
		if (third != a && third != b && contention__is_true_sharing(contention, third) &&
		    !((a->writers | b->users) & ~third->writers) && are_used_together(third, a) &&
		    are_used_together(third, b))
			return true;
	}
	return false;
}

bool contention__is_false_sharing(const struct contention *contention,
				  const struct contended_field *written,
				  const struct contended_field *other)
{
	u64 victims = likely_rivals_of_writers(contention, written) & other->users;
	/* They never use the written field; or they only read it, and write the other. */
	u64 unconcerned = ~written->users | (other->writers & ~written->writers);

	if (written->position < other->position + other->size &&
	    other->position < written->position + written->size)
		return false;
	/* Every thread bumps a counter here, and reads a setting there. */
	if (written->is_shared && !other->writers && !are_used_together(written, other))
		unconcerned = UINT64_MAX;
	return (victims & unconcerned) && !are_tied_by_third(contention, written, other);
}

bool contention__must_stay_apart(const struct contention *contention,
				 const struct contended_field *written,
				 const struct contended_field *other)
{
	bool same_threads = written->users == other->users &&
			    (!other->writers || other->writers == written->writers);

	if (!(rivals_of(contention, written->writers) & other->users))
		return false;
	return !same_threads || !are_used_together(written, other) ||
	       (written->is_shared && (other->groups & ~written->groups));
}
