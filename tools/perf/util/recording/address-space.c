// SPDX-License-Identifier: GPL-2.0-only
#include "util/recording/address-space.h"

#include <string.h>

void maps__deinit(struct maps *maps)
{
	vec__deinit(&maps->list);
	maps->recent = (struct map){ 0 };
}

void address_space__finish_exec(struct address_space *space)
{
	/*
	 * An exec with no mapping after it: no program runs with nothing mapped, so the maps that
	 * came before it were the new program's, recorded out of order.
	 */
	if (!space->maps.list.len)
		maps__copy(&space->maps, &space->before_exec);
	maps__deinit(&space->before_exec);
}

void maps__copy(struct maps *to, const struct maps *from)
{
	maps__deinit(to);
	vec__for_each(map, &from->list)
		vec__push(&to->list, *map);
}

size_t maps__count_starting_by(const struct maps *maps, u64 address)
{
	return sorted__count_up_to(maps->list.items, maps->list.len, sizeof(struct map),
				   offsetof(struct map, start), address);
}

void maps__insert(struct maps *maps, struct map map)
{
	size_t first, past, nr_pieces = 0;
	struct map pieces[3], *list;

	if (map.start >= map.end)
		return;
	vec__reserve(&maps->list, maps->list.len + ARRAY_SIZE(pieces));
	list = maps->list.items;
	first = maps__count_starting_by(maps, map.start);
	if (first && list[first - 1].end > map.start)
		first--;
	past = maps__count_starting_by(maps, map.end - 1);

	/* Those from `first` to before `past` overlap it; the outer two may stick out. */
	if (first < past && list[first].start < map.start) {
		pieces[nr_pieces] = list[first];
		pieces[nr_pieces++].end = map.start;
	}
	if (map.dso)
		pieces[nr_pieces++] = map;
	if (first < past && list[past - 1].end > map.end) {
		struct map tail = list[past - 1];

		tail.offset += map.end - tail.start;
		tail.start = map.end;
		pieces[nr_pieces++] = tail;
	}
	memmove(&list[first + nr_pieces], &list[past], (maps->list.len - past) * sizeof(*list));
	memcpy(&list[first], pieces, nr_pieces * sizeof(*list));
	maps->list.len += nr_pieces - (past - first);
	maps->recent = (struct map){ 0 };
}

const struct map *maps__search(struct maps *maps, u64 address)
{
	const struct map *map = sorted__floor(maps->list.items, maps->list.len, start, address);

	if (!map || address >= map->end)
		return NULL;
	maps->recent = *map;
	return map;
}
