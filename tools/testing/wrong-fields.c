// SPDX-License-Identifier: GPL-2.0-only
/*
 * A fault for `make check-tests` to plant. Linked with --wrap=dwarf_getattrs, it gives each member
 * the name of the one after it, so that every view shows a plausible field that is wrong.
 */
#include <dwarf.h>
#include <elfutils/libdw.h>

typedef int attribute_callback(Dwarf_Attribute *attribute, void *context);

ptrdiff_t real_getattrs(Dwarf_Die *die, attribute_callback *callback, void *context,
			ptrdiff_t offset) __asm__("__real_dwarf_getattrs");
ptrdiff_t wrong_getattrs(Dwarf_Die *die, attribute_callback *callback, void *context,
			 ptrdiff_t offset) __asm__("__wrap_dwarf_getattrs");

struct request {
	Dwarf_Die *die;
	attribute_callback *callback;
	void *context;
};

static int misname(Dwarf_Attribute *attribute, void *context)
{
	const struct request *request = context;
	Dwarf_Attribute name = *attribute;
	Dwarf_Die next;

	if (name.code != DW_AT_name || dwarf_tag(request->die) != DW_TAG_member)
		return request->callback(attribute, request->context);
	if (dwarf_siblingof(request->die, &next) || dwarf_tag(&next) != DW_TAG_member ||
	    !dwarf_attr(&next, DW_AT_name, &name)) {
		name.form = DW_FORM_string;
		name.valp = (unsigned char *)"misnamed";
	}
	return request->callback(&name, request->context);
}

ptrdiff_t wrong_getattrs(Dwarf_Die *die, attribute_callback *callback, void *context,
			 ptrdiff_t offset)
{
	return real_getattrs(die, misname, &(struct request){ die, callback, context }, offset);
}
