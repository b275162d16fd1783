// SPDX-License-Identifier: GPL-2.0-only
#include "util/advice/loop-names.h"

#include <string.h>

/* Of a function before its first code, and of a loop until it has used its pointer. */
#define FIRST_LINES 8
/* A longer line was made by a program. */
#define LONGEST_LINE 1000

static const char *text_of(const struct loop_names *names, unsigned int number)
{
	const char *text =
		names->file ? source_file__line(names->file, number, names->survey->arena) : NULL;

	return text && strlen(text) <= LONGEST_LINE ? text : "";
}

static bool ends_function(const char *line)
{
	return !*line || line[strlen(line) - 1] == '}';
}

/* The lines that the function's code is from, and its declaration above them. */
static void find_function(struct loop_names *names)
{
	const struct loop_scope *scope = names->scope;
	struct profile *profile = names->survey->view->profile;
	struct function_accesses all = type_engine__function(profile->engine, scope->code);

	names->first_line = names->last_line = scope->line.number;
	for (size_t at = 0; at < all.len; at++) {
		const char *callee;
		struct source_line line = loop_scope__line_of(
			scope, profile,
			(struct object_address){ scope->code.object, all.items[at].address },
			&callee);

		if (line.number && line.number <= names->file->lines.len) {
			names->first_line = MIN(names->first_line, line.number);
			names->last_line = MAX(names->last_line, line.number);
		}
	}
	for (int count = 0;
	     count < FIRST_LINES && !ends_function(text_of(names, names->first_line - 1)); count++)
		names->first_line--;
}

void loop_names__init(struct loop_names *names, const struct survey *survey,
		      const struct loop_scope *scope, enum data_language language)
{
	const struct source_file *file;

	*names = (struct loop_names){ survey, scope, .language = language };
	file = source_files__open(&names->files, scope->code.object, scope->line.path);
	names->file = file->problem || file->is_newer ? NULL : file;
	names->header = source__read_loop(text_of(names, scope->line.number), survey->arena);
	if (names->file)
		find_function(names);
}

void loop_names__deinit(struct loop_names *names)
{
	source_files__deinit(&names->files);
	vec__deinit(&names->loads);
	vec__deinit(&names->placeholders);
}

/* Whether a line has these words, outside a comment and not as a member or a Rust lifetime. */
static bool has_words(const char *line, const char *words)
{
	const char *end = strstr(line, "//") ?: line + strlen(line);

	for (const char *at = source__mentions(line, words); at && at < end;
	     at = source__mentions(at + strlen(words), words)) {
		if (at == line || !strchr(".>'", at[-1]))
			return true;
	}
	return false;
}

/* Likewise for the loop's function. */
static bool is_near(const struct loop_names *names, const char *words)
{
	for (size_t at = names->first_line - 1;
	     names->file && at < MIN(names->last_line, names->file->lines.len); at++) {
		if (has_words(names->file->lines.items[at], words))
			return true;
	}
	return false;
}

/*
 * A path of debug info as source; NULL if it starts with a variable that the loop cannot see. Paths
 * have an arrow after any pointer, but Rust, Go and a C++ reference take a dot.
 */
static const char *respell(const struct loop_names *names, const char *path)
{
	struct textbuf text __cleanup(textbuf__deinit) = { 0 };
	struct arena *arena = names->survey->arena;
	size_t length;

	if (names->language == LANGUAGE_C && !strncmp(path, "this->", strlen("this->")))
		path += strlen("this->");
	length = source__name_length(path);
	if (!length ||
	    (names->file && !is_near(names, arena__printf(arena, "%.*s", (int)length, path))))
		return NULL;
	for (const char *arrow; (arrow = strstr(path, "->")); path = arrow + strlen("->")) {
		textbuf__printf(&text, "%.*s", (int)(arrow - path), path);
		textbuf__add(&text,
			     names->language != LANGUAGE_C ||
					     is_near(names, arena__printf(arena, "%s.",
									  textbuf__text(&text))) ?
				     "." :
				     "->");
	}
	return arena__printf(arena, "%s%s", textbuf__text(&text), path);
}

/* The one array of a line that has this last name, or this index, or else is not the stepped one.
 */
static const struct subscript *only_subscript(const subscript_list *list,
					      const struct loop_names *names, const char *last_name,
					      const char *index)
{
	const struct subscript *found = NULL;

	vec__for_each(each, list) {
		if ((last_name && strcmp(source__last_name(each->array), last_name) != 0) ||
		    (index && (!source__mentions(each->index, index) ||
			       (index == names->header.index && strchr(each->index, '[')))) ||
		    (!last_name && !index && names->stepped &&
		     !strcmp(each->array, names->stepped)))
			continue;
		if (found && strcmp(found->array, each->array) != 0)
			return NULL;
		found = each;
	}
	return found;
}

/* A range need not have a subscript operator, but it has an iterator that does. */
static const char *name_range(const struct loop_names *names)
{
	const char *range = names->header.range;

	return range && names->language == LANGUAGE_C && strchr(range, '(') ?
		       arena__printf(names->survey->arena, "%s.begin()", range) :
		       range;
}

/* Whether the first lines of the loop follow a variable: `*p`, and not `2 * p` or `2*p`; or `p->`.
 */
static bool is_followed(const struct loop_names *names, const char *variable)
{
	const char *starred = arena__printf(names->survey->arena, "*%s", variable);
	const char *arrow = arena__printf(names->survey->arena, "%s->", variable);

	for (unsigned int at = 0; names->language == LANGUAGE_C && at < FIRST_LINES; at++) {
		const char *line = text_of(names, names->scope->line.number + at);
		const char *star = source__mentions(line, starred);

		if (has_words(line, arrow) || (star && (star == line || strchr(" ([", star[-1]))))
			return true;
	}
	return false;
}

/* Whether a line's own subscript makes the access, and no function that the line calls. */
static bool is_subscript(const struct loop_names *names, struct object_address code,
			 struct source_line line, const char *callee)
{
	struct source_line own = profile__own_line(names->survey->view->profile, code);

	return !callee || own.number == line.number || strstr(callee, "operator[]") ||
	       strstr(callee, "ixE") || strstr(callee, "5index");
}

static const struct subscript *find_in_callee(const struct loop_names *names,
					      struct object_address code, subscript_list *list)
{
	struct source_line line = profile__own_line(names->survey->view->profile, code);
	const struct subscript *found;

	list->len = 0;
	if (line.path == names->scope->line.path)
		source__find_subscripts(text_of(names, line.number), list, names->survey->arena);
	found = only_subscript(list, names, NULL, NULL);
	return found && is_near(names, found->array) &&
			       (line.number < names->first_line || line.number > names->last_line) ?
		       found :
		       NULL;
}

static const char *find_name(struct loop_names *names, struct object_address code, const char *path,
			     bool is_stepped)
{
	const char *callee, *name = NULL;
	struct source_line line =
		loop_scope__line_of(names->scope, names->survey->view->profile, code, &callee);
	const struct subscript *found = NULL;
	subscript_list list = { 0 };

	source__find_subscripts(text_of(names, line.number), &list, names->survey->arena);
	if (path)
		found = only_subscript(&list, names, source__last_name(path), NULL);
	if (!found && is_stepped && names->header.index)
		found = only_subscript(&list, names, NULL, names->header.index);
	if (!found && !is_stepped && names->stepped)
		found = only_subscript(&list, names, NULL, names->stepped);
	if (!found && is_stepped) {
		names->is_by_pointer =
			names->header.index && is_followed(names, names->header.index);
		name = names->is_by_pointer ? names->header.index : name_range(names);
	}
	if (!found && !name && path)
		name = respell(names, path);
	if (!found && !name && is_subscript(names, code, line, callee))
		found = only_subscript(&list, names, NULL, NULL);
	/* A function that is given the array often has the same name for it. */
	if (!found && !name)
		found = find_in_callee(names, code, &list);
	if (found && is_stepped && !names->header.index && *found->index &&
	    source__name_length(found->index) == strlen(found->index))
		names->header.index = found->index;
	name = found ? found->array : name;
	vec__deinit(&list);
	return name;
}

const char *loop_names__array(struct loop_names *names, struct object_address code,
			      const char *path, bool is_stepped)
{
	const char *name = find_name(names, code, path, is_stepped), *meaning;
	size_t index = 0;

	if (is_stepped)
		names->stepped = name;
	if (name)
		return name;
	meaning = arena__printf(names->survey->arena, "the array of '%s' that is used at %s",
				type_view__access_at(names->survey->view, code).type->name,
				survey__own_line(names->survey, code) ?: "an unknown line");
	while (index < names->placeholders.len &&
	       strcmp(names->placeholders.items[index], meaning) != 0)
		index++;
	if (index == names->placeholders.len)
		vec__push(&names->placeholders, meaning);
	return arena__printf(names->survey->arena, "ARRAY%zu", index + 1);
}

/* How many other loads of the same line have been asked about before this one. */
static size_t rank_in_line(struct loop_names *names, struct stepped_load load)
{
	size_t rank = 0;

	vec__for_each(known, &names->loads) {
		if (known->address == load.address)
			return rank;
		rank += known->line == load.line;
	}
	vec__push(&names->loads, load);
	return rank;
}

/* A line may take several elements, as the corners of a triangle. Each load gets another. */
const char *loop_names__subscript(struct loop_names *names, struct object_address code,
				  const char *array, const char *ahead)
{
	const char *index = names->header.index, *callee, *text = NULL, *at;
	struct source_line line =
		loop_scope__line_of(names->scope, names->survey->view->profile, code, &callee);
	subscript_list list = { 0 };
	size_t count = 0;

	source__find_subscripts(text_of(names, line.number), &list, names->survey->arena);
	vec__for_each(each, &list) {
		if (index && !strcmp(each->array, array) && source__mentions(each->index, index) &&
		    !strstr(each->index, "++") && !strstr(each->index, "--"))
			list.items[count++] = *each;
	}
	if (count && !names->is_by_pointer)
		text = list.items[rank_in_line(names,
					       (struct stepped_load){ code.address, line.number }) %
				  count]
			       .index;
	vec__deinit(&list);
	if (!text || !strcmp(text, index))
		return ahead;
	at = source__mentions(text, index);
	return arena__printf(names->survey->arena, "%.*s(%s)%s", (int)(at - text), text, ahead,
			     at + strlen(index));
}
