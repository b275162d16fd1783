/* SPDX-License-Identifier: GPL-2.0-only */
/* What the registers point to when a function is called, and when it returns. */
#ifndef UTIL_INFER_ARGUMENTS_H
#define UTIL_INFER_ARGUMENTS_H

#include "util/debuginfo.h"

struct argument {
	struct type *pointee; /* NULL if the register holds no pointer, or that is not known */
	const char *name;
	bool is_object; /* it points to one object: the result, or a copy made for the call */
};

/* By place in the ABI's list of registers. The one after those is for its `indirect_result`. */
struct arguments {
	struct argument items[ABI_MAX_ARGUMENTS + 1];
};

/* The arguments of a C or C++ function that follows its prototype. */
void arguments__by_prototype(struct arguments *arguments, const struct object *object,
			     struct type *prototype);
/*
 * The arguments of a function whose every caller the compiler may have seen, so that it was free
 * to drop or split parameters. Only what their locations at its entry bear out is kept.
 */
void arguments__by_locations(struct arguments *arguments, const struct object *object,
			     const struct debug_function *function, bool is_clone);
/* What the `number`th result register points to after a call, or NULL. */
struct type *result__pointee(const struct object *object, struct type *prototype,
			     unsigned int number);

/* Whether its locations are those of unoptimized code: each variable has one place in memory. */
bool debug_function__is_unoptimized(const struct debug_function *function);

#endif
