/* SPDX-License-Identifier: GPL-2.0-only */
/* The pass over one recording's samples. Only util/profile/profile.c includes this. */
#ifndef UTIL_PROFILE_COLLECTOR_H
#define UTIL_PROFILE_COLLECTOR_H

#include "util/profile/profile.h"

struct profile *profile__collect(const struct profile_request *request, struct error *error);

/* Add the events and entries of the last of `profile->recordings`. */
int profile__read_recording(struct profile *profile, const struct profile_request *request,
			    struct error *error);

#endif
