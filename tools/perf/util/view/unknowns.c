// SPDX-License-Identifier: GPL-2.0-only
#include "util/view/unknowns.h"

#include <string.h>

static const char *text_or_empty(const char *text)
{
	return text ? text : "";
}

static int compare_causes(const void *left, const void *right)
{
	const struct unknown_cause *a = left, *b = right;

	if (a->samples != b->samples)
		return COMPARE(b->samples, a->samples);
	if (a->failure != b->failure)
		return COMPARE(a->failure, b->failure);
	return strcmp(text_or_empty(a->detail), text_or_empty(b->detail));
}

/* False if the entry lacks nothing. */
static bool find_cause(const struct profile_entry *entry, struct unknown_cause *cause)
{
	const struct profile_place *code = entry->code;

	*cause = (struct unknown_cause){ .busiest = entry };
	if (entry->access) {
		cause->failure = entry->access->failure;
		cause->detail = entry->access->detail;
		return cause->failure != FAILURE_NONE;
	}
	if (code->object && !code->symbol)
		cause->detail = object__why_no_file(code->object);
	return cause->detail;
}

void unknowns__init(struct unknowns *unknowns, const struct profile *profile)
{
	struct u64map positions = { 0 }; /* hash of the cause -> its index + 1 */

	*unknowns = (struct unknowns){ 0 };
	vec__for_each(entry, &profile->entries) {
		struct unknown_cause found, *cause;
		u64 hash;

		if (entry->code->is_hidden)
			continue;
		unknowns->all_samples += entry->counts.samples;
		if (!find_cause(entry, &found))
			continue;
		hash = hash__add_string(found.failure, found.detail);
		if (!u64map__get(&positions, hash)) {
			vec__push(&unknowns->causes, found);
			u64map__set(&positions, hash, unknowns->causes.len);
		}
		cause = &unknowns->causes.items[u64map__get(&positions, hash) - 1];
		cause->samples += entry->counts.samples;
		if (entry->counts.samples > cause->busiest->counts.samples)
			cause->busiest = entry;
		unknowns->samples += entry->counts.samples;
	}
	u64map__deinit(&positions);
	vec__sort(&unknowns->causes, compare_causes);
}

void unknowns__deinit(struct unknowns *unknowns)
{
	vec__deinit(&unknowns->causes);
}
