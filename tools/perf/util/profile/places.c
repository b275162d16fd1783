// SPDX-License-Identifier: GPL-2.0-only
#include "util/profile/places.h"

#include <string.h>

/* The kernel's own default for perf_event_max_stack. */
#define DEFAULT_MAX_STACK 127

struct wanted_place {
	const struct place_table *table;
	struct place key;
	u8 cpumode;
	bool is_data;
};

struct wanted_frame {
	const struct place_table *table;
	struct profile_frame frame;
};

void place_table__deinit(struct place_table *table)
{
	vec__deinit(&table->places);
	hash_index__deinit(&table->place_index);
	vec__deinit(&table->frames);
	hash_index__deinit(&table->frame_index);
	vec__deinit(&table->stack);
}

static char level_of(enum cpumode cpumode)
{
	switch (cpumode) {
	case CPUMODE_KERNEL:
		return 'k';
	case CPUMODE_USER:
		return '.';
	case CPUMODE_GUEST_KERNEL:
		return 'g';
	case CPUMODE_GUEST_USER:
		return 'u';
	default:
		return 'H';
	}
}

static struct profile_place locate(const struct wanted_place *wanted)
{
	struct strpool *names = &wanted->table->profile->names;
	const struct dso *dso = wanted->key.dso;
	struct location location =
		wanted->is_data ? place__locate_data(wanted->key) : place__locate(wanted->key);
	const char *symbol_name = location.symbol && wanted->table->request->keep_mangled ?
					  location.symbol->name :
					  location__symbol_name(&location);

	return (struct profile_place){
		.object = location.object,
		.address = location.address,
		.symbol = location.symbol,
		.symbol_name = symbol_name ? strpool__intern(names, symbol_name) : NULL,
		.dso_name = strpool__intern(names, dso ? dso->name : "[unknown]"),
		.dso_path = strpool__intern(names, dso ? dso->long_name : "[unknown]"),
		.level = level_of(wanted->cpumode),
	};
}

static u8 skids_that_use_caller(const struct profile_place *place)
{
	u8 skids = 0;

	for (enum sample_skid skid = SKID_NONE; place->symbol && skid <= SKID_TRAP; skid++)
		skids |= type_query__uses_caller(place->symbol, place->address, skid) << skid;
	return skids;
}

static struct known_place *add_place(struct place_table *table, const struct wanted_place *wanted,
				     u64 runtime_address)
{
	struct known_place *known = arena__new(&table->profile->arena, struct known_place);
	struct profile_place *place = &known->place;

	*known = (struct known_place){
		.key = wanted->key,
		.cpumode = wanted->cpumode,
		.is_data = wanted->is_data,
		.last_entry = HASH_INDEX_NONE,
		.place = locate(wanted),
	};
	place->runtime_address = runtime_address;
	if (!wanted->is_data) {
		place->is_hidden =
			(table->request->hide_unresolved && !place->symbol) ||
			!sample_filter__accepts_code(table->filter, place->dso_name,
						     place->dso_path, place->symbol_name);
		if (table->request->details & PROFILE_TYPES)
			known->caller_matters = skids_that_use_caller(place);
	}
	vec__push(&table->places, known);
	return known;
}

static bool is_wanted_place(const void *context, u32 id)
{
	const struct wanted_place *wanted = context;
	const struct known_place *known = wanted->table->places.items[id];

	return known->key.offset == wanted->key.offset && known->key.dso == wanted->key.dso &&
	       known->cpumode == wanted->cpumode && known->is_data == wanted->is_data;
}

static struct known_place *intern_place(struct place_table *table,
					const struct wanted_place *wanted, u64 runtime_address)
{
	u64 hash = hash__add(hash__add(0, (uintptr_t)wanted->key.dso), wanted->key.offset);
	u32 id = hash_index__find(&table->place_index, hash, is_wanted_place, wanted);

	if (id != HASH_INDEX_NONE)
		return table->places.items[id];
	hash_index__add(&table->place_index, hash, table->places.len);
	return add_place(table, wanted, runtime_address);
}

struct known_place *place_table__code(struct place_table *table, struct place place,
				      enum cpumode cpumode, u64 runtime_address)
{
	return intern_place(table, &(struct wanted_place){ table, place, cpumode, false },
			    runtime_address);
}

const struct profile_place *place_table__data(struct place_table *table, struct place place,
					      enum cpumode cpumode, u64 runtime_address)
{
	struct wanted_place wanted = { table, place, cpumode, true };

	return &intern_place(table, &wanted, runtime_address)->place;
}

static bool is_wanted_frame(const void *context, u32 id)
{
	const struct wanted_frame *wanted = context;
	const struct profile_frame *frame = wanted->table->frames.items[id];

	return frame->place == wanted->frame.place && frame->caller == wanted->frame.caller &&
	       !memcmp(&frame->branch, &wanted->frame.branch, sizeof(frame->branch));
}

static const struct profile_frame *intern_frame(struct place_table *table,
						const struct profile_place *place,
						const struct profile_frame *caller,
						struct frame_branch branch)
{
	struct wanted_frame wanted = { table, { place, caller, branch } };
	u64 hash = hash__add(hash__add(branch.cycles, (uintptr_t)caller), (uintptr_t)place);
	u32 id = hash_index__find(&table->frame_index, hash, is_wanted_frame, &wanted);

	if (id != HASH_INDEX_NONE)
		return table->frames.items[id];
	hash_index__add(&table->frame_index, hash, table->frames.len);
	return *vec__push(&table->frames,
			  arena__copy(&table->profile->arena, &wanted.frame, sizeof(wanted.frame)));
}

static struct frame_branch branch_at(const struct sample *sample, size_t depth)
{
	if (sample->chain_kind != CHAIN_OF_BRANCHES || depth / 2 >= sample->nr_branches)
		return (struct frame_branch){ .is_branch = sample->chain_kind == CHAIN_OF_CALLS };

	const struct branch_entry *branch = &sample->branches[depth / 2];

	if (depth % 2)
		return (struct frame_branch){ .is_branch = true, .cycles = branch->cycles };
	return (struct frame_branch){ .is_branch = true,
				      .predicted = branch->predicted,
				      .mispredicted = branch->mispredicted,
				      .aborted = branch->aborted };
}

const struct profile_frame *place_table__chain(struct place_table *table,
					       const struct sample *sample)
{
	size_t max_depth =
		table->request->max_stack ? table->request->max_stack : DEFAULT_MAX_STACK;
	struct frame_walk walk = sample__frames(sample);
	const struct profile_frame *chain = NULL;
	struct frame frame;

	while (table->stack.len < max_depth && frame_walk__next(&walk, &frame)) {
		struct place place = thread__place(sample->thread, frame.cpumode, frame.address);

		vec__push(&table->stack,
			  &place_table__code(table, place, frame.cpumode, frame.address)->place);
	}
	while (table->stack.len) {
		const struct profile_place *place = vec__pop(&table->stack);

		chain = intern_frame(table, place, chain, branch_at(sample, table->stack.len));
	}
	return chain;
}
