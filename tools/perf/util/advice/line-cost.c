// SPDX-License-Identifier: GPL-2.0-only
#include "util/advice/line-cost.h"

#include "util/view/type-layout.h"

/* A group with less than this share, such as the one that fills a table, makes nothing hot. */
#define HOT_GROUP_SHARE 0.01
/* With more than this share in such groups together, their members count as used. */
#define MOST_IN_COLD_GROUPS 0.1
#define MALLOC_ALIGNMENT 16
/* Starts closer together than this change a mean too little to be worth trying. */
#define SMALLEST_STEP 4

static void touches__add(struct touches *touches, struct touch touch)
{
	u64 key = hash__add(hash__add(hash__add(0, touch.piece), touch.offset), touch.size);

	if (u64map__get(&touches->known, key))
		return;
	u64map__set(&touches->known, key, true);
	vec__push(touches, touch);
}

static void touches__deinit(struct touches *touches)
{
	vec__deinit(touches);
	u64map__deinit(&touches->known);
}

static struct touch touch_of(const struct pieces *pieces, const struct typed_access *access)
{
	const struct data_member *members = pieces->type->members;
	u32 index = pieces->of_member[access->member];
	const struct data_member *array = data_type__array_around(pieces->type, access->member);
	const struct piece *piece = &pieces->items[index];
	const struct data_member *member = array ?: &members[access->member];
	struct byte_range bytes = data_member__bytes(member);

	if (members[piece->first].bit_size)
		return (struct touch){ index, 0, piece->size, false };
	/* The index is not known, so a short array counts whole. */
	if (array && (member->size > pieces->line_size || member->array_length <= 1))
		return (struct touch){ index, bytes.start - piece->offset, 0, true };
	if (!array && access->offset >= bytes.start && access->offset + access->size <= bytes.end)
		bytes = (struct byte_range){ access->offset, access->offset + access->size };
	return (struct touch){ index, bytes.start - piece->offset, bytes.end - bytes.start, false };
}

static void add_access(struct touches *touches, const struct pieces *pieces,
		       const struct typed_access *access)
{
	if (!access->member || (pieces->type->members[0].flags & DATA_MEMBER_ARRAY))
		return;
	touches__add(touches, touch_of(pieces, access));
	for (u32 index = pieces->of_member[access->member] + 1;
	     access->last_member && index <= pieces->of_member[access->last_member]; index++)
		touches__add(touches, (struct touch){ index, 0, pieces->items[index].size, false });
}

static void add_group(struct line_cost *cost, const struct pieces *pieces,
		      const struct affinity_group *group, double total_weight)
{
	struct group_touches *touches = vec__push(&cost->groups, (struct group_touches){ 0 });

	touches->share = total_weight > 0 ? group->weight / total_weight : 0;
	vec__for_each(each, &group->accesses) {
		add_access(&touches->all, pieces, each->access);
		if (each->is_likely)
			add_access(&touches->likely, pieces, each->access);
	}
	cost->nr_touches += touches->all.len + touches->likely.len;
	if (touches->share < HOT_GROUP_SHARE)
		return;
	cost->hot_weight += group->weight;
	vec__for_each(each, &group->accesses)
		cost->guess = cost->guess ?: each->is_likely ? each->access->guess : NULL;
	vec__for_each(touch, &touches->likely) {
		touches__add(&cost->all_hot, *touch);
		cost->is_hot[touch->piece] = true;
	}
	vec__for_each(touch, &touches->all)
		cost->is_used[touch->piece] = true;
}

/*
 * Many small groups, each too cold to count or not even kept, can add up to a hot member. It must
 * then not be taken for unused, and moved to a cold struct.
 */
static void add_sampled_pieces(struct line_cost *cost, const struct pieces *pieces,
			       const struct viewed_type *viewed)
{
	bool is_spread =
		cost->hot_weight < (1 - MOST_IN_COLD_GROUPS) * viewed->members[0].tally.weight;

	for (size_t index = 0; index < pieces->len; index++) {
		const struct piece *piece = &pieces->items[index];

		for (u32 member = piece->first; is_spread && member < piece->end; member++)
			cost->is_used[index] |= !viewed_member__is_cold(&viewed->members[member]);
	}
}

void line_cost__init(struct line_cost *cost, const struct pieces *pieces,
		     const struct viewed_type *viewed, const struct affinity_groups *groups)
{
	double total_weight = 0;

	*cost = (struct line_cost){ .is_hot = xcalloc(pieces->len + 1, sizeof(bool)),
				    .is_used = xcalloc(pieces->len + 1, sizeof(bool)) };
	vec__for_each(group, groups)
		total_weight += group->weight;
	vec__for_each(group, groups)
		add_group(cost, pieces, group, total_weight);
	add_sampled_pieces(cost, pieces, viewed);
}

void line_cost__deinit(struct line_cost *cost)
{
	vec__for_each(group, &cost->groups) {
		touches__deinit(&group->likely);
		touches__deinit(&group->all);
	}
	vec__deinit(&cost->groups);
	touches__deinit(&cost->all_hot);
	free(cost->is_hot);
	free(cost->is_used);
}

/*
 * The lines under the ranges, which are sorted, if the instance starts `start` bytes into a line.
 * With lines of 64, bytes 0-7 and 56-63 are one line at a start of 0, and two at a start of 8.
 */
static u64 count_from(const struct byte_range *ranges, size_t count, u64 start, u32 line_size)
{
	unsigned int shift = __builtin_ctz(line_size);
	u64 lines = 0, next_line = 0;

	for (size_t index = 0; index < count; index++) {
		u64 first = MAX((start + ranges[index].start) >> shift, next_line);
		u64 end = (start + ranges[index].end + line_size - 1) >> shift;

		if (end > first) {
			lines += end - first;
			next_line = end;
		}
	}
	return lines;
}

static int compare_starts(const void *left, const void *right)
{
	const struct byte_range *a = left, *b = right;

	return COMPARE(a->start, b->start);
}

/* The mean over the starts that an array gives, which are at most `largest_step` apart. */
static double count_lines(const struct touches *touches, const struct arrangement *arrangement,
			  u64 largest_step)
{
	u32 line_size = arrangement->pieces->line_size;
	u64 step = BIT(__builtin_ctzll(arrangement->size | largest_step));
	struct byte_range *ranges __autofree = xmalloc((touches->len + 1) * sizeof(*ranges));
	u64 lines = 0, nr_starts = 0, nr_somewhere = 0;
	size_t count = 0;

	vec__for_each(touch, touches) {
		u64 start = arrangement->placed[touch->piece].offset + touch->offset;

		nr_somewhere += touch->is_somewhere;
		if (touch->size)
			ranges[count++] = (struct byte_range){ start, start + touch->size };
	}
	qsort(ranges, count, sizeof(*ranges), compare_starts);
	for (u64 start = 0; start < line_size; start += MAX(step, SMALLEST_STEP), nr_starts++)
		lines += count_from(ranges, count, start, line_size);
	return (double)nr_somewhere + (double)lines / (double)nr_starts;
}

double touches__count_lines(const struct touches *touches, const struct arrangement *arrangement)
{
	return count_lines(touches, arrangement, arrangement->pieces->line_size);
}

struct lines_touched line_cost__measure(const struct line_cost *cost,
					const struct arrangement *arrangement)
{
	u64 heap_step = MAX(arrangement->pieces->type->members[0].alignment, MALLOC_ALIGNMENT);
	struct lines_touched lines = { 0 };
	double hot_share = 0;

	vec__for_each(group, &cost->groups) {
		lines.possible += group->share * count_lines(&group->all, arrangement, heap_step);
		if (group->share < HOT_GROUP_SHARE)
			continue;
		lines.likely += group->share * touches__count_lines(&group->likely, arrangement);
		hot_share += group->share;
	}
	lines.likely /= hot_share > 0 ? hot_share : 1;
	lines.all_hot = touches__count_lines(&cost->all_hot, arrangement);
	return lines;
}
