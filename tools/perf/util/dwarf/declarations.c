// SPDX-License-Identifier: GPL-2.0-only
#include "util/dwarf/declarations.h"

#include "util/dwarf/type-reader.h"
#include "util/object/dwarf-image.h"

/* The search in the body of one function, inlined or not. */
struct search {
	struct dwarf_reader *reader;
	const struct debug_function *function;
	int line, column; /* of the code; a column of 0 is unknown */
	struct location best;
	int best_column;
	unsigned int nr_best; /* variables with no location at that column */
};

static bool holds_code(struct dwarf_reader *reader, struct die *scope, u64 address)
{
	const struct unit_tables *tables = unit__tables(unit_cache__unit_of(&reader->cache, scope));
	struct address_range code;

	for_each_range(code, tables, scope) {
		if (address_range__holds(code, address))
			return true;
	}
	return false;
}

/* The outermost call in a scope that is inlined at `address`. */
static bool find_inlined(struct dwarf_reader *reader, struct die *scope, u64 address,
			 unsigned int depth, struct die *call)
{
	struct die child;

	for_each_child(child, scope) {
		if (die__tag(&child) == DW_TAG_inlined_subroutine &&
		    holds_code(reader, &child, address)) {
			*call = child;
			return true;
		}
		if (die__tag(&child) == DW_TAG_lexical_block && depth < MAX_FUNCTION_SCOPE_DEPTH &&
		    find_inlined(reader, &child, address, depth + 1, call))
			return true;
	}
	return false;
}

static int number_of(struct die *die, unsigned int name)
{
	Dwarf_Attribute attribute;
	Dwarf_Word number;

	return dwarf_formudata(die__inherited(die, name, &attribute), &number) ? 0 : (int)number;
}

static bool has_location(const struct search *search, const char *name)
{
	vec__for_each(location, &search->function->locations) {
		if (location->name == name && location->scope == search->best.scope)
			return true;
	}
	return false;
}

/* In `T a(1), b(2);` code belongs to the last variable that starts before it. */
static void consider(struct search *search, struct die *die)
{
	int column = search->column ? number_of(die, DW_AT_decl_column) : 0;
	struct attributes attributes;
	struct type *type;
	const char *name;

	if (number_of(die, DW_AT_decl_line) != search->line || column > search->column ||
	    column < search->best_column)
		return;
	die__read_inherited(die, &attributes);
	name = attributes__string(&attributes, ATTR_NAME);
	type = dwarf_reader__type_of(search->reader, &attributes);
	if (column > search->best_column)
		search->nr_best = 0;
	search->best_column = column;
	if (!name || (!type__is_aggregate(type) && type->bare->kind != TYPE_POINTER) ||
	    has_location(search, name))
		return;
	search->best.name = name;
	search->best.type = type;
	search->nr_best++;
}

/* Rust starts a variable's block after the code that makes its value, so all blocks are read. */
static void search_scope(struct search *search, struct die *scope, unsigned int depth)
{
	struct die child;

	for_each_child(child, scope) {
		if (die__tag(&child) == DW_TAG_variable)
			consider(search, &child);
		else if (die__tag(&child) == DW_TAG_lexical_block &&
			 depth < MAX_FUNCTION_SCOPE_DEPTH)
			search_scope(search, &child, depth + 1);
	}
}

static bool find_line(struct dwarf_reader *reader, struct die *body, u64 address,
		      struct search *search)
{
	Dwarf_Die unit = die__for_libdw(&unit_cache__unit_of(&reader->cache, body)->skeleton);
	Dwarf_Line *row;

	object__load_lines(reader->cache.object);
	row = dwarf_getsrc_die(&unit, address);
	return !dwarf_lineno(row, &search->line) && !dwarf_linecol(row, &search->column);
}

bool dwarf_reader__declared_at(struct debug_reader *base, const struct debug_function *function,
			       u64 address, struct location *variable)
{
	struct dwarf_reader *reader = (struct dwarf_reader *)base;
	struct die body = ((struct dwarf_type *)function->prototype)->die, call;
	bool is_inlined = body.addr;

	for (unsigned int depth = 0; is_inlined && depth < MAX_FUNCTION_SCOPE_DEPTH; depth++) {
		struct search search = { reader, function, .best = { .scope = (void *)body.addr } };

		is_inlined = find_inlined(reader, &body, address, 0, &call);
		if (is_inlined) {
			search.line = number_of(&call, DW_AT_call_line);
			search.column = number_of(&call, DW_AT_call_column);
		} else if (!find_line(reader, &body, address, &search)) {
			return false;
		}
		if (search.line)
			search_scope(&search, &body, 0);
		*variable = search.best;
		if (search.nr_best)
			return search.nr_best == 1;
		body = is_inlined ? call : body;
	}
	return false;
}
