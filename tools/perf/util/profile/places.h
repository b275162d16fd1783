/* SPDX-License-Identifier: GPL-2.0-only */
/* One recording's distinct addresses and call chains, each located once and kept in its profile. */
#ifndef UTIL_PROFILE_PLACES_H
#define UTIL_PROFILE_PLACES_H

#include "util/profile/profile.h"
#include "util/recording/sample.h"

/* A place, with what the collector remembers of it. */
struct known_place {
	struct place key;
	u8 cpumode;
	bool is_data;
	bool is_sampled;		     /* and not only seen as a caller */
	u8 has_asked_caller, caller_matters; /* a bit for each enum sample_skid */
	u8 data_is_useless;		     /* likewise: the code alone names the field */
	u16 nr_data_hints;		     /* samples in a global variable, up to a bound */
	u32 last_entry; /* the one that its last sample went to, or HASH_INDEX_NONE */
	struct profile_place place;
};

/* Set the first three members and zero the rest. */
struct place_table {
	struct profile *profile;
	const struct profile_request *request;
	const struct sample_filter *filter;

	VEC(struct known_place *) places;
	struct hash_index place_index;
	struct u64map symbol_names; /* by the symbol */
	VEC(struct known_frame *) frames;
	struct hash_index frame_index;
	struct known_frame *last_outermost;
	VEC(struct chain_step) stack; /* scratch */
};

/* Free the table. Its places and frames are the profile's, and stay. */
void place_table__deinit(struct place_table *table);

/* The one record of an address of code, located on first sight. Never NULL. */
struct known_place *place_table__code(struct place_table *table, struct place place,
				      enum cpumode cpumode, u64 runtime_address);
/* A hint that it will soon be asked for this place. */
void place_table__expect(const struct place_table *table, struct place place);
/* As type_query__uses_caller(), for a place in code. */
bool known_place__uses_caller(struct known_place *known, enum sample_skid skid);
/* As place_table__code(), for an address of data, whose symbol is a variable. */
const struct profile_place *place_table__data(struct place_table *table, struct place place,
					      enum cpumode cpumode, u64 runtime_address);
/* The innermost frame of the sample's call chain, or NULL if it has none. */
const struct profile_frame *place_table__chain(struct place_table *table,
					       const struct sample *sample);

/*
 * A fleet's recordings name the same files, whose debug info must then be read only once. This
 * gives the first recording's object for a location in `dso`, which must have an object.
 */
struct object *profile__shared_object(struct profile *profile, const struct dso *dso,
				      struct location location);

#endif
