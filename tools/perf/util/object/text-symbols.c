// SPDX-License-Identifier: GPL-2.0-only
/* Symbols of code that we have no file for: from kallsyms, and from a JIT's /tmp/perf-PID.map. */
#include <ctype.h>
#include <stdio.h>

#include "lib/printable.h"
#include "util/object/internal.h"

#define HEX 16
#define SMALLEST_PAGE 4096

static FILE *open_text(const char *path, struct error *error)
{
	struct stat status;
	int fd = regular_file__open(path, &status, error);

	return fd < 0 ? NULL : fdopen(fd, "r");
}

static bool read_line(FILE *file, char line[MAX_SYMBOL_LINE])
{
	size_t length = 0;
	int byte;

	while ((byte = getc_unlocked(file)) != EOF && byte != '\n')
		if (length < MAX_SYMBOL_LINE - 1)
			line[length++] = (char)byte;
	line[length - (length && line[length - 1] == '\r')] = '\0';
	return length || byte != EOF;
}

static const char *keep_name(struct object *object, const char *name)
{
	return printable(&object->symbols.names, arena__strdup(&object->symbols.names, name));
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
	if (!symbol.address || rest[0] != ' ' || !rest[1] || rest[2] != ' ')
		return;
	if (owner)
		*owner++ = '\0';
	if (strcmp(owner ?: "", module ?: "") != 0 || rest[3] == '$')
		return;
	type = (u8)rest[1];
	symbol.name = keep_name(object, rest + 3);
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
	FILE *file = open_text(path, &ignored);
	const struct symbol *functions;
	char line[MAX_SYMBOL_LINE];
	size_t count;

	if (!file)
		return false;
	while (read_line(file, line))
		add_kallsyms_line(object, line, module);
	fclose(file);
	symbol_table__finish(&object->symbols, SYMBOL_FUNCTION, kernel_symbol_limit, NULL);
	symbol_table__finish(&object->symbols, SYMBOL_VARIABLE, kernel_symbol_limit, NULL);
	functions = object__functions(object, &count);
	if (module && count) {
		object->anchor = functions[0].address / SMALLEST_PAGE * SMALLEST_PAGE;
		object->has_anchor = true;
	}
	return count;
}

/* "ADDRESS SIZE NAME" */
static void add_jit_line(struct object *object, const char *line)
{
	struct symbol symbol = { .is_global = true };
	char *rest;

	symbol.address = strtoull(line, &rest, HEX);
	symbol.size = strtoull(rest, &rest, HEX);
	if (!symbol.size || !isblank((u8)rest[0]) || !rest[1])
		return;
	symbol.name = keep_name(object, rest + 1);
	vec__push(&object->symbols.lists[SYMBOL_FUNCTION], symbol);
}

void object__load_jit_map(struct object *object)
{
	char *path __autofree = xasprintf("%s%s", object->search.symfs, object->request.path);
	struct error error = { "" };
	FILE *file = open_text(path, &error);
	char line[MAX_SYMBOL_LINE];

	object->is_jit_map = true;
	object__set_problem(object, OBJECT_NO_DEBUG_INFO,
			    "code generated at run time has no debug info, so no types%s",
			    file ? "" : "; for its symbols, have the runtime write this file");
	if (!file)
		return;
	while (read_line(file, line))
		add_jit_line(object, line);
	fclose(file);
	symbol_table__finish(&object->symbols, SYMBOL_FUNCTION, NULL, NULL);
}
