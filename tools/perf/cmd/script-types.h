/* SPDX-License-Identifier: GPL-2.0-only */
/* The fields type, typeoff, owner and path, and the closing note on samples with no type or no
 * symbol. */
#ifndef CMD_SCRIPT_TYPES_H
#define CMD_SCRIPT_TYPES_H

#include "lib/hash.h"
#include "util/profile/call-chains.h"
#include "util/profile/query.h"

/* A zeroed one is ready. Destroy it before closing the recording. */
struct script_types {
	enum skid_choice skid_choice;
	struct owner_rules owner_rules;
	int verbose; /* the note lists every cause */
	struct type_engine *engine;
	struct call_chains chains;
	struct arena arena;
	struct textbuf text;
	u64 nr_samples;
	VEC(struct unknown_count) unknowns;
	struct u64map unknown_index; /* from a cause's text to its place in `unknowns`, plus one */
};

/* Frees the engine, and the text last returned. */
void script_types__deinit(struct script_types *types);

/*
 * Count a sample. Returns the text of those four fields, valid until the next call; or NULL if
 * `fields` has none of them.
 */
const char *script_types__text(struct script_types *types, const struct sample *sample, u64 fields);

/* On stderr: how many samples had no type or no symbol, and why. Nothing if all had. */
void script_types__print_note(struct script_types *types);

#endif
