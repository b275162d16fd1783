// SPDX-License-Identifier: GPL-2.0-only
#include "util/view/code-profile.h"

#include <string.h>

#include "util/view/events.h"

const u8 *function_bytes(struct object *object, const struct symbol *symbol, size_t *size)
{
	const u8 *bytes = object__bytes(object, symbol->address, size);

	*size = bytes ? MIN(*size, MAX(symbol->size, 1)) : 0;
	return bytes;
}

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

/* Each recording has its own objects, but a function that has not changed is shown once. */
static bool is_same_function(const struct profile_place *a, const struct profile_place *b)
{
	size_t a_size, b_size;
	const u8 *a_bytes = function_bytes(a->object, a->symbol, &a_size);
	const u8 *b_bytes = function_bytes(b->object, b->symbol, &b_size);

	return !strcmp(a->dso_path, b->dso_path) && a->symbol->address == b->symbol->address &&
	       a_size && a_size == b_size && !memcmp(a_bytes, b_bytes, a_size);
}

/* `by_location` is as `by_symbol`, but by a hash of the path and the address. */
static struct sampled_function *add_function(struct code_profile *code,
					     const struct profile_place *place,
					     struct u64map *by_location)
{
	u64 location = hash__add_string(place->symbol->address, place->dso_path);
	u64 position = u64map__get(by_location, location);

	if (!position || !is_same_function(code->functions.items[position - 1].place, place)) {
		struct sample_counts *counts =
			arena__array(&code->arena, struct sample_counts, code->events.len);

		vec__push(&code->functions,
			  (struct sampled_function){ .place = place, .counts = counts });
		position = code->functions.len;
		u64map__set(by_location, location, position);
	}
	u64map__set(&code->by_symbol, (uintptr_t)place->symbol, position);
	return &code->functions.items[position - 1];
}

static void add_entries(struct code_profile *code)
{
	struct u64map by_location __cleanup(u64map__deinit) = { 0 };

	vec__for_each(entry, &code->profile->entries) {
		int column = code_profile__column(code, entry);
		struct sampled_function *function;

		if (column < 0 || !entry->code->symbol)
			continue;
		function = find(code, entry->code->symbol) ?:
				   add_function(code, entry->code, &by_location);
		sample_counts__add(&function->counts[column], &entry->counts);
		vec__push(&function->entries, entry);
	}
}

static int compare_heat(const void *left, const void *right, void *context)
{
	size_t event = *(const size_t *)context;
	const struct sampled_function *a = left, *b = right;

	return COMPARE(b->counts[event].period, a->counts[event].period) ?:
		       strcmp(a->place->dso_path, b->place->dso_path)	 ?:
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
	add_entries(code);
	code->leading_event = profile__leading_event(profile, code->events.items, code->events.len);
	if (code->functions.len)
		qsort_r(code->functions.items, code->functions.len, sizeof(*code->functions.items),
			compare_heat, &code->leading_event);
	for (size_t i = 0; i < code->functions.len; i++) {
		vec__for_each(entry, &code->functions.items[i].entries)
			u64map__set(&code->by_symbol, (uintptr_t)(*entry)->code->symbol, i + 1);
	}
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
