/* SPDX-License-Identifier: GPL-2.0-only */
/* The maps of one process, or of the kernel. */
#ifndef UTIL_RECORDING_ADDRESS_SPACE_H
#define UTIL_RECORDING_ADDRESS_SPACE_H

#include "lib/vec.h"
#include "util/recording/thread.h"

/* Sorted and disjoint. A zeroed one is empty. */
struct maps {
	VEC(struct map) list;
	struct map recent; /* a copy of the last one found, which is nearly always the next too */
};

struct address_space {
	struct maps maps;
	/* Until exec() returns to user space, the user's frames are still in the old program. */
	struct maps before_exec;
	struct machine *machine;
	u32 nr_threads; /* that are alive */
};

/* Drop the old program's maps. Call at the first sample in user space after an exec(). */
void address_space__finish_exec(struct address_space *space);

/* Free the maps, and leave them empty. */
void maps__deinit(struct maps *maps);
/* Replace the maps of `to` by those of `from`. */
void maps__copy(struct maps *to, const struct maps *from);
/* The new map replaces whatever parts of others it overlaps. One with no dso leaves a hole. */
void maps__insert(struct maps *maps, struct map map);
/* How many maps start at or below `address`. */
size_t maps__count_starting_by(const struct maps *maps, u64 address);
/* The slow path of maps__find(). */
const struct map *maps__search(struct maps *maps, u64 address);

/* The map that holds `address`, or NULL. The pointer holds until the next search. */
static inline const struct map *maps__find(struct maps *maps, u64 address)
{
	if (address - maps->recent.start < maps->recent.end - maps->recent.start)
		return &maps->recent;
	return maps__search(maps, address);
}

/* The place of a run-time address in `map`, which may be NULL: nothing is mapped there. */
static inline struct place map__place(const struct map *map, u64 address)
{
	return map ? (struct place){ map->dso, address - map->start + map->offset } :
		     (struct place){ NULL, address };
}

#endif
