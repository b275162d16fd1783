// SPDX-License-Identifier: GPL-2.0-only
/* The way from one sampled function to the next: the first screen of `perf annotate`. */
#include <string.h>

#include "ui/tui/session.h"

/* The first function from `index` on, by `step`, that is wanted and whose code can be read. */
static size_t find_readable(const struct tui *tui, const char *symbol, size_t index, int step)
{
	for (; index < tui->code.functions.len; index += step) {
		const struct sampled_function *function = &tui->code.functions.items[index];
		struct error error;

		if ((!symbol || !strcmp(symbol, function->place->symbol_name)) &&
		    code_profile__overhead(&tui->code, function) >= tui->options.percent_limit &&
		    !code_view__check(function->place->object, function->place->symbol, &error))
			return index;
	}
	return SIZE_MAX;
}

/* Past either end of the functions are the other events'. False if there is nothing to show. */
static bool move_on(struct tui *tui, const char *symbol, size_t *index, int step)
{
	*index = find_readable(tui, symbol, *index + step, step);
	for (size_t tries = 0; *index == SIZE_MAX && tries < tui->profile->events.len; tries++) {
		tui__switch_events(tui, step < 0);
		*index = find_readable(tui, symbol, step < 0 ? tui->code.functions.len - 1 : 0,
				       step);
	}
	return *index != SIZE_MAX;
}

int tui__annotate_code(const struct tui_request *request, const char *symbol)
{
	struct tui tui __cleanup(tui__deinit);
	size_t index = SIZE_MAX;
	int key;

	tui__init(&tui, request, NULL, browse_fields);
	if (!move_on(&tui, symbol, &index, 1))
		return TUI_NOTHING_TO_SHOW;
	if (tui__start(&tui, request))
		return EXIT_FAILURE;
	while ((key = browse_function(&tui, index, !symbol && tui.code.functions.len > 1)) !=
	       BROWSER_CLOSED)
		move_on(&tui, symbol, &index, key == '<' ? -1 : 1);
	return EXIT_SUCCESS;
}
