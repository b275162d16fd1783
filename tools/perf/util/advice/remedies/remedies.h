/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The kinds of remedy, one in each file of this folder. To add one, write its file, declare it
 * below, and put it in the table `kinds` of rank.c. Every output shows it with no further change.
 * Its yield comes from measured edits: see scripts/bench-remedies.
 */
#ifndef UTIL_ADVICE_REMEDIES_REMEDIES_H
#define UTIL_ADVICE_REMEDIES_REMEDIES_H

#include "util/advice/layouts/layouts.h"
#include "util/advice/remedy.h"

/* What a new layout may break. */
#define LAYOUT_RISK                                                                                \
	"An ABI, a file format, casts or initialisers without field names may depend on the layout."

/* Each adds the remedies of its kind. Those that change a type leave alone one that `is_edited`. */
void survey__find_separate(struct survey *survey);
void survey__find_prefetch(struct survey *survey);
void survey__find_embed(struct survey *survey);
void survey__find_split(struct survey *survey);
void survey__find_shrink(struct survey *survey);
void survey__find_reorder(struct survey *survey);

/* After those, say why the hot data that is left has no remedy. */
void survey__find_reasons(struct survey *survey);

/* Fill `remedies`. The survey needs all but its `visits`. */
void survey__rank_remedies(struct survey *survey);
/* Free the lists. Their text is the survey's arena's. */
void remedies__deinit(struct remedies *remedies);

#endif
