// SPDX-License-Identifier: GPL-2.0-only
#include "util/recording/machine.h"

/* How many maps may lie between a file's code and its data. */
#define NEIGHBOURS_SEARCHED 8

static const struct map *find_kernel_map(struct machine *machine, u64 address)
{
	const struct map *image = &machine->kernel_image;

	return maps__find(&machine->kernel_maps, address)	       ?:
		       address >= image->start && address < image->end ? image :
									 NULL;
}

const struct map *thread__find_map(const struct thread *thread, enum cpumode cpumode, u64 address)
{
	struct address_space *space = thread->space;

	if (cpumode == CPUMODE_USER)
		return maps__find(&space->maps, address) ?:
							   maps__find(&space->before_exec, address);
	return cpumode == CPUMODE_KERNEL ? find_kernel_map(space->machine, address) : NULL;
}

struct place thread__place(const struct thread *thread, enum cpumode cpumode, u64 address)
{
	return map__place(thread__find_map(thread, cpumode, address), address);
}

enum cpumode thread__cpumode_of(const struct thread *thread, u64 address)
{
	u64 kernel_start = thread->space->machine->kernel_image.start;

	if ((s64)address < 0)
		return CPUMODE_KERNEL;
	/* A 32-bit kernel shares the low 4 GiB with its processes, and its modules may lie below.
	 */
	if (!kernel_start || (s64)kernel_start < 0 ||
	    thread__find_map(thread, CPUMODE_USER, address))
		return CPUMODE_USER;
	return address >= kernel_start ? CPUMODE_KERNEL : CPUMODE_USER;
}

struct place thread__place_any(const struct thread *thread, u64 address)
{
	return thread__place(thread, thread__cpumode_of(thread, address), address);
}

/* Whether the program or library that `map` is part of has something at `address`. */
static bool reach_data(const struct map *map, u64 address, struct place *place)
{
	struct object *object;

	if (map->dso->kind != DSO_FILE || !dso__entry(map->dso)->holds_code)
		return false;
	object = dso__object(map->dso);
	place->dso = map->dso;
	return object__address_in_mapping(object, map->start, map->offset, address,
					  &place->offset) &&
	       object__region(object, place->offset) != REGION_NONE;
}

static struct place place_user_data(const struct maps *maps, u64 address)
{
	const struct map *list = maps->list.items;
	const struct map *below = sorted__floor(list, maps->list.len, start, address);
	const struct map *holder = below && address < below->end ? below : NULL;
	size_t above = below ? below - list + 1 : 0;
	struct place place;

	/* Data and .bss follow the nearest file's code; read-only data may come before it. */
	for (size_t i = above; i > 0 && above - i < NEIGHBOURS_SEARCHED; i--) {
		if (list[i - 1].dso->kind != DSO_FILE)
			continue;
		if (reach_data(&list[i - 1], address, &place))
			return place;
		break;
	}
	if (!holder && above < maps->list.len && reach_data(&list[above], address, &place))
		return place;
	/* The run-time address, so that it is never taken for a link-time one. */
	return (struct place){ holder ? holder->dso : NULL, address };
}

struct place thread__place_data(const struct thread *thread, u64 address)
{
	if (thread__cpumode_of(thread, address) == CPUMODE_KERNEL)
		return thread__place(thread, CPUMODE_KERNEL, address);
	return place_user_data(&thread->space->maps, address);
}
