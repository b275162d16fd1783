// SPDX-License-Identifier: GPL-2.0-only
/*
 * Whether a C++ class is "non-trivial for the purposes of calls", in the Itanium ABI's words. clang
 * says so in an attribute. For GCC it follows from the special members that the class declares.
 */
#include <string.h>

#include "util/dwarf/type-reader.h"

/* A constructor has its class's name without the template arguments. */
static bool is_copy_or_move(struct dwarf_type *class, struct die *method, const char *name)
{
	size_t length = strlen(name);
	struct type *prototype, *source;

	if (!class->type.name || strncmp(class->type.name, name, length) != 0 ||
	    !strchr("<", class->type.name[length]))
		return false;
	prototype = type__members(dwarf_reader__type(class->reader, method));
	source = prototype->nr_members == 2 ? prototype->members[1].type->bare : NULL;
	return source && source->kind == TYPE_POINTER && *source->keyword == '&' &&
	       type__same(source->target, &class->type);
}

bool dwarf_type__is_nontrivial(struct type *type)
{
	struct dwarf_type *self = (struct dwarf_type *)type;
	u64 convention = die__number(&self->die, DW_AT_calling_convention, 0);
	bool has_deleted_copy = false, has_copy = false;
	struct die child;

	if (convention)
		return convention == DW_CC_pass_by_reference;
	for_each_child(child, &self->die) {
		const char *name = die__tag(&child) == DW_TAG_subprogram ? die__name(&child) : NULL;
		bool is_copy = name && is_copy_or_move(self, &child, name);

		if (die__number(&child, DW_AT_virtuality, 0))
			return true;
		if (!is_copy && !(name && *name == '~'))
			continue;
		if (die__has(&child, DW_AT_deleted))
			has_deleted_copy |= is_copy;
		else if (die__has(&child, DW_AT_artificial) ||
			 die__number(&child, DW_AT_defaulted, 0) == DW_DEFAULTED_in_class)
			has_copy |= is_copy;
		else
			return true;
	}
	return has_deleted_copy && !has_copy;
}
