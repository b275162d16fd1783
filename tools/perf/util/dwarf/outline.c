// SPDX-License-Identifier: GPL-2.0-only
#include "util/dwarf/outline.h"

#include "util/limits.h"

/* Each entry's place follows from the one before, which hardware cannot prefetch. */
#define PREFETCH_DISTANCE 1024

struct sketch {
	struct outline outline;
	VEC(struct scope) scopes;
	bool is_flat;
};

void outlines__deinit(struct outlines *outlines)
{
	u64map__deinit(&outlines->by_unit);
	arena__deinit(&outlines->arena);
	pthread_mutex_destroy(&outlines->lock);
}

static u32 offset_of(const struct die *die)
{
	return MIN((u64)(die->addr - die->unit->start), UINT32_MAX);
}

void entry_list__add(struct entry_list *list, const struct die *die)
{
	if (offset_of(die) != UINT32_MAX)
		vec__push(list, offset_of(die));
}

static void add_entry(struct sketch *sketch, const struct die *die, int tag, bool is_in_class)
{
	struct entry_list *lists = sketch->outline.lists;

	switch (tag) {
	case DW_TAG_subprogram:
		if (die__has_code(die))
			entry_list__add(&lists[LIST_FUNCTIONS], die);
		return entry_list__add(&lists[is_in_class ? LIST_METHODS : LIST_SUBPROGRAMS], die);
	case DW_TAG_variable:
		return entry_list__add(
			&lists[die__has(die, DW_AT_location) ? LIST_PLACED_VARIABLES :
							       LIST_DECLARED_VARIABLES],
			die);
	case DW_TAG_structure_type:
	case DW_TAG_class_type:
	case DW_TAG_union_type:
		return entry_list__add(&lists[LIST_AGGREGATES], die);
	case DW_TAG_typedef:
		return entry_list__add(&lists[LIST_TYPEDEFS], die);
	case DW_TAG_array_type:
		return entry_list__add(&lists[LIST_ARRAYS], die);
	case DW_TAG_imported_unit:
		return entry_list__add(&lists[LIST_IMPORTS], die);
	case DW_TAG_base_type:
	case DW_TAG_pointer_type:
		sketch->outline.has_types = true;
	}
}

static void add_scope(struct sketch *sketch, const struct die *die, u32 parent, unsigned int depth);

/* Go into namespaces and classes, but not functions. Gives where the walk has ended. */
static struct die add_children(struct sketch *sketch, const struct die *parent, u32 scope,
			       unsigned int depth)
{
	bool is_class = dwarf_tag__is_aggregate(die__tag(parent)), is_template = false;
	struct die child = { 0 };

	for_each_child(child, parent) {
		int tag = die__tag(&child);

		__builtin_prefetch(child.addr +
				   MIN(child.unit->end - child.addr, PREFETCH_DISTANCE));
		add_entry(sketch, &child, tag, is_class);
		is_template |= dwarf_tag__is_template_parameter(tag);
		if (depth < MAX_UNIT_SCOPE_DEPTH &&
		    (tag == DW_TAG_namespace || tag == DW_TAG_module ||
		     (!sketch->is_flat && dwarf_tag__is_aggregate(tag))))
			add_scope(sketch, &child, scope, depth + 1);
	}
	if (is_template && !sketch->outline.has_simple_names)
		sketch->outline.has_simple_names = !strchr(die__name(parent) ?: "<", '<');
	return child;
}

static void add_scope(struct sketch *sketch, const struct die *die, u32 parent, unsigned int depth)
{
	size_t number = sketch->scopes.len + 1;
	struct die mark;

	vec__push(&sketch->scopes, (struct scope){ .start = offset_of(die), .parent = parent });
	mark = add_children(sketch, die, number, depth);
	if (mark.addr)
		sketch->scopes.items[number - 1].end = offset_of(&mark);
	else
		sketch->scopes.len = number - 1;
}

/* The caller holds the lock. */
static const struct outline *keep(struct outlines *outlines, const struct sketch *sketch)
{
	struct arena *arena = &outlines->arena;
	struct outline *outline = arena__copy(arena, &sketch->outline, sizeof(*outline));

	for (size_t i = 0; i < NR_OUTLINE_LISTS; i++)
		outline->lists[i].items = arena__copy_vec(arena, &outline->lists[i]);
	outline->scopes = arena__copy_vec(arena, &sketch->scopes);
	outline->nr_scopes = sketch->scopes.len;
	return outline;
}

const struct outline *outlines__find(struct outlines *outlines, const struct die *top, bool is_flat)
{
	struct sketch sketch = { .is_flat = is_flat };
	const struct outline *outline;

	pthread_mutex_lock(&outlines->lock);
	outline = u64map__get_pointer(&outlines->by_unit, (uintptr_t)top->addr);
	pthread_mutex_unlock(&outlines->lock);
	if (outline)
		return outline;
	/* Two threads may make the same one, which is cheaper than having one of them wait. */
	add_children(&sketch, top, 0, 0);
	pthread_mutex_lock(&outlines->lock);
	outline = u64map__get_pointer(&outlines->by_unit, (uintptr_t)top->addr) ?:
			  keep(outlines, &sketch);
	u64map__set_pointer(&outlines->by_unit, (uintptr_t)top->addr, outline);
	pthread_mutex_unlock(&outlines->lock);
	for (size_t i = 0; i < NR_OUTLINE_LISTS; i++)
		vec__deinit(&sketch.outline.lists[i]);
	vec__deinit(&sketch.scopes);
	return outline;
}

const struct scope *outline__scope_of(const struct outline *outline, const struct die *die)
{
	size_t low = 0, high = outline->nr_scopes;
	u32 offset = offset_of(die);

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (outline->scopes[middle].start < offset)
			low = middle + 1;
		else
			high = middle;
	}
	while (low && offset >= outline->scopes[low - 1].end)
		low = outline->scopes[low - 1].parent;
	return low ? &outline->scopes[low - 1] : NULL;
}
