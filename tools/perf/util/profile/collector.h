/* SPDX-License-Identifier: GPL-2.0-only */
/* The one pass over the samples, which counts them in the entries of a profile. */
#ifndef UTIL_PROFILE_COLLECTOR_H
#define UTIL_PROFILE_COLLECTOR_H

#include "util/profile/profile.h"

/*
 * Read the request's inputs, and find types if it asks for them. NULL and `error` if an input
 * cannot be read or a filter is malformed. Free the result with profile__destroy().
 */
struct profile *profile__collect(const struct profile_request *request, struct error *error);

#endif
