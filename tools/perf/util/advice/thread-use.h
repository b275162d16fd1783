/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Which threads use which members of a type, from the code that each of them ran.
 *
 * This does not show that they use the same instance, so it is no evidence of sharing. It only
 * keeps a new layout from making things worse in case they do.
 */
#ifndef UTIL_ADVICE_THREAD_USE_H
#define UTIL_ADVICE_THREAD_USE_H

#include "util/view/affinity.h"
#include "util/advice/arrangement.h"
#include "util/advice/contention.h"

/* A field stands for a whole piece, by its first member. Free it with contention__deinit(). */
void contention__init_from_code(struct contention *contention, const struct type_view *view,
				const struct pieces *pieces, const struct affinity_groups *groups);

#endif
