// SPDX-License-Identifier: GPL-2.0-only
#include "util/dwarf/lines.h"

#include <dwarf.h>
#include <string.h>

#include "lib/printable.h"
#include "util/dwarf-aux.h"
#include "util/dwarf/debug-info.h"
#include "util/dwarf/inlined.h"
#include "util/object/dwarf-image.h"

/* Stands in the map for an object whose DWARF cannot be opened. */
#define NO_DEBUG_INFO 1

void source_lines__deinit(struct source_lines *lines)
{
	for (size_t i = 0; i < lines->objects.capacity; i++)
		if (lines->objects.entries[i].value > NO_DEBUG_INFO)
			debug_info__close(u64map__get_pointer(&lines->objects,
							      lines->objects.entries[i].key));
	for (size_t i = 0; i < lines->inlined.capacity; i++)
		if (lines->inlined.entries[i].value)
			inlined_index__deinit(u64map__get_pointer(&lines->inlined,
								  lines->inlined.entries[i].key));
	u64map__deinit(&lines->inlined);
	u64map__deinit(&lines->objects);
	strpool__deinit(&lines->strings);
}

static struct debug_info *debug_info_of(struct source_lines *lines, struct object *object)
{
	u64 key = (uintptr_t)object;
	struct error ignored;

	if (!u64map__get(&lines->objects, key)) {
		u64map__set(&lines->objects, key,
			    (uintptr_t)debug_info__open(object, 1, &ignored) ?: NO_DEBUG_INFO);
		object__load_lines(object);
	}
	if (u64map__get(&lines->objects, key) == NO_DEBUG_INFO)
		return NULL;
	return u64map__get_pointer(&lines->objects, key);
}

static void name_file(struct source_lines *lines, Dwarf_Die *unit, const char *path,
		      struct source_line *line)
{
	Dwarf_Attribute attribute;
	const char *folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
	char *joined __autofree = NULL;
	struct arena scratch = { 0 };

	/* libdw has joined the compiler's folder to some paths already. */
	if (folder && path[0] != '/' && strncmp(path, folder, strlen(folder)) != 0)
		joined = xasprintf("%s/%s", folder, path);
	line->path = strpool__intern(&lines->strings, joined ?: path);
	line->name = strpool__intern(&lines->strings, printable(&scratch, basename(path)));
	arena__deinit(&scratch);
}

bool source_lines__find(struct source_lines *lines, struct object *object, u64 address,
			struct source_line *line)
{
	struct debug_info *info = debug_info_of(lines, object);
	const char *path;
	Dwarf_Off offset = info ? debug_info__find_unit(info, address) : 0;
	Dwarf_Line *row;
	Dwarf_Die unit;
	int number;

	/* A split unit keeps its line table with the skeleton, so no .dwo file is needed. */
	if (!offset || !dwarf_offdie(debug_info__handle(info, 0), offset, &unit))
		return false;
	row = dwarf_getsrc_die(&unit, address);
	path = dwarf_linesrc(row, NULL, NULL);
	if (!path || dwarf_lineno(row, &number) || number <= 0)
		return false;
	name_file(lines, &unit, path, line);
	line->number = number;
	return true;
}

static struct inlined_scope *find_scope(struct source_lines *lines, struct object *object,
					u64 address, Dwarf_Die *skeleton)
{
	struct debug_info *info = debug_info_of(lines, object);
	Dwarf_Off offset = info ? debug_info__find_unit(info, address) : 0;
	struct inlined_index *index;
	struct unit_tables tables;
	struct error ignored;
	struct die top, unit;

	if (!offset || !dwarf_offdie(debug_info__handle(info, 0), offset, skeleton))
		return NULL;
	index = u64map__get_pointer(&lines->inlined, (uintptr_t)skeleton->addr);
	if (!index) {
		index = arena__new(&lines->strings.arena, struct inlined_index);
		u64map__set_pointer(&lines->inlined, (uintptr_t)skeleton->addr, index);
		if (!debug_info__open_unit(info, 0, offset, &top, &unit, &ignored)) {
			unit_tables__init(&tables, object, &top, &unit);
			inlined_index__init(index, &tables, &unit, &lines->strings.arena);
		}
	}
	return inlined_index__find(index, address);
}

static const struct symbol *function_of(struct source_lines *lines, struct inlined_scope *scope)
{
	struct attributes attributes;

	if (!scope->function.name) {
		die__read_inherited(&scope->die, &attributes);
		scope->function.name = printable(
			&lines->strings.arena, attributes__symbol_name(&attributes) ?: "[unknown]");
	}
	return &scope->function;
}

static struct source_line line_of_call(struct source_lines *lines, Dwarf_Die *skeleton,
				       struct die *call)
{
	struct source_line line = { 0 };
	Dwarf_Attribute attribute;
	Dwarf_Word file, number;
	Dwarf_Files *files;
	const char *path;

	if (dwarf_formudata(die__attribute(call, DW_AT_call_file, &attribute), &file) ||
	    dwarf_formudata(die__attribute(call, DW_AT_call_line, &attribute), &number) ||
	    dwarf_getsrcfiles(skeleton, &files, NULL))
		return line;
	path = dwarf_filesrc(files, file, NULL, NULL);
	if (path) {
		name_file(lines, skeleton, path, &line);
		line.number = number;
	}
	return line;
}

void source_lines__find_inlined(struct source_lines *lines, struct object *object, u64 address,
				source_frames *frames)
{
	Dwarf_Die skeleton;
	struct inlined_scope *scope = find_scope(lines, object, address, &skeleton);
	struct source_line line = { 0 };

	frames->len = 0;
	if (!scope)
		return;
	source_lines__find(lines, object, address, &line);
	for (; scope; scope = scope->outer) {
		vec__push(frames, (struct source_frame){ function_of(lines, scope), line });
		line = line_of_call(lines, &skeleton, &scope->die);
	}
	vec__push(frames, (struct source_frame){ NULL, line });
}
