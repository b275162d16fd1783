// SPDX-License-Identifier: GPL-2.0-only
#include "cmd/script-fields.h"

#include <string.h>

#include "cmd/lacking.h"
#include "lib/textbuf.h"

static const char *const kind_names[KIND_OTHER] = { "hw", "sw", "trace", "raw", "break", "synth" };

static int refuse_field(const char *name, struct error *error)
{
	struct textbuf known __cleanup(textbuf__deinit) = { 0 };

	if (lacking__check_fields(name, error))
		return -1;
	for (size_t i = 0; i < ARRAY_SIZE(field_rules); i++)
		textbuf__printf(&known, "%s%s", i ? ", " : "", field_rules[i].name);
	return error__set(error, "there is no field '%s' here; the fields are %s", name,
			  textbuf__text(&known));
}

static int parse_list(const char *list, struct field_edit *edit, struct error *error)
{
	char *copy __autofree = xstrdup(list), *rest = copy, *word;
	bool has_signs = false;

	edit->replaces_defaults = !*list;
	while ((word = strtok_r(rest, ", ", &rest))) {
		bool is_signed = *word == '+' || *word == '-';
		size_t field = 0;

		while (field < ARRAY_SIZE(field_rules) &&
		       strcmp(field_rules[field].name, word + is_signed) != 0)
			field++;
		if (field == ARRAY_SIZE(field_rules))
			return refuse_field(word + is_signed, error);
		*(*word == '-' ? &edit->removed : &edit->added) |= BIT(field);
		has_signs |= is_signed;
		edit->replaces_defaults |= !is_signed;
	}
	if (has_signs && edit->replaces_defaults)
		return error__set(error, "give either a list of fields, or each with + or -");
	return 0;
}

static void apply_edit(struct field_edit *so_far, const struct field_edit *edit)
{
	if (edit->replaces_defaults) {
		*so_far = *edit;
		return;
	}
	so_far->added = (so_far->added | edit->added) & ~edit->removed;
	so_far->removed = (so_far->removed & ~edit->added) | edit->removed;
}

int field_choice__parse(void *target, const char *text, struct error *error)
{
	const char *colon = strchr(text, ':');
	struct field_choice *choice = target;
	struct field_edit edit = { 0 };

	if (!*text)
		return error__set(error, "name at least one field");
	if (parse_list(colon ? colon + 1 : text, &edit, error))
		return -1;
	for (size_t kind = 0; kind < NR_EVENT_KINDS; kind++) {
		if (!colon) {
			apply_edit(&choice->kinds[kind], &edit);
		} else if (kind < ARRAY_SIZE(kind_names) &&
			   strlen(kind_names[kind]) == (size_t)(colon - text) &&
			   !strncmp(kind_names[kind], text, colon - text)) {
			apply_edit(&choice->kinds[kind], &edit);
			return 0;
		}
	}
	return colon ? error__set(error, "before a colon goes hw, sw, trace, raw, break or synth") :
		       0;
}

static int check_qualifiers(const struct field_edit *edit, struct error *error)
{
	for_each_bit(field, edit->replaces_defaults ? edit->added : 0) {
		u64 hosts = field_rules[field].qualifies;

		if (hosts && !(edit->added & hosts))
			return error__set(
				error, "-F %s describes another field; add %s to the list",
				field_rules[field].name,
				hosts & FIELD(IP) ? "ip" :
						    field_rules[__builtin_ctzll(hosts)].name);
	}
	return 0;
}

int field_choice__check(const struct field_choice *choice, const struct recording *recording,
			struct error *error)
{
	u64 wanted = 0, recorded = 0;

	for (size_t i = 0; i < recording__nr_events(recording); i++) {
		const struct event *event = recording__event(recording, i);
		const struct field_edit *edit = &choice->kinds[event__kind(event)];

		if (check_qualifiers(edit, error))
			return -1;
		wanted |= edit->added;
		/* What a hardware trace gives is not known until it is decoded. */
		recorded |= event->is_auxiliary && event->attr.type != PERF_TYPE_SOFTWARE ?
				    UINT64_MAX :
				    event__script_fields(event);
	}
	for_each_bit(field, wanted & ~recorded)
		return error__set(error,
				  "%s: its samples have no '%s' field; leave that out of -F%s%s",
				  recording__path(recording), field_rules[field].name,
				  field_rules[field].record_with ? ", or record with " : "",
				  field_rules[field].record_with ?: "");
	return 0;
}
