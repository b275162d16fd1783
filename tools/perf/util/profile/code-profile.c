// SPDX-License-Identifier: GPL-2.0-only
#include "util/profile/code-profile.h"

#include <string.h>

int code_profile__column(const struct code_profile *code, const struct profile_entry *entry)
{
	for (size_t i = 0; i < code->events.len; i++) {
		if (code->events.items[i] == &code->profile->events.items[entry->event])
			return (int)i;
	}
	return -1;
}

static struct sampled_function *find(const struct code_profile *code, const struct symbol *symbol)
{
	u64 position = u64map__get(&code->by_symbol, (uintptr_t)symbol);

	return position ? &code->functions.items[position - 1] : NULL;
}

const struct sampled_function *code_profile__find(const struct code_profile *code,
						  const struct symbol *symbol)
{
	return find(code, symbol);
}

static void add_entry(struct code_profile *code, const struct profile_entry *entry, int column)
{
	struct sampled_function *function = find(code, entry->code->symbol);

	if (!function) {
		function =
			vec__push(&code->functions,
				  (struct sampled_function){
					  .place = entry->code,
					  .counts = arena__array(&code->arena, struct sample_counts,
								 code->events.len),
				  });
		u64map__set(&code->by_symbol, (uintptr_t)entry->code->symbol, code->functions.len);
	}
	sample_counts__add(&function->counts[column], &entry->counts);
	vec__push(&function->entries, entry);
}

static int compare_heat(const void *left, const void *right)
{
	const struct sampled_function *a = left, *b = right;

	return COMPARE(b->counts->period, a->counts->period)	      ?:
		       strcmp(a->place->dso_path, b->place->dso_path) ?:
		       COMPARE(a->place->symbol->address, b->place->symbol->address);
}

void code_profile__init(struct code_profile *code, struct profile *profile, u32 first_event,
			u32 nr_events, bool skip_empty)
{
	*code = (struct code_profile){ .profile = profile };
	for (u32 i = first_event; i < first_event + nr_events; i++) {
		if (!skip_empty || profile->events.items[i].total.samples)
			vec__push(&code->events, &profile->events.items[i]);
	}
	vec__for_each(entry, &profile->entries) {
		int column = code_profile__column(code, entry);

		if (column >= 0 && entry->code->symbol)
			add_entry(code, entry, column);
	}
	vec__sort(&code->functions, compare_heat);
	for (size_t i = 0; i < code->functions.len; i++)
		u64map__set(&code->by_symbol, (uintptr_t)code->functions.items[i].place->symbol,
			    i + 1);
}

void code_profile__deinit(struct code_profile *code)
{
	vec__for_each(function, &code->functions)
		vec__deinit(&function->entries);
	vec__deinit(&code->functions);
	vec__deinit(&code->events);
	u64map__deinit(&code->by_symbol);
	arena__deinit(&code->arena);
}

double code_profile__overhead(const struct code_profile *code,
			      const struct sampled_function *function)
{
	double largest = 0;

	for (size_t i = 0; i < code->events.len; i++) {
		double percent = percent_of(function->counts[i].period,
					    code->events.items[i]->unfiltered.period);

		largest = MAX(largest, percent);
	}
	return largest;
}
