// SPDX-License-Identifier: GPL-2.0-only
#include "util/advice/source-names.h"

#include <ctype.h>
#include <regex.h>
#include <string.h>

static bool is_in_name(char c)
{
	return isalnum((unsigned char)c) || c == '_' || (unsigned char)c > 0x7f;
}

size_t source__name_length(const char *text)
{
	size_t length = 0;

	while (is_in_name(text[length]) && !isdigit((unsigned char)*text))
		length++;
	return length;
}

const char *source__last_name(const char *text)
{
	const char *start = text + strlen(text);

	while (start > text && is_in_name(start[-1]))
		start--;
	return start;
}

const char *source__mentions(const char *text, const char *words)
{
	size_t length = strlen(words);

	for (const char *at = length ? strstr(text, words) : NULL; at; at = strstr(at + 1, words)) {
		if ((at == text || !is_in_name(at[-1]) || !is_in_name(*at)) &&
		    (!is_in_name(at[length]) || !is_in_name(at[length - 1])))
			return at;
	}
	return NULL;
}

/* The start of the chain of names and members that ends at `end`; NULL if it hangs off more. */
static const char *start_of_chain(const char *line, const char *end)
{
	const char *at = end;

	for (;;) {
		const char *name_end = at;

		while (at > line && is_in_name(at[-1]))
			at--;
		if (at == name_end)
			return NULL;
		if (at - line > 1 && (!strncmp(at - 2, "->", 2) || !strncmp(at - 2, "::", 2)))
			at -= 2;
		else if (at - line > 1 && at[-1] == '.' && at[-2] != '.')
			at--;
		else
			return at;
	}
}

void source__find_subscripts(const char *line, subscript_list *list, struct arena *arena)
{
	const char *end = strstr(line, "//") ?: line + strlen(line);

	for (const char *open = strchr(line, '['); open && open < end;
	     open = strchr(open + 1, '[')) {
		const char *start = start_of_chain(line, open), *close = open;

		for (int depth = 1; depth && ++close < end;)
			depth += (*close == '[') - (*close == ']');
		if (start && close < end)
			vec__push(list,
				  (struct subscript){
					  arena__printf(arena, "%.*s", (int)(open - start), start),
					  arena__printf(arena, "%.*s", (int)(close - open - 1),
							open + 1) });
	}
}

#define NAME "([A-Za-z_][A-Za-z0-9_]*)"
/* `self.edges`, `graph->neighbours(u)`. */
#define CHAIN "([A-Za-z_]([A-Za-z0-9_.]|->|::)*(\\([A-Za-z0-9_, ]+\\))?)"

/* The numbers are of the pattern's groups; 0 is none. */
static const struct {
	const char *pattern;
	u8 index, end, range;
} loop_shapes[] = {
	{ "for.*; *" NAME " *(<|!=) *([^;&|=<]+);", 1, 3, 0 },
	{ "for.*; *" NAME " *(>|--)", 1, 0, 0 },
	{ "for *\\(.*[^:]: *" CHAIN " *\\)", 0, 0, 1 },
	{ "for ([A-Za-z][A-Za-z0-9_]*)?.*= range " CHAIN " *\\{", 1, 0, 2 },
	{ "for " NAME " in \\(.*\\)\\.rev\\(\\)", 1, 0, 0 },
	{ "for " NAME " in [^.]*\\.\\.([^={]*[^={ ]) *\\{", 1, 2, 0 },
	{ "for \\(" NAME ",.* in " CHAIN "\\.iter(_mut)?\\(\\)\\.enumerate\\(\\) *\\{", 1, 0, 2 },
	{ "for .* in " CHAIN "\\.iter(_mut)?\\(\\)", 0, 0, 1 },
	{ "for .* in (&|&mut )?" CHAIN " *\\{", 0, 0, 2 },
};

static const char *group(const char *line, const regmatch_t *groups, u8 number, struct arena *arena)
{
	if (!number || groups[number].rm_so < 0)
		return NULL;
	return arena__printf(arena, "%.*s", (int)(groups[number].rm_eo - groups[number].rm_so),
			     line + groups[number].rm_so);
}

static u16 read_step(const char *line)
{
	static const char *const starts[] = { "+=", "-=", ".step_by(" };

	for (size_t index = 0; index < ARRAY_SIZE(starts); index++) {
		const char *at = strstr(line, starts[index]);

		if (at && source__mentions(line, "for"))
			return (u16)strtoul(at + strlen(starts[index]), NULL, 10);
	}
	return 0;
}

struct loop_header source__read_loop(const char *line, struct arena *arena)
{
	for (size_t shape = 0; shape < ARRAY_SIZE(loop_shapes); shape++) {
		regmatch_t groups[4];
		regex_t pattern;
		bool matches;

		if (regcomp(&pattern, loop_shapes[shape].pattern, REG_EXTENDED))
			continue;
		matches = !regexec(&pattern, line, ARRAY_SIZE(groups), groups, 0);
		regfree(&pattern);
		if (matches)
			return (struct loop_header){
				group(line, groups, loop_shapes[shape].index, arena),
				group(line, groups, loop_shapes[shape].end, arena),
				group(line, groups, loop_shapes[shape].range, arena),
				read_step(line),
			};
	}
	return (struct loop_header){ .step = read_step(line) };
}
