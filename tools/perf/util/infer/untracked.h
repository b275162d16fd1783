/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Variables that GCC has not tracked: unnamed parameters, and all those of a function that
 * is too large for its tracking. Each has one register as its location for its whole scope,
 *
 *	struct thread *thread		DW_OP_reg5, all through an interpreter's main loop
 *
 * which is only where it is at some time. Such a location is a fact only if the register keeps one
 * value all through the scope. LLVM gives one register only to a variable that is always in it.
 */
#ifndef UTIL_INFER_UNTRACKED_H
#define UTIL_INFER_UNTRACKED_H

#include "util/infer/inference.h"

/* Set `infer->is_untracked`, for the function that has just been loaded. */
void infer__find_untracked(struct inference *infer);

#endif
