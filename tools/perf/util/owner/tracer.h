/* SPDX-License-Identifier: GPL-2.0-only */
/* One thread's way from a sample to its `struct owner`. trace.h explains how it is found. */
#ifndef UTIL_OWNER_TRACER_H
#define UTIL_OWNER_TRACER_H

#include "util/owner/functions.h"

struct tracer;

struct owner_question {
	u64 address;
	const struct call_frame *callers; /* NULL if no chain was recorded */
	enum sample_skid skid;
	enum owner_detail detail;
	bool may_skip_caller; /* as in `struct type_query` */
};

/* The next worker's. `shared` must outlive it. */
struct tracer *tracer__create(struct function_caches *shared);
/* Free it and its owners. Do so before the debug info is closed. */
void tracer__destroy(struct tracer *tracer);

/*
 * As infer__analyse(), for an object that the caches know. The result lasts until the next call.
 * Only the first tracer may be used with `is_alone`, and only while no other is in use.
 */
struct inference *tracer__analyse(struct tracer *tracer, struct object *object, u64 address,
				  bool is_alone);

/*
 * The owner of a sample in the function that tracer__analyse() gave last. NULL if the way leaves
 * that function and the tracer is not alone. If `text` is given, the way is appended to it, as
 * indented lines.
 */
const struct owner *tracer__find(struct tracer *tracer, const struct owner_question *question,
				 struct textbuf *text);

#endif
