// SPDX-License-Identifier: GPL-2.0-only
/*
 * A fault for `make check-tests` to plant. Linked with --wrap=die__read, it gives each member the
 * name of the one after it, so that every view shows a plausible field that is wrong.
 */
#include "util/dwarf-aux.h"

void real_read(struct die *die, struct attributes *attributes) __asm__("__real_die__read");
void wrong_read(struct die *die, struct attributes *attributes) __asm__("__wrap_die__read");

void wrong_read(struct die *die, struct attributes *attributes)
{
	Dwarf_Attribute *name = &attributes->values[ATTR_NAME];
	struct die next = *die;

	real_read(die, attributes);
	if (!attributes__have(attributes, ATTR_NAME) || die__tag(die) != DW_TAG_member)
		return;
	if (die__next_sibling(&next) != WALK_FOUND || die__tag(&next) != DW_TAG_member ||
	    !die__attribute(&next, DW_AT_name, name)) {
		name->form = DW_FORM_string;
		name->valp = (unsigned char *)"misnamed";
	}
}
