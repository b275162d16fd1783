/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A profile seen by function, for annotating code. It covers a run of the profile's events; every
 * `counts` in it and in its code views is an array with one item for each of them.
 */
#ifndef UTIL_VIEW_CODE_PROFILE_H
#define UTIL_VIEW_CODE_PROFILE_H

#include "util/profile/profile.h"
#include "util/view/source-files.h"

struct sampled_function {
	const struct profile_place *place; /* any one in it, for the symbol and names */
	struct sample_counts *counts;
	VEC(const struct profile_entry *) entries;
};

/* A function's code. `*size` is 0 if the object does not have it. */
const u8 *function_bytes(struct object *object, const struct symbol *symbol, size_t *size);

/* What every function's code is read with. It may serve several code profiles. */
struct code_reader {
	struct insn_text_style style;
	struct source_files files;
	bool keeps_mangled;
};

struct code_profile {
	struct profile *profile;
	VEC(const struct profile_event *) events;
	VEC(struct sampled_function) functions; /* hottest first, by `leading_event` */
	size_t leading_event;			/* in `events` */
	struct u64map by_symbol;		/* to an index in `functions`, plus 1 */
	struct arena arena;
};

/*
 * Group the entries of a run of events by function. With `skip_empty`, events that have no samples
 * are left out. The profile must outlive it.
 */
void code_profile__init(struct code_profile *code, struct profile *profile, u32 first_event,
			u32 nr_events, bool skip_empty);
/* Free it. Its code views must be destroyed first. */
void code_profile__deinit(struct code_profile *code);

/* A function's samples, or NULL if it has none. */
const struct sampled_function *code_profile__find(const struct code_profile *code,
						  const struct symbol *symbol);

/* Where an entry's event is in `events`, or -1. */
int code_profile__column(const struct code_profile *code, const struct profile_entry *entry);

/* The function's largest share of any of the events, in percent. */
double code_profile__overhead(const struct code_profile *code,
			      const struct sampled_function *function);

#endif
