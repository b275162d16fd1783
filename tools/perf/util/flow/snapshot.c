// SPDX-License-Identifier: GPL-2.0-only
#include "util/flow/snapshot.h"

#include <string.h>

_Static_assert(MAX_GROUPS < 64, "each group needs a bit of a word");

static u64 groups_between(u32 first, u32 end)
{
	return BIT(ROUND_UP(end, GROUP_CELLS) / GROUP_CELLS) - BIT(first / GROUP_CELLS);
}

void cells__start(struct cells *cells, u32 nr_regs, u32 nr_slots)
{
	for_each_bit(group, cells->in_use | cells->changed) {
		memset(cells->terms + group * GROUP_CELLS, 0, sizeof(struct cell_group));
		cells->held[group] = 0;
	}
	cells->in_use =
		groups_between(0, nr_regs) | groups_between(FIRST_SLOT, FIRST_SLOT + nr_slots);
	cells->changed = 0;
	cells->last = (struct snapshot){ 0 };
	cells->copies.len = cells->lists.len = 0;
	vec__push(&cells->copies, (struct cell_group){ 0 });
}

void cells__deinit(struct cells *cells)
{
	vec__deinit(&cells->copies);
	vec__deinit(&cells->lists);
}

struct snapshot cells__save(struct cells *cells)
{
	u32 nr_groups;

	if (!cells->changed)
		return cells->last;
	cells->in_use |= cells->changed;
	nr_groups = 64 - __builtin_clzll(cells->in_use);
	vec__reserve(&cells->copies, cells->copies.len + nr_groups);
	for_each_bit(group, cells->changed) {
		cells->held[group] = cells->copies.len;
		memcpy(&cells->copies.items[cells->copies.len++],
		       cells->terms + group * GROUP_CELLS, sizeof(struct cell_group));
	}
	cells->changed = 0;
	cells->last = (struct snapshot){ cells->lists.len, nr_groups };
	vec__reserve(&cells->lists, cells->lists.len + nr_groups);
	memcpy(cells->lists.items + cells->lists.len, cells->held, nr_groups * sizeof(u32));
	cells->lists.len += nr_groups;
	return cells->last;
}

u64 cells__compare(const struct cells *cells, struct snapshot a, struct snapshot b)
{
	u64 differing = 0;

	for_each_bit(group, a.first == b.first && a.nr_groups == b.nr_groups ? 0 : cells->in_use)
		differing |=
			(u64)(cells__copy_of(cells, a, group) != cells__copy_of(cells, b, group))
			<< group;
	return differing;
}

void cells__restore(struct cells *cells, struct snapshot snapshot)
{
	for_each_bit(group, cells->changed | cells__compare(cells, cells->last, snapshot)) {
		cells->held[group] = cells__copy_of(cells, snapshot, group);
		memcpy(cells->terms + group * GROUP_CELLS, &cells->copies.items[cells->held[group]],
		       sizeof(struct cell_group));
	}
	cells->changed = 0;
	cells->last = snapshot;
}

void cells__copy_out(const struct cells *cells, struct snapshot snapshot, struct term *terms)
{
	for_each_bit(group, cells->in_use)
		memcpy(terms + group * GROUP_CELLS, cells__group(cells, snapshot, group),
		       sizeof(struct cell_group));
}
