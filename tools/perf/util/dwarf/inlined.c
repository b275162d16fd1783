// SPDX-License-Identifier: GPL-2.0-only
#include "util/dwarf/inlined.h"

#include "util/limits.h"

#define NO_RANGE SIZE_MAX

struct inlined_range {
	u64 start, end;
	struct inlined_scope *scope;
	size_t around; /* the nearest earlier range that reaches past this one's start */
	int depth;
};

/* The linker leaves the entries of a function that it dropped, with addresses that start at 0. */
static bool was_dropped(const struct unit_tables *tables, struct die *function)
{
	struct address_range code;

	for_each_range(code, tables, function)
		return !code.low;
	return false;
}

static void add_children(struct inlined_index *index, const struct unit_tables *tables,
			 struct die *parent, struct inlined_scope *outer, int depth,
			 struct arena *arena)
{
	struct address_range code;
	struct die child;

	for_each_child(child, parent) {
		struct inlined_scope *scope = outer;
		int tag = die__tag(&child);

		if (tag == DW_TAG_subprogram && was_dropped(tables, &child))
			continue;
		if (tag == DW_TAG_subprogram)
			scope = NULL;
		if (tag == DW_TAG_inlined_subroutine) {
			scope = arena__new(arena, struct inlined_scope);
			*scope = (struct inlined_scope){ .die = child, .outer = outer };
			for_each_range(code, tables, &child) {
				if (code.low < code.high)
					vec__push(&index->ranges,
						  (struct inlined_range){ code.low, code.high,
									  scope, NO_RANGE, depth });
			}
		}
		if (depth < MAX_INLINED_DEPTH)
			add_children(index, tables, &child, scope, depth + 1, arena);
	}
}

static int compare_ranges(const void *left, const void *right)
{
	const struct inlined_range *a = left, *b = right;

	return COMPARE(a->start, b->start) ?: COMPARE(a->depth, b->depth);
}

/* From range `at` outwards, the first that holds an address which is not below its start. */
static size_t find_holder(const struct inlined_index *index, size_t at, u64 address)
{
	while (at != NO_RANGE && index->ranges.items[at].end <= address)
		at = index->ranges.items[at].around;
	return at;
}

void inlined_index__init(struct inlined_index *index, const struct unit_tables *tables,
			 struct die *unit, struct arena *arena)
{
	*index = (struct inlined_index){ 0 };
	add_children(index, tables, unit, NULL, 0, arena);
	vec__sort(&index->ranges, compare_ranges);
	for (size_t i = 1; i < index->ranges.len; i++)
		index->ranges.items[i].around =
			find_holder(index, i - 1, index->ranges.items[i].start);
}

void inlined_index__deinit(struct inlined_index *index)
{
	vec__deinit(&index->ranges);
}

struct inlined_scope *inlined_index__find(const struct inlined_index *index, u64 address)
{
	const struct inlined_range *last =
		sorted__floor(index->ranges.items, index->ranges.len, start, address);
	size_t at = last ? find_holder(index, last - index->ranges.items, address) : NO_RANGE;

	return at == NO_RANGE ? NULL : index->ranges.items[at].scope;
}
