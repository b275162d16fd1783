/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * New memory has no past, so its pointer is followed forward, to the member or variable that keeps
 * it. For `shop.title = name + suffix`:
 *
 *	operator new	returns it to _M_create(), which returns it to _M_mutate()
 *	_M_mutate()	stores it through `this`, which its callers show to be a temporary
 *	the temporary	is read back by the function that has it, and stored in shop.title
 */
#ifndef UTIL_OWNER_KEEPERS_H
#define UTIL_OWNER_KEEPERS_H

#include "util/owner/steps.h"

/* The keeper of the target's pointer; if there is none, a finding that has no owner. */
struct finding keepers__of_pointer(struct trace *trace, struct trace_frame *frame,
				   const struct target *target);
/* The same, by the function's own stores alone. */
struct finding keepers__of_stores(struct trace *trace, struct trace_frame *frame,
				  const struct target *target);
/* The same for a pointer that has been put at `place`, in a temporary. */
struct finding keepers__of_contents(struct trace *trace, struct trace_frame *frame,
				    const struct target *place);
/* The same for what a call returns in the result register with this number. */
caller_step keepers__of_result;

#endif
