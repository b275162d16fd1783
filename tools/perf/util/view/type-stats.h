/* SPDX-License-Identifier: GPL-2.0-only */
/* How well the engine did on a profile: what --type-stat and --insn-stat show. */
#ifndef UTIL_VIEW_TYPE_STATS_H
#define UTIL_VIEW_TYPE_STATS_H

#include "lib/strpool.h"
#include "util/view/type-view.h"

/* One kind of evidence for a type, or one reason for having none. */
struct outcome {
	const char *name, *description;
	u64 instructions, samples;
	bool is_ok; /* a kind of evidence; otherwise a failure, or no memory access */
};

struct insn_outcomes {
	const char *name;
	u64 good, bad; /* distinct instructions */
};

struct type_stats {
	VEC(struct outcome) outcomes;		/* those that occur, most samples first */
	VEC(struct insn_outcomes) instructions; /* the commonest first */
	u64 nr_ok, nr_bad, nr_samples;
	struct strpool names;
};

/* Count how each of the view's sampled instructions got its type, or why it did not. */
void type_stats__init(struct type_stats *stats, const struct type_view *view);
/* Free its lists. A zeroed `stats` is allowed. */
void type_stats__deinit(struct type_stats *stats);

#endif
