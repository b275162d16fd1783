// SPDX-License-Identifier: GPL-2.0-only
#include "util/profile/address-log.h"

#include <string.h>

#include "util/limits.h"
#include "util/recording/sample.h"

/* Bytes below and above the stack pointer that are taken to be stack. */
#define RED_ZONE 512
#define STACK_REACH (16 << 10)

static u64 random_below(struct address_log *log, u64 bound)
{
	return hash__add(hash__add(0, ++log->random_state), 0) % bound;
}

static size_t reservoir_limit(const struct address_log *log)
{
	return MAX_ADDRESS_SAMPLES >> log->nr_halvings;
}

/* Drop samples at random, so that what is left is still a uniform sample. */
static void shrink(struct address_log *log, struct address_reservoir *reservoir)
{
	if (reservoir->capacity <= reservoir_limit(log))
		return;
	for (; reservoir->len > reservoir_limit(log); log->nr_kept--) {
		size_t dropped = random_below(log, reservoir->len);

		reservoir->items[dropped] = vec__pop(reservoir);
	}
	reservoir->capacity = reservoir->len;
	reservoir->items =
		xreallocarray(reservoir->items, reservoir->len, sizeof(*reservoir->items));
}

/* Of memory that is neither a file's data nor shared. The names are the kernel's. */
static enum memory_kind kind_of_mapping(const struct dso *dso)
{
	if (!dso)
		return MEMORY_UNKNOWN;
	if (dso->kind != DSO_MEMORY && dso->kind != DSO_JIT)
		return MEMORY_MAPPING;
	return strncmp(dso->long_name, "[stack", strlen("[stack")) ? MEMORY_HEAP : MEMORY_STACK;
}

/*
 * By the sampled stack pointer. Nothing lies above a process's first stack, but any other
 * has other memory right after it.
 */
static bool is_on_stack(const struct sample *sample, u64 address)
{
	u64 distance = address - (sample->stack_pointer - RED_ZONE);

	if (!sample->stack_pointer || distance >= FIRST_STACK_REACH)
		return false;
	return distance < STACK_REACH ||
	       (sample->pid == sample->tid && sample->cpumode == CPUMODE_USER &&
		thread__is_first_stack(sample->thread, sample->stack_pointer));
}

static struct memory_region describe_region(struct address_log *log, const struct sample *sample,
					    u64 address)
{
	bool is_kernel = thread__cpumode_of(sample->thread, address) == CPUMODE_KERNEL;
	struct memory_region region = { .space = is_kernel ? KERNEL_SPACE : (u32)sample->pid };
	struct location location = { 0 };
	struct place place;
	u64 id, offset;

	if (thread__shared_place(sample->thread, address, &id, &offset))
		return (struct memory_region){ id, offset - address, NULL, MEMORY_MAPPING };
	place = thread__place_data(sample->thread, address);
	region.kind = kind_of_mapping(place.dso);
	if (region.kind == MEMORY_MAPPING)
		location = place__locate_data(place);
	if (location.symbol)
		region.variable =
			strpool__intern_lasting(&log->names, location__symbol_name(&location));
	if (location.symbol ||
	    (location.object && object__region(location.object, location.address) != REGION_NONE))
		region.kind = MEMORY_GLOBAL;
	else if (region.kind != MEMORY_MAPPING && is_on_stack(sample, address))
		region.kind = MEMORY_STACK;
	else if (is_kernel)
		region.kind = MEMORY_HEAP; /* its map may reach far past its image */
	return region;
}

static u32 find_region(struct address_log *log, const struct sample *sample, u64 address)
{
	struct memory_region region = describe_region(log, sample, address);
	u64 hash = hash__add(
		hash__add(hash__add(region.kind, (uintptr_t)region.variable), region.space),
		region.bias);

	if (!u64map__get(&log->region_ids, hash)) {
		vec__push(&log->regions, region);
		u64map__set(&log->region_ids, hash, log->regions.len);
	}
	return u64map__get(&log->region_ids, hash) - 1;
}

void address_log__add(struct address_log *log, struct address_reservoir **own,
		      const struct sample *sample, u64 address)
{
	struct address_reservoir *reservoir = *own;
	size_t slot;

	if (!reservoir) {
		reservoir = *own = xcalloc(1, sizeof(*reservoir));
		vec__push(&log->reservoirs, reservoir);
	}
	reservoir->nr_seen++;
	if (reservoir->len < reservoir_limit(log)) {
		vec__reserve(reservoir, reservoir->len + 1);
		slot = reservoir->len++;
		log->nr_kept++;
	} else {
		slot = random_below(log, reservoir->nr_seen);
	}
	if (slot >= reservoir->len)
		return;
	reservoir->items[slot] = (struct address_sample){
		address,     sample->phys_addr, sample->time, find_region(log, sample, address),
		sample->cpu,
	};
	while (log->nr_kept > MAX_ADDRESS_SAMPLES && reservoir_limit(log) > 1) {
		log->nr_halvings++;
		vec__for_each(each, &log->reservoirs)
			shrink(log, *each);
	}
}

void address_log__deinit(struct address_log *log)
{
	vec__for_each(reservoir, &log->reservoirs) {
		vec__deinit(*reservoir);
		free(*reservoir);
	}
	vec__deinit(&log->reservoirs);
	vec__deinit(&log->regions);
	u64map__deinit(&log->region_ids);
	strpool__deinit(&log->names);
}
