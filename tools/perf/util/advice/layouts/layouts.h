/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The ways to lay a struct out anew, one in each file of this folder. Remedies choose among them.
 * For a type with no data addresses, the table `layouts` of util/advice/advice.c tries them in
 * order.
 */
#ifndef UTIL_ADVICE_LAYOUTS_LAYOUTS_H
#define UTIL_ADVICE_LAYOUTS_LAYOUTS_H

#include "util/advice/proposal.h"

struct layout_kind {
	const char *name;    /* as in JSON; two kinds that ask for the same edit may share one */
	const char *summary; /* a sentence: what to do, and why */
	/*
	 * Starts with `proposed` as it is today and `cold_half` empty. Rearranges them, and gives
	 * whether the result is worth the user's edit.
	 */
	bool (*propose)(struct proposal *proposal);
	/* It is tried only on types whose lines threads share; the others only on the rest. */
	bool ends_sharing;
};

extern const struct layout_kind layout_separate, layout_reorder, layout_split, layout_close_holes;
/* It has no `propose`: only a remedy knows that instances are the nodes of a walk. */
extern const struct layout_kind layout_split_node;

/* Start from today's layout, and give whether `layout` proposes another. */
static inline bool proposal__try(struct proposal *proposal, const struct layout_kind *layout)
{
	arrangement__assign(&proposal->proposed, &proposal->today);
	proposal->cold_half.len = 0;
	proposal->links_halves = false;
	return layout->propose(proposal);
}

#endif
