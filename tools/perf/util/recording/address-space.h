/* SPDX-License-Identifier: GPL-2.0-only */
/* The maps of one process, or of the kernel. */
#ifndef UTIL_RECORDING_ADDRESS_SPACE_H
#define UTIL_RECORDING_ADDRESS_SPACE_H

#include "util/recording/thread.h"

/*
 * Disjoint maps, in a tree whose nodes are shared between processes until one of them changes its
 * maps. So a fork costs nothing, and a new map costs the depth of the tree. Zeroed, it is empty.
 */
struct maps {
	struct map_node *root;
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
/* The last map that starts at or below `address`, or NULL. It holds until the next insertion. */
const struct map *maps__at_or_below(const struct maps *maps, u64 address);
/* Likewise the first that starts above it. */
const struct map *maps__above(const struct maps *maps, u64 address);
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
