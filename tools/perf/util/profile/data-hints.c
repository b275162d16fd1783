// SPDX-License-Identifier: GPL-2.0-only
#include "util/profile/data-hints.h"

/* After this many samples in globals, an instruction's function is analysed early. */
#define MANY_SAMPLES 256

static struct typed_access ask(struct place_table *places, const struct known_place *code,
			       enum sample_skid skid, struct location data)
{
	struct type_query query = { .code = { code->place.object, code->place.address },
				    .data = { data.object, data.address },
				    .skid = skid };
	struct typed_access answer;

	type_engine__resolve_one(places->profile->engine, &query, &answer);
	return answer;
}

/* How far the access is past the same field in element 0 of the arrays that it is in. */
static u64 distance_from_first_element(const struct typed_access *answer)
{
	const struct data_member *member = &answer->type->members[answer->member];
	u64 distance = answer->offset - member->offset;

	return distance >= member->size || member->flags & DATA_MEMBER_ARRAY ? distance : 0;
}

const struct profile_place *data_hints__find(struct data_hints *hints, struct place_table *places,
					     const struct sample *sample, struct known_place *code,
					     enum sample_skid skid)
{
	const struct profile_place *stand_in;
	u64 address = sample__data_address(sample), pair, key, nr_offsets;
	struct typed_access answer;
	struct location data;
	struct place place;

	if (code->data_is_useless & BIT(skid) || !sample__static_data(sample, &place))
		return NULL;
	data = place__locate_data(place);
	if (!data.symbol)
		return NULL;
	if (code->nr_data_hints < MANY_SAMPLES) {
		code->nr_data_hints++;
		return place_table__data(places, place, sample->cpumode, address);
	}
	key = pair = hash__add(hash__add(skid, (uintptr_t)code), (uintptr_t)data.symbol);
	stand_in = u64map__get_pointer(&hints->stand_ins, pair);
	if (stand_in)
		return stand_in;

	answer = ask(places, code, skid, (struct location){ 0 });
	if (!typed_access__uses_data_address(&answer)) {
		code->data_is_useless |= BIT(skid); /* the code alone names the field */
		return NULL;
	}
	/* If even the address names no field, as in an array of scalars, one will do for all. */
	answer = ask(places, code, skid, data);
	nr_offsets = u64map__get(&hints->nr_offsets, pair);
	if (!typed_access__uses_data_address(&answer)) {
		u64 distance =
			nr_offsets < MAX_HINTED_OFFSETS ? 0 : distance_from_first_element(&answer);

		place.offset -= distance;
		address -= distance;
		key = hash__add(hash__add(pair, (uintptr_t)answer.type), answer.offset - distance);
		stand_in = u64map__get_pointer(&hints->stand_ins, key);
	}
	if (!stand_in) {
		stand_in = place_table__data(places, place, sample->cpumode, address);
		u64map__set_pointer(&hints->stand_ins, key, stand_in);
		u64map__set(&hints->nr_offsets, pair, nr_offsets + 1);
	}
	return stand_in;
}

void data_hints__deinit(struct data_hints *hints)
{
	u64map__deinit(&hints->stand_ins);
	u64map__deinit(&hints->nr_offsets);
}
