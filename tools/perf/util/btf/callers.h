/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The calls to a static function. DWARF lists call sites and BTF does not, so they are found in the
 * code. They are in the function's own unit, which the linker has kept together, so only the
 * functions nearby are decoded.
 */
#ifndef UTIL_BTF_CALLERS_H
#define UTIL_BTF_CALLERS_H

#include "lib/hash.h"
#include "lib/vec.h"
#include "util/object/object.h"

/* One thread's. A zeroed one is ready. */
struct call_index {
	struct u64map decoded; /* address of a function -> index of its first call + 1 */
	VEC(struct direct_call) calls;
};

/* Free what has been decoded. */
void call_index__deinit(struct call_index *index);

/* Store up to `limit` return addresses of calls to `callee`, nearest first, and return how many. */
size_t call_index__find(struct call_index *index, const struct object *object,
			const struct symbol *callee, u64 *return_addresses, size_t limit);

#endif
