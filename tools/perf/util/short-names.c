// SPDX-License-Identifier: GPL-2.0-only
#include "util/short-names.h"

#include <ctype.h>
#include <string.h>

#define MAX_ARGUMENTS 5 /* of std::unordered_map, which has the most */

#define ALLOCATOR "std::allocator<$0>"
#define PAIR_ALLOCATOR "std::allocator<std::pair<$0,$1>>"
#define TRAITS "std::char_traits<$0>"
#define RUST_ALLOCATOR "alloc::alloc::Global"
#define RUST_HASHER "RandomState"

/* A scope, and what is written in its place. */
static const char *const scopes[][2] = {
	/* Inline namespaces of libstdc++ and libc++ */
	{ "std::__cxx11::", "std::" },
	{ "std::_V2::", "std::" },
	{ "std::__1::", "std::" },
	{ "std::__2::", "std::" },
	{ "std::__ndk1::", "std::" },
	{ "std::__fs::", "std::" },
	{ "std::chrono::_V2::", "std::chrono::" },
	{ "std::filesystem::__cxx11::", "std::filesystem::" },
	/* Modules of the Rust types that are in the prelude, or that everyone imports */
	{ "alloc::boxed::", "" },
	{ "alloc::collections::binary_heap::", "" },
	{ "alloc::collections::btree::map::", "" },
	{ "alloc::collections::btree::set::", "" },
	{ "alloc::collections::linked_list::", "" },
	{ "alloc::collections::vec_deque::", "" },
	{ "alloc::rc::", "" },
	{ "alloc::string::", "" },
	{ "alloc::sync::", "" },
	{ "alloc::vec::", "" },
	{ "core::cell::", "" },
	{ "core::option::", "" },
	{ "core::result::", "" },
	{ "core::sync::atomic::", "" },
	{ "std::collections::hash::map::", "" },
	{ "std::collections::hash::set::", "" },
	{ "std::hash::random::", "" },
	{ "std::sync::mutex::", "" },
	{ "std::sync::poison::mutex::", "" },
	{ "std::sync::poison::rwlock::", "" },
	{ "std::sync::rwlock::", "" },
};

/* Each argument's default, if it has one. $0 and $1 stand for the first two arguments. */
static const struct template_defaults {
	const char *names; /* each between spaces */
	const char *arguments[MAX_ARGUMENTS];
} templates[] = {
	{ " std::vector std::deque std::list std::forward_list ", { NULL, ALLOCATOR } },
	{ " std::set std::multiset ", { NULL, "std::less<$0>", ALLOCATOR } },
	{ " std::map std::multimap ", { NULL, NULL, "std::less<$0>", PAIR_ALLOCATOR } },
	{ " std::unordered_set std::unordered_multiset ",
	  { NULL, "std::hash<$0>", "std::equal_to<$0>", ALLOCATOR } },
	{ " std::unordered_map std::unordered_multimap ",
	  { NULL, NULL, "std::hash<$0>", "std::equal_to<$0>", PAIR_ALLOCATOR } },
	{ " std::stack std::queue ", { NULL, "std::deque<$0>" } },
	{ " std::priority_queue ", { NULL, "std::vector<$0>", "std::less<$0>" } },
	{ " std::unique_ptr ", { NULL, "std::default_delete<$0>" } },
	{ " std::span ", { NULL, "18446744073709551615" } },
	{ " std::basic_string std::basic_string_view std::basic_ios std::basic_streambuf"
	  " std::basic_istream std::basic_ostream std::basic_iostream std::basic_filebuf"
	  " std::basic_ifstream std::basic_ofstream std::basic_fstream std::basic_stringbuf"
	  " std::basic_istringstream std::basic_ostringstream std::basic_stringstream ",
	  { NULL, TRAITS, ALLOCATOR } },
	{ " Vec VecDeque Box Rc Arc RcBox ArcInner LinkedList BinaryHeap BTreeSet"
	  " alloc::raw_vec::RawVec ",
	  { NULL, RUST_ALLOCATOR } },
	{ " BTreeMap ", { NULL, NULL, RUST_ALLOCATOR } },
	{ " HashSet ", { NULL, RUST_HASHER, RUST_ALLOCATOR } },
	{ " HashMap ", { NULL, NULL, RUST_HASHER, RUST_ALLOCATOR } },
};

/* A "<" or "(" that is still open. The offsets are in the output. */
struct bracket {
	char opener;
	size_t name; /* of the template before it */
	size_t nr_arguments;
	size_t starts[MAX_ARGUMENTS + 1]; /* of each argument, just past its "<" or "," */
};

static bool is_in_name(char character)
{
	return isalnum((u8)character) || character == '_' || character == ':';
}

/* The name that ends the output began at `name`. If it is one of `scopes`, replace it. */
static void shorten_scope(struct textbuf *out, size_t name)
{
	for (size_t i = 0; i < ARRAY_SIZE(scopes); i++) {
		if (!strcmp(out->items + name, scopes[i][0])) {
			textbuf__truncate(out, name);
			textbuf__add(out, scopes[i][1]);
			return;
		}
	}
}

/* Compilers and the demangler differ in where they put spaces and "const", so both are skipped. */
static const char *skip_filler(const char *text, const char *end)
{
	while (text < end && (*text == ' ' || !strncmp(text, "const", strlen("const"))))
		text += *text == ' ' ? 1 : strlen("const");
	return MIN(text, end);
}

/* If `*text` starts with the text from `wanted` to `wanted_end`, step past that. */
static bool take(const char **text, const char *end, const char *wanted, const char *wanted_end)
{
	while ((wanted = skip_filler(wanted, wanted_end)) < wanted_end) {
		*text = skip_filler(*text, end);
		if (*text == end || *(*text)++ != *wanted++)
			return false;
	}
	return true;
}

/* Whether the last argument, which ends the output, is what `pattern` makes of the first two. */
static bool is_default(const struct bracket *open, const char *pattern, const struct textbuf *out)
{
	const char *text = out->items + open->starts[open->nr_arguments - 1];
	const char *end = out->items + out->len;
	bool matches = true;

	for (; matches && *pattern; pattern++) {
		if (*pattern == '$') {
			const size_t *start = &open->starts[*++pattern - '0'];

			matches =
				take(&text, end, out->items + start[0], out->items + start[1] - 1);
		} else {
			matches = take(&text, end, pattern, pattern + 1);
		}
	}
	/* std::span's extent is a number, which may have a suffix. */
	return matches && text + strspn(text, "ulUL") == end;
}

static const struct template_defaults *find_template(const char *name, size_t length)
{
	char *word __autofree = xasprintf(" %.*s ", (int)length, name);

	for (size_t i = 0; i < ARRAY_SIZE(templates); i++) {
		if (strstr(templates[i].names, word))
			return &templates[i];
	}
	return NULL;
}

/* The output ends in "std::basic_X<CHARACTER". Write the standard's typedef, if it has one. */
static bool use_typedef(const struct bracket *open, struct textbuf *out)
{
	static const char *const prefixes[][2] = {
		{ "char", "" },	       { "wchar_t", "w" },    { "char8_t", "u8" },
		{ "char16_t", "u16" }, { "char32_t", "u32" },
	};
	const size_t nr_of_streams = 2; /* the rest are only for strings */
	const char *rest = out->items + open->name + strlen("std::basic_");
	char *kind __autofree = xstrndup(rest, strcspn(rest, "<"));
	bool is_string = !strcmp(kind, "string") || !strcmp(kind, "string_view");

	for (size_t i = 0; i < (is_string ? ARRAY_SIZE(prefixes) : nr_of_streams); i++) {
		if (!strcmp(out->items + open->starts[0], prefixes[i][0])) {
			textbuf__truncate(out, open->name);
			textbuf__printf(out, "std::%s%s", prefixes[i][1], kind);
			return true;
		}
	}
	return false;
}

/* The arguments have been shortened already. Drop those at the end that are defaults. */
static void close_template(struct bracket *open, struct textbuf *out)
{
	const struct template_defaults *defaults =
		find_template(out->items + open->name, open->starts[0] - 1 - open->name);

	if (*vec__last(out) == ' ')
		textbuf__truncate(out, out->len - 1);
	while (defaults && open->nr_arguments <= MAX_ARGUMENTS &&
	       defaults->arguments[open->nr_arguments - 1] &&
	       is_default(open, defaults->arguments[open->nr_arguments - 1], out))
		textbuf__truncate(out, open->starts[--open->nr_arguments] - 1);
	if (!defaults ||
	    strncmp(out->items + open->name, "std::basic_", strlen("std::basic_")) != 0 ||
	    !use_typedef(open, out))
		textbuf__add(out, ">");
}

/* One pass, with a stack of open brackets. Where they do not pair up, the text stays as it is. */
static void add_shortened(const char *text, size_t size, struct textbuf *out)
{
	VEC(struct bracket) stack = { 0 };
	size_t name = out->len;

	for (size_t i = 0; i < size; i++) {
		struct bracket *open = stack.len ? vec__last(&stack) : NULL;
		bool is_in_template = open && open->opener == '<';
		char character = text[i];

		if (character == '>' && is_in_template && text[i - 1] != '-')
			close_template(&vec__pop(&stack), out);
		else
			textbuf__add_bytes(out, &character, 1);

		if (character == ':')
			shorten_scope(out, name);
		else if (character == '(' || (character == '<' && out->len - 1 > name))
			vec__push(&stack, (struct bracket){ character, name, 1, { out->len } });
		else if (character == ',' && is_in_template && open->nr_arguments <= MAX_ARGUMENTS)
			open->starts[open->nr_arguments++] = out->len;
		else if (character == ')' && open && !is_in_template)
			stack.len--;
		else if (character == '\n')
			stack.len = 0;
		if (!is_in_name(character))
			name = out->len;
	}
	vec__deinit(&stack);
}

void short_names__apply(struct textbuf *text, size_t start)
{
	size_t size = text->len - start;
	char *full __autofree = NULL;

	/* Most text has no name to shorten. */
	if (!size || !memmem(text->items + start, size, "::", strlen("::")))
		return;
	full = memcpy(xmalloc(size), text->items + start, size);
	textbuf__truncate(text, start);
	add_shortened(full, size, text);
}
