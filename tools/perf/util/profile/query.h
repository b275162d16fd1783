/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * From a sample to the question that the engine is asked: how late the sample is, who called, and
 * which data address was seen. These rules exist once, for aggregated and for streamed samples.
 */
#ifndef UTIL_PROFILE_QUERY_H
#define UTIL_PROFILE_QUERY_H

#include "util/skid.h"

struct place;
struct sample;

/* `object` holds the sampled address, or is NULL. */
enum sample_skid sample__skid(const struct sample *sample, const struct object *object,
			      enum skid_choice choice);

/* The first return address in the sample's call chain, if it has one. */
bool sample__caller(const struct sample *sample, struct place *caller, u64 *return_address);

/* The address of the data that was touched, or 0 if the sample does not tell. */
u64 sample__data_address(const struct sample *sample);

/* Where that address is, if it is in a mapped file and so may be in a global variable. */
bool sample__static_data(const struct sample *sample, struct place *data);

/* All of the above. It locates addresses each time, so it is for streams, not for aggregating. */
struct type_query sample__type_query(const struct sample *sample, enum skid_choice choice);

#endif
