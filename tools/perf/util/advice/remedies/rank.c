// SPDX-License-Identifier: GPL-2.0-only
/* Run every kind of remedy, and order what they find by its gain. */
#include <string.h>

#include "util/advice/remedies/remedies.h"

/* Of two that would change one type, the earlier has it. */
static void (*const kinds[])(struct survey *) = {
	survey__find_separate, survey__find_prefetch, survey__find_embed,
	survey__find_split,    survey__find_shrink,   survey__find_reorder,
};

static int compare_gains(const void *left, const void *right)
{
	const struct remedy *a = left, *b = right;

	return COMPARE(b->gain_low + b->gain_high, a->gain_low + a->gain_high) ?:
		       strcmp(a->summary, b->summary);
}

static bool counts_time(const struct type_view *view)
{
	vec__for_each(event, &view->events) {
		if ((*event)->total.samples && !(*event)->is_clock &&
		    !strstr((*event)->name, "cycles"))
			return false;
	}
	return true;
}

void survey__rank_remedies(struct survey *survey)
{
	visits__init(&survey->visits, survey->view, survey->proposals);
	for (size_t index = 0; index < ARRAY_SIZE(kinds); index++)
		kinds[index](survey);
	vec__sort(&survey->remedies->ranked, compare_gains);
	survey->remedies->is_time = counts_time(survey->view);
	survey__find_reasons(survey);
	visits__deinit(&survey->visits);
}

void remedies__deinit(struct remedies *remedies)
{
	vec__for_each(remedy, &remedies->ranked) {
		vec__deinit(&remedy->fields);
		vec__deinit(&remedy->lines);
	}
	vec__deinit(&remedies->ranked);
	vec__deinit(&remedies->declined);
}
