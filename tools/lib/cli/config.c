// SPDX-License-Identifier: GPL-2.0-only
#include "lib/cli/config.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "lib/cli/message.h"
#include "lib/lines.h"

#define BLANKS " \t"
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"

static bool ends_line(char character)
{
	return !character || character == '#' || character == ';';
}

/* Remove quotes, the comment and trailing blanks, in place. NULL if a quote stays open. */
static char *unquote(char *text)
{
	char *to = text, *end = text;
	bool quoted = false;

	for (const char *from = text; quoted ? *from : !ends_line(*from); from++) {
		if (*from == '"') {
			quoted = !quoted;
			continue;
		}
		if (*from == '\\' && (from[1] == '"' || from[1] == '\\'))
			from++;
		*to++ = *from;
		if (quoted || !isspace((u8)*from))
			end = to;
	}
	*end = '\0';
	return quoted ? NULL : text;
}

/* "NAME = VALUE", or a bare NAME, which means true. */
static bool read_setting(struct config *config, const char *section, char *line, const char *origin)
{
	int name_length = strspn(line, NAME_CHARACTERS);
	char *rest = line + name_length + strspn(line + name_length, BLANKS);
	const char *value = ends_line(*rest) ? "true" : NULL;
	struct config_entry entry = { .origin = origin };

	if (*rest == '=')
		value = unquote(rest + 1 + strspn(rest + 1, BLANKS));
	if (!section || !name_length || !value)
		return false;
	entry.key = arena__printf(&config->arena, "%s.%.*s", section, name_length, line);
	entry.value = arena__strdup(&config->arena, value);
	vec__push(&config->entries, entry);
	return true;
}

static bool read_line(struct config *config, const char **section, char *line, const char *origin)
{
	if (*line == '[') {
		char *end = strchr(line, ']');

		if (!end)
			return false;
		*section = arena__printf(&config->arena, "%.*s", (int)(end - line - 1), line + 1);
		line = end + 1 + strspn(end + 1, BLANKS);
	}
	return ends_line(*line) || read_setting(config, *section, line, origin);
}

static void read_file(struct config *config, const char *path)
{
	struct line_reader lines = { .file = fopen(path, "re") };
	const char *section = NULL;
	struct error cause;

	if (!lines.file) {
		if (errno != ENOENT && errno != ENOTDIR)
			message__warning("%s: %m; its settings are not used", path);
		return;
	}
	for (char *line; (line = line_reader__next(&lines));) {
		const char *origin = arena__printf(&config->arena, "%s:%u", path, lines.number);

		if (!read_line(config, &section, line, origin))
			message__warning("%s: skipped; write [section], then name = value", origin);
	}
	if (line_reader__close(&lines, &cause))
		message__warning("%s: its settings are not used: %s", path, cause.message);
}

void config__init(struct config *config)
{
	const char *only = getenv("PERF_CONFIG"), *home = getenv("HOME");

	*config = (struct config){ 0 };
	read_file(config, only ? only : "/etc/perfconfig");
	if (!only && home)
		read_file(config, arena__printf(&config->arena, "%s/.perfconfig", home));
}

void config__deinit(struct config *config)
{
	vec__deinit(&config->entries);
	arena__deinit(&config->arena);
}

const struct config_entry *config__find(const struct config *config, const char *key)
{
	const struct config_entry *last = NULL;

	vec__for_each(entry, &config->entries) {
		if (!strcasecmp(entry->key, key))
			last = entry;
	}
	return last;
}

const char *config__string(const struct config *config, const char *key, const char *fallback)
{
	const struct config_entry *entry = config__find(config, key);

	return entry ? entry->value : fallback;
}

bool config__bool(const struct config *config, const char *key, bool fallback)
{
	const struct config_entry *entry = config__find(config, key);
	bool value = fallback;

	if (entry && !parse_bool(entry->value, &value))
		message__warning("%s: skipped; %s is true or false", entry->origin, key);
	return value;
}

bool parse_bool(const char *text, bool *value)
{
	static const char *const false_and_true[][2] = {
		{ "false", "true" }, { "no", "yes" }, { "off", "on" }, { "0", "1" }
	};

	for (size_t i = 0; i < ARRAY_SIZE(false_and_true); i++) {
		bool is_true = !strcasecmp(text, false_and_true[i][true]);

		if (is_true || !strcasecmp(text, false_and_true[i][false])) {
			*value = is_true;
			return true;
		}
	}
	return false;
}
