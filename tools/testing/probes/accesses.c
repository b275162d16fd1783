// SPDX-License-Identifier: GPL-2.0-only
/*
 * Usage: accesses [--explain] [--owners] BINARY FUNCTION...
 *
 * Print the engine's answer for each memory access of the functions, with tabs between: function,
 * address, direction, type, field, failure or heuristic, instruction text. With --owners, the owner
 * and its path stand in place of the type and field.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "util/annotate-data.h"

static void append_instruction(const struct object *object, u64 address, struct textbuf *text)
{
	const struct arch *arch = object__traits(object)->arch;
	size_t available;
	const u8 *bytes = object__bytes(object, address, &available);
	struct insn insn;

	arch->decode(arch, bytes, available, address, &insn);
	arch->format(arch, bytes, &insn, &(struct insn_text_style){ 0 }, text);
}

static bool asks_owners;

static void print_access(struct type_engine *engine, struct object *object, const char *function,
			 const struct typed_access *access, bool explain)
{
	static const char *const directions[] = { "none", "load", "store", "update" };
	struct type_query query = { .code = { object, access->address } };
	const char *name = access->type->name, *field = access->field;
	const struct failure_text *failure =
		access->failure ? failure__text(access->failure) : NULL;
	const struct heuristic *guess = access->guess;
	struct typed_access owned;
	struct textbuf text __cleanup(textbuf__deinit) = { 0 };

	if (asks_owners) {
		query.owner = OWNER_AND_PATH_WANTED;
		type_engine__resolve_one(engine, &query, &owned);
		name = owned.owner->name;
		field = owned.owner->path;
		failure = owned.owner->failure;
		guess = owned.owner->guess;
	}
	append_instruction(object, access->address, &text);
	textbuf__add(&text, "\n");
	if (explain)
		type_engine__explain(engine, &query, &text);
	printf("%s\t%" PRIx64 "\t%s\t%s\t%s\t%s\t%s", function, access->address,
	       directions[access->mem_flags & (MEM_READ | MEM_WRITE)], name, field ?: "",
	       failure ? failure->name :
	       guess   ? guess->name :
			 "",
	       textbuf__text(&text));
}

/* A clone has a suffix such as ".isra.0". A cold part comes with its function anyway. */
static bool is_or_clones(const char *symbol, const char *name)
{
	size_t length = strlen(name);

	return !strncmp(symbol, name, length) &&
	       (!symbol[length] || (symbol[length] == '.' && !strstr(symbol + length, ".cold")));
}

static bool print_function(struct type_engine *engine, struct object *object, const char *name,
			   bool explain)
{
	size_t count;
	const struct symbol *functions = object__functions(object, &count);
	bool found = false;

	for (const struct symbol *each = functions; each < functions + count; each++) {
		struct function_accesses accesses;

		if (!is_or_clones(each->name, name))
			continue;
		found = true;
		accesses = type_engine__function(engine,
						 (struct object_address){ object, each->address });
		for (size_t i = 0; i < accesses.len; i++)
			print_access(engine, object, name, &accesses.items[i], explain);
	}
	if (!found)
		fprintf(stderr, "%s has no function %s\n", object__path(object), name);
	return found;
}

int main(int argc, char **argv)
{
	bool explain = argc > 1 && !strcmp(argv[1], "--explain"), found_all = true;
	char **arguments = argv + 1 + explain;
	struct type_engine *engine;
	struct object *object;

	asks_owners = *arguments && !strcmp(*arguments, "--owners");
	arguments += asks_owners;
	if (!*arguments) {
		fprintf(stderr, "usage: accesses [--explain] [--owners] BINARY FUNCTION...\n");
		return EXIT_FAILURE;
	}
	object = object__open(&(struct object_request){ .path = *arguments },
			      &(struct object_search){ 0 });
	engine = type_engine__create(&(struct type_engine_options){ .nr_threads = 1 });
	while (*++arguments)
		found_all &= print_function(engine, object, *arguments, explain);
	type_engine__destroy(engine);
	object__close(object);
	return found_all ? EXIT_SUCCESS : EXIT_FAILURE;
}
