/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The data address that goes with a sample's question to the engine. In a global variable it can
 * name a type or a field where the code cannot.
 *
 * A loop over a large global array has a new address in every sample, and each would make an entry.
 * So once an instruction has had many, its function is analysed early, and one address stands in
 * for all that give the same answer.
 */
#ifndef UTIL_PROFILE_DATA_HINTS_H
#define UTIL_PROFILE_DATA_HINTS_H

#include "util/profile/places.h"

/* A zeroed one is empty. Both are by a hash of the instruction and the variable. */
struct data_hints {
	struct u64map stand_ins;  /* and of the offset in the type, if the address gives one */
	struct u64map nr_offsets; /* that have a stand-in */
};

/* The place to ask about for a sample at `code`. NULL if no address would help. */
const struct profile_place *data_hints__find(struct data_hints *hints, struct place_table *places,
					     const struct sample *sample, struct known_place *code,
					     enum sample_skid skid);

/* Free its tables. The places are the profile's. */
void data_hints__deinit(struct data_hints *hints);

#endif
