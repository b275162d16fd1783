// SPDX-License-Identifier: GPL-2.0-only
#include "cmd/explain.h"

#include <ctype.h>
#include <string.h>

#include "ui/stdio/code.h"
#include "util/dwarf/symbol-names.h"

struct target {
	const char *symbol; /* NULL: `number` is an address */
	u64 number;	    /* else an offset in it */
	bool has_number;
};

static bool parse_hex(const char *text, u64 *number)
{
	char *end;

	*number = strtoull(text, &end, 16);
	return isxdigit((u8)*text) && !*end;
}

/* Cuts the offset off `text`. */
static struct target parse_target(char *text)
{
	struct target target = { .symbol = text };
	char *plus = strrchr(text, '+');

	if (isdigit((u8)*text) && parse_hex(text, &target.number))
		return (struct target){ .number = target.number, .has_number = true };
	if (plus && isdigit((u8)plus[1])) {
		char *end;

		target.number = strtoull(plus + 1, &end, 0);
		target.has_number = !*end;
		if (target.has_number)
			*plus = '\0';
	}
	return target;
}

static bool target__matches(const struct target *target, const struct profile_place *code)
{
	if (!target->symbol)
		return code->address == target->number || code->runtime_address == target->number;
	if (!code->symbol || (strcmp(code->symbol_name, target->symbol) != 0 &&
			      strcmp(code->symbol->name, target->symbol) != 0))
		return false;
	return !target->has_number || code->address - code->symbol->address == target->number;
}

static void print_query(struct profile *profile, const struct profile_place *code,
			const struct type_query *query, u64 samples, FILE *out)
{
	struct textbuf text __cleanup(textbuf__deinit) = { 0 };

	type_engine__explain(profile->engine, query, &text);
	code__print_explanation(code, samples, textbuf__text(&text), out);
}

/* Call chains part entries that may still have one answer. */
static int compare_answers(const struct typed_access *a, const struct typed_access *b)
{
	if (!a->owner)
		return COMPARE(a, b);
	return strcmp(a->owner->path, b->owner->path)	    ?:
		       strcmp(a->type->name, b->type->name) ?:
		       COMPARE(a->offset, b->offset)	    ?:
		       COMPARE(a->address, b->address)	    ?:
		       strcmp(a->owner->failure ? a->owner->failure->name : "",
			      b->owner->failure ? b->owner->failure->name : "");
}

static int compare_places(const struct profile_entry *a, const struct profile_entry *b)
{
	return strcmp(a->code->dso_path, b->code->dso_path)	   ?:
		       COMPARE(a->code->address, b->code->address) ?:
		       compare_answers(a->access, b->access);
}

static int compare_entries(const void *left, const void *right)
{
	const struct profile_entry *a = *(const struct profile_entry *const *)left;
	const struct profile_entry *b = *(const struct profile_entry *const *)right;

	return compare_places(a, b) ?: COMPARE(a->access, b->access);
}

/* Explain the sampled instructions that match, or with no target all. False if there are none. */
static bool print_sampled(struct profile *profile, const struct target *target, FILE *out)
{
	VEC(const struct profile_entry *) entries = { 0 };
	u64 samples = 0;
	size_t len;

	vec__for_each(entry, &profile->entries) {
		if (!entry->code->is_hidden && (!target || target__matches(target, entry->code)))
			vec__push(&entries, entry);
	}
	vec__sort(&entries, compare_entries);
	len = entries.len;
	for (size_t i = 0; i < len; i++) {
		const struct profile_entry *entry = entries.items[i];
		struct type_query query = profile_entry__query(entry);

		samples += entry->counts.samples;
		if (i + 1 < len && compare_places(entries.items[i + 1], entry) == 0)
			continue;
		print_query(profile, entry->code, &query, samples, out);
		samples = 0;
	}
	vec__deinit(&entries);
	return len;
}

/* `code` is any place in the object. */
static void print_address(struct profile *profile, struct profile_place code, u64 address,
			  FILE *out)
{
	code.address = address;
	code.symbol = object__find_function(code.object, address);
	code.symbol_name = code.symbol ? symbol__display_name(code.object, code.symbol) : NULL;
	print_query(profile, &code,
		    &(struct type_query){ .code = { code.object, address },
					  .owner = OWNER_AND_PATH_WANTED },
		    0, out);
}

static bool print_unsampled(struct profile *profile, const struct profile_place *code,
			    const struct target *target, FILE *out)
{
	u64 address = target->has_number ? target->number : 0;
	struct function_accesses accesses = { 0 };

	if (target->symbol) {
		const struct symbol *symbol = object__find_named(code->object, target->symbol);

		if (!symbol)
			return false;
		address += symbol->address;
	}
	if (object__region(code->object, address) != REGION_CODE)
		return false;
	if (!target->has_number)
		accesses = type_engine__function(profile->engine,
						 (struct object_address){ code->object, address });
	for (size_t i = 0; i < accesses.len; i++)
		print_address(profile, *code, accesses.items[i].address, out);
	if (!accesses.len)
		print_address(profile, *code, address, out);
	return true;
}

void explain__print_all(struct profile *profile, FILE *out)
{
	print_sampled(profile, NULL, out);
}

bool explain__print(struct profile *profile, const char *typed, FILE *out)
{
	char *text __autofree = xstrdup(typed);
	struct target target = parse_target(text);
	struct u64map seen = { 0 };
	bool found = false;

	if (print_sampled(profile, &target, out))
		return true;
	vec__for_each(entry, &profile->entries) {
		struct object *object = entry->code->object;

		if (!object || u64map__get(&seen, (uintptr_t)object))
			continue;
		u64map__set(&seen, (uintptr_t)object, true);
		found |= print_unsampled(profile, entry->code, &target, out);
	}
	u64map__deinit(&seen);
	return found;
}
