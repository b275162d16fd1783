/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The kinds of advice, one in each file of this folder. To add one, write its file, declare it
 * below, and put it in the table `kinds` of util/advice/advice.c, which tries them in order. Every
 * output shows it with no further change.
 */
#ifndef UTIL_ADVICE_KINDS_KINDS_H
#define UTIL_ADVICE_KINDS_KINDS_H

#include "util/advice/proposal.h"

struct advice_kind {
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

extern const struct advice_kind advice_separate, advice_reorder, advice_split, advice_close_holes;

#endif
