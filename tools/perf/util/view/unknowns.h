/* SPDX-License-Identifier: GPL-2.0-only */
/* Why a profile's samples have no type or no symbol, weighted by samples. */
#ifndef UTIL_VIEW_UNKNOWNS_H
#define UTIL_VIEW_UNKNOWNS_H

#include "util/profile/profile.h"

struct unknown_cause {
	enum failure failure;
	const char *detail; /* as in `struct typed_access` */
	u64 samples;
	const struct profile_entry *busiest;
};

struct unknowns {
	VEC(struct unknown_cause) causes; /* the commonest first */
	u64 samples;
	u64 all_samples; /* with a type or without */
};

/*
 * Group the samples that have no type by cause. Without PROFILE_TYPES, take those that have no
 * symbol for want of their file. The profile must outlive it.
 */
void unknowns__init(struct unknowns *unknowns, const struct profile *profile);
/* Free its list. */
void unknowns__deinit(struct unknowns *unknowns);

#endif
