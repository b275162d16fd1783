// SPDX-License-Identifier: GPL-2.0-only
/* A function's blocks and inlined calls, and the pointers that each declares. */
#include "util/dwarf/function.h"

static void add_variable(struct dwarf_reader *reader, struct die *die, u32 scope,
			 struct source_scopes *scopes)
{
	u32 *last = &scopes->scopes.items[scope].last_variable;
	struct attributes attributes;
	struct type *type, *pointee;

	die__read_inherited(die, &attributes);
	type = dwarf_reader__type_of(reader, &attributes);
	pointee = type__pointee(type);
	if (!type__is_aggregate(pointee ?: type))
		return;
	vec__push(&scopes->variables,
		  (struct source_variable){ attributes__string(&attributes, ATTR_NAME),
					    pointee ?: type->bare, scope, *last, pointee,
					    attributes__have(&attributes, ATTR_LOCATION) });
	*last = scopes->variables.len;
}

static void add_scope(struct dwarf_reader *reader, struct die *die, u32 parent, unsigned int depth,
		      struct source_scopes *scopes)
{
	struct source_scope scope = { .parent = parent };
	struct source_range range = { .scope = scopes->scopes.len };
	const struct unit_tables *tables = unit__tables(unit_cache__unit_of(&reader->cache, die));
	struct die child;

	if (depth > MAX_FUNCTION_SCOPE_DEPTH || range.scope == MAX_FUNCTION_LOCATIONS)
		return;
	if (die__tag(die) == DW_TAG_inlined_subroutine &&
	    die__follow(die, DW_AT_abstract_origin, &child) &&
	    die__tag(&child) == DW_TAG_subprogram) {
		scope.inlined = dwarf_reader__type(reader, &child);
		scope.result = type__pointee(scope.inlined->target);
	}
	vec__push(&scopes->scopes, scope);
	for_each_range(range.code, tables, die) {
		if (scopes->ranges.len == MAX_FUNCTION_LOCATIONS)
			break;
		vec__push(&scopes->ranges, range);
	}
	for_each_child(child, die) {
		int tag = die__tag(&child);

		if (tag == DW_TAG_variable || tag == DW_TAG_formal_parameter)
			add_variable(reader, &child, range.scope, scopes);
		else if (tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine)
			add_scope(reader, &child, range.scope, depth + 1, scopes);
	}
	scopes->scopes.items[range.scope].end = scopes->scopes.len;
}

void dwarf_reader__read_scopes(struct dwarf_reader *reader, struct die *die,
			       struct source_scopes *scopes)
{
	add_scope(reader, die, 0, 0, scopes);
}
