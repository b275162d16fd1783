// SPDX-License-Identifier: GPL-2.0-only
#include "util/type-names.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <string.h>

#include "util/short-names.h"
#include "util/types/registry.h"

const char *type_name__without_scope(const char *name)
{
	const char *start = name;

	for (const char *at = name; *at && !strchr("<[(", *at); at++) {
		if (*at == ':' || *at == '.')
			start = at + 1;
	}
	return start;
}

const char *type_name__bare(const char *name)
{
	const char *space = strchr(name, ' ');

	return type_name__without_scope(space && space < strchrnul(name, '<') ? space + 1 : name);
}

static const char *name_or_alias(const struct data_type *type, u32 index)
{
	return index < type->nr_aliases ? type->aliases[index] : type->name;
}

static bool name_matches(const char *name, const char *pattern)
{
	/* As a glob, "char[]" would not match itself. */
	return !strcmp(pattern, name) || !fnmatch(pattern, name, 0) ||
	       !fnmatch(pattern, type_name__without_scope(name), 0);
}

bool data_type__matches(const struct data_type *type, const char *pattern)
{
	for (u32 index = 0; index <= type->nr_aliases; index++) {
		struct textbuf shortened __cleanup(textbuf__deinit) = { 0 };
		const char *name = name_or_alias(type, index);

		textbuf__add(&shortened, name);
		short_names__apply(&shortened, 0);
		if (name_matches(name, pattern) || name_matches(textbuf__text(&shortened), pattern))
			return true;
	}
	return false;
}

/* Levenshtein's, ignoring case, with one row of the table. */
static size_t edit_distance(const char *from, const char *to)
{
	size_t length = strlen(from);
	size_t *row __autofree = xcalloc(length + 1, sizeof(*row));

	for (size_t at = 0; at <= length; at++)
		row[at] = at;
	for (; *to; to++) {
		size_t diagonal = row[0]++;

		for (size_t at = 1; at <= length; at++) {
			size_t replaced = diagonal + (strncasecmp(&from[at - 1], to, 1) != 0);
			size_t inserted_or_deleted = MIN(row[at], row[at - 1]) + 1;

			diagonal = row[at];
			row[at] = MIN(replaced, inserted_or_deleted);
		}
	}
	return row[length];
}

size_t data_type__distance(const struct data_type *type, const char *pattern)
{
	size_t nearest = SIZE_MAX;

	for (u32 index = 0; index <= type->nr_aliases; index++) {
		const char *name = name_or_alias(type, index);
		size_t distance = strcasestr(name, pattern) ? 0 : edit_distance(pattern, name);

		nearest = MIN(nearest, distance);
	}
	return nearest;
}

const char *data_member__name(const struct data_member *member)
{
	if (*member->name)
		return member->name;
	if (member->flags & DATA_MEMBER_BASE)
		return member->type_name;
	return member->flags & DATA_MEMBER_UNION ? "(union)" : "(struct)";
}

/* Anonymous members and base classes are no part of a path, as in the source. */
static void add_steps(const struct data_type *type, u32 index, bool is_last, struct textbuf *path)
{
	const struct data_member *member = &type->members[index];

	if (!index)
		return;
	add_steps(type, member->parent, false, path);
	if (!is_last && (!*member->name || (member->flags & DATA_MEMBER_BASE)))
		return;
	if (path->len)
		textbuf__add(path, ".");
	textbuf__add(path, data_member__name(member));
	if (!is_last && (member->flags & DATA_MEMBER_ARRAY))
		textbuf__add(path, "[]");
}

const char *data_type__path(const struct data_type *type, u32 member, struct arena *arena)
{
	struct textbuf path __cleanup(textbuf__deinit) = { 0 };

	add_steps(type, member, true, &path);
	return arena__strdup(arena, textbuf__text(&path));
}

void typed_access__add_typeoff(const struct typed_access *access, struct textbuf *text)
{
	const struct data_type *type = access->type;

	textbuf__add(text, type->name);
	if (access->failure != FAILURE_NONE || type == data_type__pseudo(PSEUDO_NO_MEMORY))
		return;
	textbuf__printf(text, " +%#" PRIx64 " (%s)", type->is_pseudo ? 0 : access->offset,
			access->field ? access->field : "no field");
}
