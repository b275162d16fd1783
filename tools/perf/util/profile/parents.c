// SPDX-License-Identifier: GPL-2.0-only
#include "util/profile/parents.h"

enum verdict {
	UNTRIED,
	MATCHES,
	DIFFERS,
};

/* Names are interned, and a pattern is slow, so each name is tried once. */
static bool matches(const char *name, const regex_t *pattern, struct u64map *verdicts)
{
	if (name && u64map__get(verdicts, (uintptr_t)name) == UNTRIED)
		u64map__set(verdicts, (uintptr_t)name,
			    regexec(pattern, name, 0, NULL, 0) ? DIFFERS : MATCHES);
	return name && u64map__get(verdicts, (uintptr_t)name) == MATCHES;
}

void profile__find_parents(struct profile *profile, const regex_t *pattern)
{
	struct u64map verdicts __cleanup(u64map__deinit) = { 0 };

	vec__for_each(entry, &profile->entries) {
		const struct profile_frame *frame = entry->details->chain;

		while (frame && !matches(frame->place->symbol_name, pattern, &verdicts))
			frame = frame->caller;
		entry->details->parent = frame ? frame->place->symbol_name : NULL;
	}
}
