// SPDX-License-Identifier: GPL-2.0-only
#include "util/recording/machine.h"

#define CODE_PROBES 1024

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
	/*
	 * A 32-bit kernel shares the low 4 GiB with its processes, and its modules may lie below.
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

bool thread__shared_place(const struct thread *thread, u64 address, u64 *id, u64 *offset)
{
	const struct map *map = thread__find_map(thread, CPUMODE_USER, address);

	if (!map || !map->shared_id)
		return false;
	*id = map->shared_id;
	*offset = address + map->shared_bias;
	return true;
}

/* That stack is above every library. Only the vdso may follow it, closely, and then the kernel. */
bool thread__is_first_stack(const struct thread *thread, u64 stack_pointer)
{
	const struct map *next = maps__above(&thread->space->maps, stack_pointer);

	if (!next || thread__cpumode_of(thread, next->start) == CPUMODE_KERNEL)
		return true;
	return next->start - stack_pointer < FIRST_STACK_REACH && next->dso &&
	       next->dso->long_name[0] == '[' && strcmp(next->dso->long_name, "[heap]") != 0;
}

/*
 * Find what to add to a file offset in `code` to get a link-time address. The map's first and last
 * pages may hold other segments, for which that differs, so probe for an offset that is code.
 */
static bool find_code_shift(const struct map *code, struct dso_entry *entry)
{
	u64 size = code->end - code->start, address;
	struct object *object = dso__object(code->dso);

	for (u64 i = 0; i < CODE_PROBES && !entry->was_probed; i++) {
		u64 offset = code->offset + size / CODE_PROBES * i;

		if (object__address_of_offset(object, offset, &address) &&
		    object__region(object, address) == REGION_CODE) {
			entry->code_shift = address - offset;
			entry->has_code_shift = true;
			break;
		}
	}
	entry->was_probed = true;
	return entry->has_code_shift;
}

/* Whether `map` is the code of a program or library that has something at `address`. */
static bool reach_data(const struct map *map, u64 address, struct place *place)
{
	struct dso_entry *entry = dso__entry(map->dso);

	if (!find_code_shift(map, entry))
		return false;
	*place = map__place(map, address);
	place->offset += entry->code_shift;
	return object__region(entry->object, place->offset) != REGION_NONE;
}

/* The first map of a file's code from `map` on, going up or down. */
static const struct map *nearest_code(const struct maps *maps, const struct map *map, bool upwards)
{
	for (int i = 0; i < NEIGHBOURS_SEARCHED && map; i++) {
		if (map->is_executable && map->dso->kind == DSO_FILE)
			return map;
		map = upwards	 ? maps__above(maps, map->start) :
		      map->start ? maps__at_or_below(maps, map->start - 1) :
				   NULL;
	}
	return NULL;
}

static struct place place_user_data(struct maps *maps, u64 address)
{
	const struct map *below = maps__at_or_below(maps, address);
	const struct map *holder = below && address < below->end ? below : NULL;
	/* Data and .bss follow a file's code; read-only data may come before it. */
	const struct map *candidates[] = { nearest_code(maps, below, false),
					   nearest_code(maps, maps__above(maps, address), true) };
	struct place place;

	for (size_t i = 0; i < ARRAY_SIZE(candidates); i++) {
		const struct map *code = candidates[i];

		if (!code || MIN(address - code->start, code->start - address) > MAX_IMAGE_SIZE ||
		    (holder && holder->dso->kind == DSO_FILE && holder->dso != code->dso))
			continue;
		if (reach_data(code, address, &place))
			return place;
	}
	/*
	 * Outside any file's data. Give the run-time address: a file offset could pass for a
	 * link-time one.
	 */
	return (struct place){ holder ? holder->dso : NULL, address };
}

struct place thread__place_data(const struct thread *thread, u64 address)
{
	if (thread__cpumode_of(thread, address) == CPUMODE_KERNEL)
		return thread__place(thread, CPUMODE_KERNEL, address);
	return place_user_data(&thread->space->maps, address);
}
