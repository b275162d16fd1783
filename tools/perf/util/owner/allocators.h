/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A sample inside an allocator touches the allocator's own tables, which tell a user nothing. It is
 * work for whoever gets the memory, or gives it back. A garbage collector works for no one.
 */
#ifndef UTIL_OWNER_ALLOCATORS_H
#define UTIL_OWNER_ALLOCATORS_H

#include "util/owner/calls.h"
#include "util/owner/frames.h"

struct allocator_work {
	struct trace_frame *frame; /* of the allocator's function that was called, or NULL */
	enum allocation allocation;
	bool is_collector;
};

/* What the frame of a sample is a part of, going by its call chain. */
struct allocator_work allocator_work__find(struct frames *frames, struct trace_frame *sampled);

/* Whether a function, which may be NULL, is of Go's runtime. */
bool symbol__is_in_go_runtime(const struct symbol *function);

#endif
