// SPDX-License-Identifier: GPL-2.0-only
/*
 * The tree is a treap: in order by address from left to right, and by a pseudo-random priority from
 * top to bottom, which keeps it shallow whatever the order of insertion. A map is inserted by
 * splitting the tree at its start and its end, and joining the outer parts around it:
 *
 *	before		[a.......] [b] [c.......]
 *	split		[a..]   |   [..] [b] [c..]   |   [....]
 *	join		[a..]   [new..............]   [c...]
 *
 * Both steps change only the nodes on one path from the root, and copy those that are shared.
 */
#include "util/recording/address-space.h"

#include "lib/alloc.h"
#include "lib/hash.h"

struct map_node {
	struct map map;
	struct map_node *lower, *higher;
	u32 priority;
	u32 nr_users; /* parents, and trees whose root it is */
};

/* NULL for a map with no dso, which stands for a hole. */
static struct map_node *new_node(struct map map)
{
	struct map_node *node;

	if (!map.dso)
		return NULL;
	node = xmalloc(sizeof(*node));
	*node = (struct map_node){ map, .priority = hash__add(hash__add(0, map.start), map.end),
				   .nr_users = 1 };
	return node;
}

static struct map_node *hold(struct map_node *node)
{
	if (node)
		node->nr_users++;
	return node;
}

static void release(struct map_node *node)
{
	if (!node || --node->nr_users)
		return;
	release(node->lower);
	release(node->higher);
	free(node);
}

/* Exchange a node for one that the caller alone uses, and so may change. */
static struct map_node *unshare_node(struct map_node *node)
{
	struct map_node *copy;

	if (node->nr_users == 1)
		return node;
	node->nr_users--;
	copy = xmalloc(sizeof(*copy));
	*copy = (struct map_node){ node->map, hold(node->lower), hold(node->higher), node->priority,
				   1 };
	return copy;
}

/* All of `lower` lies below all of `higher`. Both are used up. */
static struct map_node *join(struct map_node *lower, struct map_node *higher)
{
	if (!lower || !higher)
		return lower ?: higher;
	if (lower->priority > higher->priority) {
		lower = unshare_node(lower);
		lower->higher = join(lower->higher, higher);
		return lower;
	}
	higher = unshare_node(higher);
	higher->lower = join(lower, higher->lower);
	return higher;
}

struct halves {
	struct map_node *lower, *higher;
	struct map tail; /* the upper part of a map that was cut in two; else it has no dso */
};

static struct halves split_nodes(struct map_node *node, u64 address)
{
	struct halves halves = { 0 };

	if (!node)
		return halves;
	node = unshare_node(node);
	if (node->map.start >= address) {
		halves = split_nodes(node->lower, address);
		node->lower = halves.higher;
		halves.higher = node;
		return halves;
	}
	halves = split_nodes(node->higher, address);
	node->higher = halves.lower;
	halves.lower = node;
	if (node->map.end > address) {
		halves.tail = node->map;
		halves.tail.offset += address - node->map.start;
		halves.tail.start = node->map.end = address;
	}
	return halves;
}

/* Use up a tree, and give what lies below `address` and what lies from there on. */
static struct halves split(struct map_node *root, u64 address)
{
	struct halves halves = split_nodes(root, address);

	halves.higher = join(new_node(halves.tail), halves.higher);
	return halves;
}

void maps__deinit(struct maps *maps)
{
	release(maps->root);
	*maps = (struct maps){ 0 };
}

void maps__copy(struct maps *to, const struct maps *from)
{
	struct map_node *root = hold(from->root);

	maps__deinit(to);
	to->root = root;
}

void maps__insert(struct maps *maps, struct map map)
{
	struct halves at_start, at_end;

	if (map.start >= map.end)
		return;
	at_start = split(maps->root, map.start);
	at_end = split(at_start.higher, map.end);
	release(at_end.lower);
	*maps = (struct maps){ .root = join(join(at_start.lower, new_node(map)), at_end.higher) };
}

const struct map *maps__at_or_below(const struct maps *maps, u64 address)
{
	const struct map *found = NULL;

	for (const struct map_node *node = maps->root; node;) {
		if (node->map.start > address) {
			node = node->lower;
			continue;
		}
		found = &node->map;
		node = address < found->end ? NULL : node->higher;
	}
	return found;
}

const struct map *maps__above(const struct maps *maps, u64 address)
{
	const struct map *found = NULL;

	for (const struct map_node *node = maps->root; node;) {
		if (node->map.start > address)
			found = &node->map;
		node = node->map.start > address ? node->lower : node->higher;
	}
	return found;
}

const struct map *maps__search(struct maps *maps, u64 address)
{
	const struct map *map = maps__at_or_below(maps, address);

	if (!map || address >= map->end)
		return NULL;
	maps->recent = *map;
	return map;
}

void address_space__finish_exec(struct address_space *space)
{
	/*
	 * An exec with no mapping after it: no program runs with nothing mapped, so the maps that
	 * came before it were the new program's, recorded out of order.
	 */
	if (!space->maps.root)
		maps__copy(&space->maps, &space->before_exec);
	maps__deinit(&space->before_exec);
}
