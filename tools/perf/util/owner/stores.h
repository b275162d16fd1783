/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Iterators, slices and closures carry a pointer in a temporary on the stack. These steps find what
 * was stored there, by the function itself or by a callee that was given the address, and go on.
 */
#ifndef UTIL_OWNER_STORES_H
#define UTIL_OWNER_STORES_H

#include "util/owner/steps.h"

/* Go on from the pointer that the target, which is on the stack, holds at its instruction. */
struct finding stores__follow_contents(struct trace *trace, struct trace_frame *frame,
				       const struct target *target);
/* Go on from every pointer that the function stores at the target. */
struct finding stores__follow_all(struct trace *trace, struct trace_frame *frame,
				  const struct target *target);

#endif
