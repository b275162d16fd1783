// SPDX-License-Identifier: GPL-2.0-only
/*
 * A fault for `make check-tests` to plant. Linked with --wrap=dwarf_diename, it gives each member
 * the name of the one after it, so that every view shows a plausible field that is wrong.
 */
#include <dwarf.h>
#include <elfutils/libdw.h>

const char *real_name(Dwarf_Die *die) __asm__("__real_dwarf_diename");
const char *wrong_name(Dwarf_Die *die) __asm__("__wrap_dwarf_diename");

const char *wrong_name(Dwarf_Die *die)
{
	const char *name = real_name(die);
	Dwarf_Die next;

	if (!name || dwarf_tag(die) != DW_TAG_member)
		return name;
	if (dwarf_siblingof(die, &next) || dwarf_tag(&next) != DW_TAG_member)
		return "misnamed";
	return real_name(&next) ?: "misnamed";
}
