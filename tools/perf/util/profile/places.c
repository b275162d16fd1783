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

/*
 * Most frames only ever have one callee, and the others mostly have the same as last time. So a
 * frame enters the hash table only when a sibling takes its place as its caller's last callee.
 */
struct known_frame {
	struct profile_frame frame;
	struct place key;
	enum cpumode cpumode;
	bool is_indexed;
	struct known_frame *last_callee;
};

/* A frame as a sample gives it. */
struct chain_step {
	struct place key;
	struct frame frame;
	struct frame_branch branch;
};

struct wanted_frame {
	const struct place_table *table;
	const struct profile_frame *caller;
	const struct chain_step *step;
};

void place_table__deinit(struct place_table *table)
{
	vec__deinit(&table->places);
	hash_index__deinit(&table->place_index);
	u64map__deinit(&table->symbol_names);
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

static const char *intern(struct place_table *table, const char *name)
{
	return strpool__intern_lasting(&table->profile->names, name);
}

struct object *profile__shared_object(struct profile *profile, const struct dso *dso,
				      struct location location)
{
	const struct build_id *id = dso__build_id(dso);
	u64 key = hash__add_bytes(hash__add_string(0, dso->long_name), id->bytes, id->size);

	if (!id->size || object__region(location.object, location.address) == REGION_NONE)
		return location.object;
	if (!u64map__get(&profile->objects, key))
		u64map__set_pointer(&profile->objects, key, location.object);
	return u64map__get_pointer(&profile->objects, key);
}

static struct location in_shared_object(struct profile *profile, const struct wanted_place *wanted,
					struct location location)
{
	struct object *first = profile__shared_object(profile, wanted->key.dso, location);

	if (first == location.object)
		return location;
	return (struct location){ first, location.address,
				  wanted->is_data ?
					  object__find_variable(first, location.address) :
					  object__find_function(first, location.address) };
}

static const char *symbol_name_of(struct place_table *table, const struct location *location)
{
	u64 key = (uintptr_t)location->symbol;
	const char *name = u64map__get_pointer(&table->symbol_names, key);

	if (name || !location->symbol)
		return name;
	name = strpool__intern(&table->profile->names, table->request->keep_mangled ?
							       location->symbol->name :
							       location__symbol_name(location));
	u64map__set_pointer(&table->symbol_names, key, name);
	return name;
}

static struct profile_place locate(struct place_table *table, const struct wanted_place *wanted,
				   u64 runtime_address)
{
	const struct dso *dso = wanted->key.dso;
	struct location location =
		wanted->is_data ? place__locate_data(wanted->key) : place__locate(wanted->key);
	struct profile_place place;

	if (dso && location.object && table->request->nr_inputs > 1)
		location = in_shared_object(table->profile, wanted, location);
	place = (struct profile_place){
		.object = location.object,
		.address = location.address,
		.runtime_address = runtime_address,
		.symbol = location.symbol,
		.symbol_name = symbol_name_of(table, &location),
		.dso_name = intern(table, dso ? dso->name : "[unknown]"),
		.dso_path = intern(table, dso ? dso->long_name : "[unknown]"),
		.level = level_of(wanted->cpumode),
	};
	place.is_hidden = !wanted->is_data &&
			  ((table->request->hide_unresolved && !place.symbol) ||
			   !sample_filter__accepts_code(table->filter, place.dso_name,
							place.dso_path, place.symbol_name));
	return place;
}

bool known_place__uses_caller(struct known_place *known, enum sample_skid skid)
{
	const struct profile_place *place = &known->place;

	if (!(known->has_asked_caller & BIT(skid)) &&
	    type_query__uses_caller(place->object, place->symbol, place->address, skid))
		known->caller_matters |= BIT(skid);
	known->has_asked_caller |= BIT(skid);
	return known->caller_matters & BIT(skid);
}

static struct known_place *add_place(struct place_table *table, const struct wanted_place *wanted,
				     u64 runtime_address)
{
	struct known_place *known = arena__new(&table->profile->arena, struct known_place);

	*known = (struct known_place){
		.key = wanted->key,
		.cpumode = wanted->cpumode,
		.is_data = wanted->is_data,
		.last_entry = HASH_INDEX_NONE,
		.place = locate(table, wanted, runtime_address),
	};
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

static u64 hash_place(struct place place)
{
	return hash__add(hash__add(0, (uintptr_t)place.dso), place.offset);
}

void place_table__expect(const struct place_table *table, struct place place)
{
	hash_index__prefetch(&table->place_index, hash_place(place));
}

static struct known_place *intern_place(struct place_table *table,
					const struct wanted_place *wanted, u64 runtime_address)
{
	u64 hash = hash_place(wanted->key);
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

static bool frame__is(const struct known_frame *known, const struct chain_step *step)
{
	return known->key.offset == step->key.offset && known->key.dso == step->key.dso &&
	       known->cpumode == step->frame.cpumode &&
	       !memcmp(&known->frame.branch, &step->branch, sizeof(step->branch));
}

static bool is_wanted_frame(const void *context, u32 id)
{
	const struct wanted_frame *wanted = context;
	const struct known_frame *known = wanted->table->frames.items[id];

	return known->frame.caller == wanted->caller && frame__is(known, wanted->step);
}

static u64 hash_frame(const struct profile_frame *caller, struct place key,
		      struct frame_branch branch)
{
	return hash__add(hash__add(branch.cycles, (uintptr_t)caller), key.offset);
}

/*
 * Without frame pointers, a chain runs on through whatever the stack held. Such addresses are in no
 * mapping, come by the million and seldom recur, so finding them again would cost more than copies.
 */
static const struct profile_place *place_of_step(struct place_table *table,
						 const struct chain_step *step)
{
	struct wanted_place wanted = { table, step->key, step->frame.cpumode, false };
	struct profile_place place;

	if (step->key.dso || !table->stack.len /* the sampled address itself */)
		return &intern_place(table, &wanted, step->frame.address)->place;
	place = locate(table, &wanted, step->frame.address);
	return arena__copy(&table->profile->arena, &place, sizeof(place));
}

static struct known_frame *add_frame(struct place_table *table, const struct profile_frame *caller,
				     const struct chain_step *step)
{
	struct known_frame *known = arena__new(&table->profile->arena, struct known_frame);

	known->frame = (struct profile_frame){ place_of_step(table, step), caller, step->branch };
	known->key = step->key;
	known->cpumode = step->frame.cpumode;
	return known;
}

/* `last` is the callee that `caller` had last, or NULL if it has had none. */
static struct known_frame *intern_frame(struct place_table *table,
					const struct profile_frame *caller,
					struct known_frame *last, const struct chain_step *step)
{
	struct wanted_frame wanted = { table, caller, step };
	u32 id;

	if (!last)
		return add_frame(table, caller, step);
	if (frame__is(last, step))
		return last;
	if (!last->is_indexed) {
		hash_index__add(&table->frame_index,
				hash_frame(caller, last->key, last->frame.branch),
				table->frames.len);
		vec__push(&table->frames, last);
		last->is_indexed = true;
	}
	id = hash_index__find(&table->frame_index, hash_frame(caller, step->key, step->branch),
			      is_wanted_frame, &wanted);
	return id == HASH_INDEX_NONE ? add_frame(table, caller, step) : table->frames.items[id];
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
	struct known_frame *known = NULL, **last_callee = &table->last_outermost;
	struct frame frame;

	for (size_t depth = 0; depth < max_depth && frame_walk__next(&walk, &frame); depth++) {
		struct chain_step *step = vec__push_blank(&table->stack);

		step->key = thread__place(sample->thread, frame.cpumode, frame.address);
		step->frame = frame;
		step->branch = branch_at(sample, depth);
	}
	while (table->stack.len) {
		const struct chain_step *step = &vec__pop(&table->stack);

		known = intern_frame(table, known ? &known->frame : NULL, *last_callee, step);
		*last_callee = known;
		last_callee = &known->last_callee;
	}
	return known ? &known->frame : NULL;
}
