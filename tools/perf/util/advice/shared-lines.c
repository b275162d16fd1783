// SPDX-License-Identifier: GPL-2.0-only
/*
 * The samples of each line are put in time order. Two threads are concurrent on it if it goes from
 * one to the other and back:
 *
 *	A A B A B B A B		they take it from one another
 *	A A A A B B B B		A passed the object on to B, which costs one miss
 *
 * A sample adds to the weight of a finding only if it comes soon after another thread's, so a
 * thread that looks at a busy line once in a while does not make all of its samples count.
 */
#include "util/advice/shared-lines.h"

#include "util/advice/misses.h"
#include "util/view/type-layout.h"

/* With fewer samples and no HITM, a line's threads may just have passed the object on. */
#define FEWEST_LINE_SAMPLES 6
/* "Soon" is within this many nanoseconds, and this many samples of the line. */
#define SOON_NANOSECONDS 20000000
#define SOON_SAMPLES 16
#define PHYSICAL_SPACE (KERNEL_SPACE - 1)

/* An entry that has addresses. */
struct source {
	const struct profile_entry *entry;
	const struct viewed_type *viewed;
	const struct affinity_group *group;
	u32 group_index;
	double samples, weight; /* that each kept address stands for */
};

struct line_sample {
	u64 space, line;
	const struct address_sample *sample;
	const struct source *source;
};

struct finder {
	const struct profile *profile;
	VEC(struct line_sample) samples;
	struct arena arena;
};

static void add_entry(struct finder *finder, struct source source, double weight)
{
	const struct address_reservoir *kept = source.entry->addresses;
	const struct source *lasting;

	source.samples = (double)kept->nr_seen / (double)kept->len;
	source.weight = source.samples * weight / (double)source.entry->counts.samples;
	lasting = arena__copy(&finder->arena, &source, sizeof(source));
	vec__for_each(sample, kept) {
		const struct memory_region *region =
			&finder->profile->address_log.regions.items[sample->region];
		u64 position = sample->physical ?: sample->address + region->bias;

		vec__push(&finder->samples,
			  (struct line_sample){ sample->physical ? PHYSICAL_SPACE : region->space,
						position / finder->profile->line_size, sample,
						lasting });
	}
}

static void add_group(struct finder *finder, const struct type_view *view, struct source source)
{
	vec__for_each(site, &source.group->sites) {
		vec__for_each(entry, &(*site)->entries) {
			source.entry = *entry;
			/* Many tasks use a per-CPU variable in turn, and it never leaves its CPU.
			 */
			if (source.entry->addresses &&
			    (source.entry->access->storage != STORAGE_THREAD ||
			     source.entry->counts.hitm))
				add_entry(finder, source, type_view__weigh(view, source.entry));
		}
	}
}

static int compare_lines(const struct line_sample *a, const struct line_sample *b)
{
	return COMPARE(a->line, b->line)	   ?:
		       COMPARE(a->space, b->space) ?:
		       COMPARE(a->source->entry->input, b->source->entry->input);
}

static int compare_samples(const void *left, const void *right)
{
	const struct line_sample *a = left, *b = right;

	return compare_lines(a, b)				   ?:
		       COMPARE(a->sample->time, b->sample->time)   ?:
		       COMPARE(a->source->entry, b->source->entry) ?:
								     COMPARE(a->sample, b->sample);
}

/* Every CPU has an idle task of its own, which also serves interrupts, and all have the id 0. */
static u64 thread_key(const struct line_sample *at)
{
	s32 tid = at->source->entry->details->tid;

	return tid ? (u32)tid : (u64)(at->sample->cpu + 2) << 32;
}

/*
 * The field of an access `position` bytes into the line. Each element of an array member is a field
 * of its own, and counts as an instance.
 */
static struct contended_field field_at(const struct finder *finder, const struct line_sample *at,
				       const struct typed_access *access, u64 position)
{
	struct byte_range bytes = data_member__bytes(&access->type->members[access->member]);
	bool is_element = data_type__array_around(access->type, access->member);

	return (struct contended_field){
		.viewed = at->source->viewed,
		.member = access->member,
		.position = position,
		.size = MAX(MIN(access->size, bytes.end - bytes.start), 1),
		.instance = position - (is_element ? bytes.start : access->offset),
		.variable = finder->profile->address_log.regions.items[at->sample->region].variable,
	};
}

/*
 * The sampled load of `p->count++`, or of `p->sum += p->step`, also shows the store beside it. The
 * accesses of one group are to one instance, so the sample's address gives theirs.
 */
static void add_unsampled(const struct finder *finder, struct contention *contention,
			  const struct line_sample *at, u32 thread, u64 position)
{
	const struct typed_access *sampled = at->source->entry->access;
	bool is_element = data_type__array_around(sampled->type, sampled->member);

	vec__for_each(other, &at->source->group->accesses) {
		const struct typed_access *access = other->access;
		u64 distance = access->offset - sampled->offset;
		struct contended_field field;

		if (position + distance >= finder->profile->line_size ||
		    !group_access__goes_with(other, sampled))
			continue;
		/* The index in an array member is not known, unless it is that of the sample. */
		if ((is_element || data_type__array_around(access->type, access->member)) &&
		    (distance || access->member != sampled->member))
			continue;
		field = field_at(finder, at, access, position + distance);
		contention__use(contention, &field, access, thread, at->source->group_index);
	}
}

/* A thread has a sample now. It is concurrent with those that had one since its last, not long ago.
 */
static void note_turn(struct contention *contention, u32 index, u64 time, bool is_proven)
{
	struct contender *thread = &contention->threads.items[index];

	vec__for_each(other, &contention->threads) {
		bool came_between = thread->first_time <= time &&
				    other->last_time >= thread->last_time &&
				    time - other->last_time <= SOON_NANOSECONDS;

		if (other != thread && (is_proven || came_between)) {
			thread->concurrent |= BIT(other - contention->threads.items);
			other->concurrent |= BIT(index);
		}
	}
	thread->first_time = MIN(thread->first_time, time);
	thread->last_time = time;
}

/* A HITM proves that the line moves, whatever the times; with no times, there is nothing to check.
 */
static void add_samples(const struct finder *finder, struct contention *contention,
			const struct line_sample *samples, size_t count, bool has_hitm)
{
	struct u64map expanded __cleanup(u64map__deinit) = { 0 };
	const struct line_sample *foreign = NULL; /* the last sample of another thread */

	for (const struct line_sample *at = samples; at < samples + count; at++) {
		const struct source *source = at->source;
		const struct profile_entry *entry = source->entry;
		u64 time = at->sample->time,
		    position = at->sample->address % finder->profile->line_size;
		u64 key = hash__add(hash__add(hash__add(0, (uintptr_t)source), position),
				    thread_key(at));
		u32 thread = contention__thread(contention, thread_key(at), entry);
		struct contended_field wanted = field_at(finder, at, entry->access, position),
				       *field;

		if (at > samples && thread_key(at) != thread_key(at - 1))
			foreign = at - 1;
		if (thread == NO_CONTENDER)
			continue;
		note_turn(contention, thread, time, has_hitm || !time);
		field = contention__use(contention, &wanted, entry->access, thread,
					source->group_index);
		field->writers |= entry->counts.stores ? BIT(thread) : 0;
		field->hitm += entry->counts.hitm ? source->samples : 0;
		if (entry->counts.hitm || !time ||
		    (foreign && at - foreign <= SOON_SAMPLES &&
		     time - foreign->sample->time <= SOON_NANOSECONDS))
			field->weight += source->weight;
		if (!u64map__get(&expanded, key))
			add_unsampled(finder, contention, at, thread, position);
		u64map__set(&expanded, key, true);
	}
}

/* False, with `line` left empty, if the samples show that threads do not fight over it. */
static bool examine(const struct finder *finder, const struct line_sample *samples, size_t count,
		    struct shared_line *line)
{
	const struct address_sample *first = samples->sample;
	bool has_hitm = false, has_threads = false, is_on_one_cpu = first->cpu >= 0;
	struct misses misses = { 0 };

	for (const struct line_sample *at = samples; at < samples + count; at++) {
		misses__add(&misses, at->source->entry, at->source->weight);
		has_hitm |= at->source->entry->counts.hitm != 0;
		has_threads |= thread_key(at) != thread_key(samples);
		is_on_one_cpu &= at->sample->cpu == first->cpu;
	}
	if (!has_threads)
		return false;
	/* A line that stays in a core's own caches is not being taken from it. */
	if (!has_hitm && (count < FEWEST_LINE_SAMPLES || misses__are_negligible(&misses)))
		return false;
	/* The kernel has data for each CPU, which is meant to be used by all tasks that run there.
	 */
	if (!has_hitm && is_on_one_cpu &&
	    finder->profile->address_log.regions.items[first->region].space == KERNEL_SPACE)
		return false;
	line->is_on_one_cpu = is_on_one_cpu && misses.far == 0;
	add_samples(finder, &line->contention, samples, count, has_hitm);
	return true;
}

void shared_lines__find(const struct type_view *view, const struct affinity_groups *groups,
			void (*found)(void *context, const struct shared_line *line), void *context)
{
	struct finder finder = { .profile = view->profile };
	const struct line_sample *samples;

	for (size_t type = 0; type < view->types.len; type++) {
		for (u32 index = 0; index < groups[type].len; index++)
			add_group(&finder, view,
				  (struct source){ .viewed = &view->types.items[type],
						   .group = &groups[type].items[index],
						   .group_index = index });
	}
	vec__sort(&finder.samples, compare_samples);
	samples = finder.samples.items;
	for (size_t first = 0, end = 0; first < finder.samples.len; first = end) {
		struct shared_line line = { 0 };

		while (end < finder.samples.len && !compare_lines(&samples[first], &samples[end]))
			end++;
		if (examine(&finder, &samples[first], end - first, &line))
			found(context, &line);
		contention__deinit(&line.contention);
	}
	vec__deinit(&finder.samples);
	arena__deinit(&finder.arena);
}
