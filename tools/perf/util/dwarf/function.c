// SPDX-License-Identifier: GPL-2.0-only
#include "util/dwarf/function.h"

struct function_reader {
	struct dwarf_reader *reader;
	const struct unit_tables *tables;
	struct debug_function *function;
	const struct location *frame_base; /* or NULL */
	bool only_parameters;
	const void *inlined; /* the entry of the innermost function, inlined or not, that is being
				read */
};

/*
 * A variable with one expression, and no list, is in that place all through its scope. Give the
 * locations from `first` on the scope's first range, and copy them for each further range.
 */
static void spread_over_scope(struct function_reader *self, size_t first, struct die *scope)
{
	struct debug_function *function = self->function;
	size_t end = function->locations.len, nr_ranges = 0;
	struct address_range code;

	for_each_range(code, self->tables, scope) {
		for (size_t i = first; i < end && function->locations.len < MAX_FUNCTION_LOCATIONS;
		     i++) {
			struct location *location = &function->locations.items[i];

			if (nr_ranges)
				location = vec__push(&function->locations, *location);
			location->code = code;
		}
		nr_ranges++;
	}
}

static void read_variable(struct function_reader *self, struct die *die, struct die *scope,
			  unsigned int depth)
{
	struct debug_function *function = self->function;
	size_t first = function->locations.len;
	struct attributes attributes;
	struct location variable = { .depth = depth,
				     .scope = self->inlined,
				     .is_parameter =
					     !depth && die__tag(die) == DW_TAG_formal_parameter };

	if (!die__has(die, DW_AT_location))
		return;
	die__read_inherited(die, &attributes);
	variable.name = attributes__string(&attributes, ATTR_NAME);
	variable.type = dwarf_reader__type_of(self->reader, &attributes);
	if (variable.type->bare->kind == TYPE_VOID || !attributes__have(&attributes, ATTR_LOCATION))
		return;
	location__read_local(self->tables, &attributes.values[ATTR_LOCATION], self->frame_base,
			     &variable, function);
	if (function->locations.len > first && !function->locations.items[first].is_listed)
		spread_over_scope(self, first, scope);
}

static void read_call_site(struct function_reader *self, struct die *die)
{
	struct attributes attributes;
	struct call_site call;
	struct die callee;

	die__read(die, &attributes);
	if (unit_tables__return_address(self->tables, &attributes, &call.return_address) &&
	    attributes__die(&attributes, ATTR_ORIGIN, &callee) &&
	    die__tag(&callee) == DW_TAG_subprogram) {
		call.callee = dwarf_reader__type(self->reader, &callee);
		/* Under LTO, clang may name as the callee an entry with no name or type. */
		if (call.callee->name)
			vec__push(&self->function->calls, call);
	}
}

/* `scope` is the nearest of `parent` and its ancestors that has code. */
static void read_scope(struct function_reader *self, struct die *parent, struct die *scope,
		       unsigned int depth)
{
	const void *inlined =
		die__tag(parent) == DW_TAG_inlined_subroutine ? parent->addr : self->inlined;
	struct die child;

	if (depth > MAX_FUNCTION_SCOPE_DEPTH)
		return;
	for_each_child(child, parent) {
		self->inlined = inlined;
		if (self->only_parameters && die__tag(&child) != DW_TAG_formal_parameter)
			continue;
		switch (die__tag(&child)) {
		case DW_TAG_variable:
		case DW_TAG_formal_parameter:
			read_variable(self, &child, scope, depth);
			break;
		case DW_TAG_call_site:
		case DW_TAG_GNU_call_site:
			read_call_site(self, &child);
			break;
		case DW_TAG_inlined_subroutine:

		case DW_TAG_lexical_block:
		case DW_TAG_try_block:
		case DW_TAG_catch_block:
		case DW_TAG_GNU_formal_parameter_pack:
			read_scope(self, &child, die__has_code(&child) ? &child : scope, depth + 1);
			break;
		default:
			break;
		}
	}
}

static int compare_first_u64(const void *a, const void *b)
{
	return COMPARE(*(const u64 *)a, *(const u64 *)b);
}

void dwarf_reader__read_function(struct dwarf_reader *reader, struct unit *unit, struct die *die,
				 bool only_parameters, struct debug_function *function)
{
	struct function_reader self = { reader, unit__tables(unit), function,
					NULL,	only_parameters,    die->addr };
	struct attributes attributes;
	struct location frame_base;
	struct address_range code;

	for_each_range(code, self.tables, die) {
		if (code.low < code.high)
			vec__push(&function->ranges, code);
	}
	/* Compilers list the part with the entry first, before any cold part. */
	function->entry = function->ranges.len ? function->ranges.items[0].low : 0;
	vec__sort(&function->ranges, compare_first_u64);

	die__read(die, &attributes);
	if (attributes__have(&attributes, ATTR_FRAME_BASE) &&
	    location__read_frame_base(self.tables, &attributes.values[ATTR_FRAME_BASE],
				      function->entry, &frame_base))
		self.frame_base = &frame_base;
	function->prototype = dwarf_reader__type(reader, die);
	function->language = function->prototype->language;
	function->is_all_tracked = unit__is_by_llvm(unit);
	read_scope(&self, die, die, 0);
	vec__sort(&function->calls, compare_first_u64);
}
