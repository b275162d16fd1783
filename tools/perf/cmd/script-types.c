// SPDX-License-Identifier: GPL-2.0-only
#include "cmd/script-types.h"

#include <inttypes.h>

#include "lib/cli/message.h"
#include "ui/guess-text.h"
#include "ui/script/fields.h"
#include "util/type-names.h"
#include "util/view/owners.h"

#define MAX_CAUSES_SHOWN 5

struct unknown_count {
	const char *detail;
	enum failure failure;
	u64 samples;
};

void script_types__deinit(struct script_types *types)
{
	if (types->engine)
		type_engine__destroy(types->engine);
	call_chains__deinit(&types->chains);
	arena__deinit(&types->arena);
	textbuf__deinit(&types->text);
	vec__deinit(&types->unknowns);
	u64map__deinit(&types->unknown_index);
}

static void count_unknown(struct script_types *types, enum failure failure, const char *detail)
{
	u64 key = hash__add_string(failure, detail);

	if (!u64map__get(&types->unknown_index, key)) {
		vec__push(&types->unknowns, (struct unknown_count){ detail, failure, 0 });
		u64map__set(&types->unknown_index, key, types->unknowns.len);
	}
	types->unknowns.items[u64map__get(&types->unknown_index, key) - 1].samples++;
}

static void count_missing_symbol(struct script_types *types, struct place place)
{
	const struct object *object = place.dso ? dso__object(place.dso) : NULL;
	const char *why = object ? object__why_no_file(object) : NULL;

	if (why && !place__locate(place).symbol)
		count_unknown(types, FAILURE_NONE, why);
}

static void add_owner(const struct owner *owner, u64 fields, struct textbuf *text)
{
	if (fields & FIELD(OWNER)) {
		textbuf__add(text, text->len ? "  " : "");
		owner__add_label(owner, text);
	}
	if (fields & FIELD(PATH))
		textbuf__printf(text, "%s%s", text->len ? "  " : "", owner->path);
	if (owner->guess)
		textbuf__add(text, GUESS_MARK);
}

const char *script_types__text(struct script_types *types, const struct sample *sample, u64 fields)
{
	struct typed_access access;
	struct type_query query;

	types->nr_samples++;
	if (!(fields & TYPE_FIELDS)) {
		if (fields & FIELD(SYM))
			count_missing_symbol(types, sample->place);
		return NULL;
	}
	if (!types->engine)
		types->engine = type_engine__create(&(struct type_engine_options){
			.nr_threads = 1, .owner_rules = types->owner_rules });
	query = sample__type_query(sample, types->skid_choice);
	if (fields & OWNER_FIELDS) {
		types->chains.arena = &types->arena;
		query.callers = call_chains__add(&types->chains, sample);
		query.owner = fields & FIELD(PATH) ? OWNER_AND_PATH_WANTED : OWNER_WANTED;
	}
	type_engine__resolve_one(types->engine, &query, &access);
	if (access.failure)
		count_unknown(types, access.failure, access.detail);

	textbuf__truncate(&types->text, 0);
	if (fields & FIELD(TYPE))
		textbuf__printf(&types->text, fields & FIELD(TYPEOFF) ? "%s  " : "%s",
				access.type->name);
	if (fields & FIELD(TYPEOFF))
		typed_access__add_typeoff(&access, &types->text);
	if (access.guess && types->text.len)
		textbuf__add(&types->text, GUESS_MARK);
	if (fields & OWNER_FIELDS)
		add_owner(access.owner, fields, &types->text);
	return textbuf__text(&types->text);
}

static int compare_unknowns(const void *left, const void *right)
{
	const struct unknown_count *a = left, *b = right;

	return COMPARE(b->samples, a->samples) ?: COMPARE(a->failure, b->failure);
}

void script_types__print_note(struct script_types *types)
{
	u64 total = 0;

	vec__for_each(unknown, &types->unknowns)
		total += unknown->samples;
	if (!total)
		return;
	vec__sort(&types->unknowns, compare_unknowns);
	message__note("Note: %" PRIu64 " of %" PRIu64 " samples have %s:", total, types->nr_samples,
		      types->engine ? "an unknown data type" : "no symbol");
	for (size_t i = 0; i < types->unknowns.len && (types->verbose || i < MAX_CAUSES_SHOWN);
	     i++) {
		const struct unknown_count *unknown = &types->unknowns.items[i];
		const struct failure_text *text = failure__text(unknown->failure);
		double percent = 100.0 * (double)unknown->samples / (double)types->nr_samples;

		if (unknown->detail)
			message__note("  %5.1f%%  %s", percent, unknown->detail);
		else
			message__note("  %5.1f%%  %s; %s", percent, text->cause, text->remedy);
	}
}
