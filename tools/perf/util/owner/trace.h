/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Following an address back to its owner. util/flow/ has recorded where each value came from, and
 * util/infer/ says which field each load was of. For `shop.big.find(key)->second`:
 *
 *	the access	v9 + 40		in a tree's node, a library's type: go on to v9
 *	v9		v7 or v8	a loop; v8 is loaded through v9 itself, and adds nothing
 *	v7		load v1 + 16	in a std::map, a library's type: go on to v1
 *	v1		an argument	go on in the caller, which passes its v3 + 48
 *	v3 + 48 + 16			in `struct Shop`, the program's own: the owner is Shop.big
 *
 * Nothing here knows any container. The same steps lead through indexes, through callees that
 * return a pointer, and through iterators and closures that carry one on the stack (stores.h). New
 * memory is followed forward (keepers.h).
 */
#ifndef UTIL_OWNER_TRACE_H
#define UTIL_OWNER_TRACE_H

#include "util/owner/allocators.h"
#include "util/owner/steps.h"

/* The owner of some bytes. All that it points to is in the arena of `frames`. */
struct finding trace__bytes(struct trace *trace, struct trace_frame *frame,
			    const struct target *target);
/* The same, leaving aside what the bytes are in: the owner of the pointer to them. */
struct finding trace__pointer(struct trace *trace, struct trace_frame *frame,
			      const struct target *target);
/* The owner of the memory that an allocator is getting or taking back. */
struct finding trace__allocation(struct trace *trace, const struct allocator_work *work);

#endif
