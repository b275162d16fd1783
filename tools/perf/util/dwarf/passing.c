// SPDX-License-Identifier: GPL-2.0-only
/*
 * Whether a C++ class is "non-trivial for the purposes of calls", in the Itanium ABI's words. clang
 * says so in an attribute. For GCC it follows from the special members that the class declares.
 */
#include <string.h>

#include "util/dwarf/type-reader.h"

static u64 number_of(Dwarf_Die *die, unsigned int name)
{
	Dwarf_Attribute attribute;
	Dwarf_Word number = 0;

	dwarf_formudata(dwarf_attr(die, name, &attribute), &number);
	return number;
}

/* A constructor has its class's name without the template arguments. */
static bool is_copy_or_move(struct dwarf_type *class, Dwarf_Die *method, const char *name)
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
	u64 convention = number_of(&self->die, DW_AT_calling_convention);
	bool has_deleted_copy = false, has_copy = false;
	Dwarf_Die child;

	if (convention)
		return convention == DW_CC_pass_by_reference;
	for_each_child(child, &self->die) {
		const char *name =
			dwarf_tag(&child) == DW_TAG_subprogram ? dwarf_diename(&child) : NULL;
		bool is_copy = name && is_copy_or_move(self, &child, name);

		if (number_of(&child, DW_AT_virtuality))
			return true;
		if (!is_copy && !(name && *name == '~'))
			continue;
		if (dwarf_hasattr(&child, DW_AT_deleted))
			has_deleted_copy |= is_copy;
		else if (dwarf_hasattr(&child, DW_AT_artificial) ||
			 number_of(&child, DW_AT_defaulted) == DW_DEFAULTED_in_class)
			has_copy |= is_copy;
		else
			return true;
	}
	return has_deleted_copy && !has_copy;
}
