/* SPDX-License-Identifier: GPL-2.0-only */
/* Why a profile's samples have no type, weighted by samples. */
#ifndef UTIL_PROFILE_UNKNOWNS_H
#define UTIL_PROFILE_UNKNOWNS_H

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

/* The profile must have PROFILE_TYPES. */
void unknowns__init(struct unknowns *unknowns, const struct profile *profile);
void unknowns__deinit(struct unknowns *unknowns);

#endif
