// SPDX-License-Identifier: GPL-2.0-only
#include "cmd/no-types.h"

#include "lib/cli/message.h"
#include "lib/printable.h"
#include "util/type-names.h"

#define MAX_NAMES_OFFERED 5

struct candidate {
	const struct viewed_type *viewed;
	size_t distance;
};

static int compare_candidates(const void *left, const void *right)
{
	const struct candidate *a = left, *b = right;

	return COMPARE(a->distance, b->distance) ?: COMPARE(a->viewed, b->viewed);
}

static int offer_nearest(const struct type_view *view)
{
	struct textbuf names __cleanup(textbuf__deinit) = { 0 };
	struct arena arena __cleanup(arena__deinit) = { 0 };
	const char *pattern = view->options.pattern;
	VEC(struct candidate) candidates = { 0 };

	vec__for_each(viewed, &view->types) {
		if (!viewed->type->is_pseudo)
			vec__push(&candidates,
				  (struct candidate){ viewed,
						      data_type__distance(viewed->type, pattern) });
	}
	vec__sort(&candidates, compare_candidates);
	for (size_t index = 0; index < MIN(candidates.len, MAX_NAMES_OFFERED); index++) {
		const struct viewed_type *viewed = candidates.items[index].viewed;

		textbuf__printf(&names, "\n  %6.2f%%  %s", type_view__share(view, viewed),
				viewed->type->name);
	}
	vec__deinit(&candidates);
	return message__fail("no samples for type '%s'. The nearest sampled types are:%s",
			     printable(&arena, pattern), textbuf__text(&names));
}

static int list_pseudo_types(const struct type_view *view)
{
	struct textbuf names __cleanup(textbuf__deinit) = { 0 };

	vec__for_each(viewed, &view->types)
		textbuf__printf(&names, "%s%.1f%% %s", names.len ? ", " : "",
				type_view__share(view, viewed), viewed->type->name);
	return message__fail("no sample has a data type to show: %s", textbuf__text(&names));
}

int type_view__explain_empty(const struct type_view *view)
{
	vec__for_each(viewed, &view->types) {
		if (viewed->type->is_pseudo)
			continue;
		if (view->options.pattern)
			return offer_nearest(view);
		return message__fail(
			"no type has %g%% of the profile; the hottest, '%s', has %.2f%%. Lower --percent-limit",
			view->options.percent_limit, viewed->type->name,
			type_view__share(view, viewed));
	}
	return list_pseudo_types(view);
}
