/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The kernel walks frame pointers from wherever its interrupt arrived, and knows nothing of the
 * code there. So the first frames of its call chains can be wrong. This puts them right.
 */
#ifndef UTIL_RECORDING_CHAIN_REPAIR_H
#define UTIL_RECORDING_CHAIN_REPAIR_H

#include "util/dwarf/unwind.h"
#include "util/recording/sample.h"

/* What has been learnt of the code at each address. Zeroed, it is empty. */
struct chain_repairer {
	struct u64map sites;
	struct arena arena;
};

/* Free what it has learnt. */
void chain_repairer__deinit(struct chain_repairer *repairer);

/* A number that tells a function from all others; its .cold part has the same. 0 for NULL. */
u64 symbol__function_id(const struct symbol *symbol, const struct dso *dso);

/*
 * Both change `chain`, which is the sample's own and has room for two more entries, and
 * `sample->nr_callchain`. They may open objects.
 */

/* Add the caller that only the link register knows, or drop a link register that is stale. */
void sample__repair_link(struct sample *sample, u64 *chain, struct chain_repairer *repairer,
			 struct unwinder *unwinder);
/* Make the chain of a precise sample start at the sampled instruction. */
void sample__repair_start(struct sample *sample, u64 *chain, struct chain_repairer *repairer);

#endif
