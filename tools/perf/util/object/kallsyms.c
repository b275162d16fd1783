// SPDX-License-Identifier: GPL-2.0-only
/* The symbols of a kernel or module from kallsyms, for when no ELF file has them. */
#include <ctype.h>

#include "lib/lines.h"
#include "util/object/internal.h"

#define HEX 16
#define SMALLEST_PAGE 4096

static bool has_type(const char *after_address)
{
	return after_address[0] == ' ' && after_address[1] && after_address[2] == ' ';
}

/* "ADDRESS TYPE NAME", and for a module's symbol a tab and "[MODULE]". */
static void add_kallsyms_line(struct object *object, char *line, const char *module)
{
	char *rest;
	struct symbol symbol = { .address = strtoull(line, &rest, HEX) };
	char *owner = strchr(rest, '\t');
	enum symbol_kind kind;
	int type;

	/* Without the privilege to see them, all addresses read as 0. */
	if (!symbol.address || !has_type(rest))
		return;
	if (owner)
		*owner++ = '\0';
	if (strcmp(owner ?: "", module ?: "") != 0 || rest[3] == '$')
		return;
	type = (u8)rest[1];
	symbol.name = symbol_table__keep_name(&object->symbols, rest + 3);
	symbol.is_global = isupper(type);
	symbol.is_weak = toupper(type) == 'W';
	kind = toupper(type) == 'T' || symbol.is_weak ? SYMBOL_FUNCTION : SYMBOL_VARIABLE;
	vec__push(&object->symbols.lists[kind], symbol);
}

static u64 kernel_symbol_limit(const void *context __maybe_unused, u64 address)
{
	return address + MIN(MAX_KERNEL_SYMBOL_SIZE, UINT64_MAX - address);
}

bool object__load_kallsyms(struct object *object, const char *path, const char *module)
{
	struct error ignored;
	struct line_reader lines = { .file = regular_file__fopen(path, &ignored) };
	const struct symbol *functions;
	size_t count;

	if (!lines.file)
		return false;
	symbol_table__deinit(&object->symbols);
	for (char *line; (line = line_reader__next(&lines));)
		add_kallsyms_line(object, line, module);
	line_reader__close(&lines, &ignored);
	symbol_table__finish(&object->symbols, SYMBOL_FUNCTION, kernel_symbol_limit, NULL);
	symbol_table__finish(&object->symbols, SYMBOL_VARIABLE, kernel_symbol_limit, NULL);
	functions = object__functions(object, &count);
	if (module && count) {
		object->anchor = functions[0].address / SMALLEST_PAGE * SMALLEST_PAGE;
		object->has_anchor = true;
	}
	return count;
}

int kallsyms__check(const char *path, struct error *error)
{
	struct error cause;
	struct line_reader lines = { .file = regular_file__fopen(path, &cause) };
	bool has_symbol = false;

	if (!lines.file)
		return error__set(error, "%s: %s", path, cause.message);
	for (char *line; !has_symbol && (line = line_reader__next(&lines));)
		has_symbol = strtoull(line, &line, HEX) && has_type(line);
	if (line_reader__close(&lines, &cause))
		return error__set(error, "%s: %s", path, cause.message);
	return has_symbol ?
		       0 :
		       error__set(
			       error,
			       "%s has no symbol with an address; copy /proc/kallsyms as root, on the recorded machine",
			       path);
}
