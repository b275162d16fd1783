/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The container that a standard library's function was called on. What such a function keeps in
 * its own temporaries, as list::sort() does its nodes, or allocates and does not return, as a
 * stable sort does its buffer, is taken to be that container's.
 */
#ifndef UTIL_OWNER_RECEIVER_H
#define UTIL_OWNER_RECEIVER_H

#include "util/owner/steps.h"

/* As a guess, that container's owner if the frame's function has one; else `otherwise`. */
struct finding receiver__follow(struct trace *trace, struct trace_frame *frame,
				struct finding otherwise);
/* Whether a function is given this value as a parameter that it may write through. */
bool receiver__may_write(const struct inference *infer, u32 value);

#endif
