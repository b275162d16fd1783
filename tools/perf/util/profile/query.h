/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * From a sample to the question that the engine is asked: how late the sample is, who called, and
 * which data address was seen. These rules exist once, for aggregated and for streamed samples.
 */
#ifndef UTIL_PROFILE_QUERY_H
#define UTIL_PROFILE_QUERY_H

#include "util/addresses/finder.h"
#include "util/skid.h"

struct place;
struct sample;

/* How late the sample is. `object` holds the sampled address, or is NULL. */
enum sample_skid sample__skid(const struct sample *sample, const struct object *object,
			      enum skid_choice choice);

/*
 * Give the first return address in the call chain or, with no chain, in the link register. False if
 * there is none to trust.
 */
bool sample__caller(const struct sample *sample, struct place *caller, u64 *return_address);

/*
 * The sample itself or, if it has registers and no data address, a copy with the address that they
 * give. That holds until the next call. `*finder` starts NULL; the caller destroys it.
 */
const struct sample *sample__compute_address(const struct sample *sample,
					     struct address_finder **finder,
					     enum skid_choice choice);

/* Store up to `limit` return addresses in the same way, from the first outwards. Gives how many. */
size_t sample__callers(const struct sample *sample, struct place *callers, size_t limit);
/* Whether its chain is by frame pointers, and so lacks the caller of a function with no frame. */
bool sample__may_skip_caller(const struct sample *sample);

/* The address of the data that was touched, or 0 if the sample does not tell. */
u64 sample__data_address(const struct sample *sample);

/* Give where that address is. False unless it is in a mapped file, as global variables are. */
bool sample__static_data(const struct sample *sample, struct place *data);

/* All of the above. It locates addresses each time, so it is for streams, not for aggregating. */
struct type_query sample__type_query(const struct sample *sample, enum skid_choice choice);

#endif
