// SPDX-License-Identifier: GPL-2.0-only
#include "util/dwarf/damage.h"

#include "util/limits.h"

#define BAD_ENTRY "an entry cannot be decoded"

struct check {
	const struct unit_tables *tables;
	const char *damage;
};

/* A list may be long and shared by many entries, so only its start is read. */
static bool has_sound_start(struct list_reader list)
{
	struct address_range range;

	return !list.tables || list_reader__next_range(&list, &range) || !list.bytes.overrun;
}

static int check_attribute(Dwarf_Attribute *attribute, void *context)
{
	struct check *check = context;
	Dwarf_Die target;

	if (attribute->code == DW_AT_name && !dwarf_formstring(attribute))
		check->damage = "a name is not in the table of strings";
	else if ((attribute->code == DW_AT_type || attribute->code == DW_AT_abstract_origin ||
		  attribute->code == DW_AT_specification) &&
		 (!attribute__follow(attribute, &target) || dwarf_tag(&target) == DW_TAG_invalid))
		check->damage = "a reference leads to no entry";
	else if (attribute->code == DW_AT_location && attribute__is_list(attribute) &&
		 !has_sound_start(unit_tables__locations(check->tables, attribute)))
		check->damage = "a list of locations is missing";
	return DWARF_CB_OK;
}

/* Check an entry and all below it. Returns where the end mark of its children is, if it has any. */
static const u8 *check_entry(struct check *check, Dwarf_Die *die, unsigned int depth)
{
	Dwarf_Die child, next = { 0 };
	int status;

	if (dwarf_getattrs(die, check_attribute, check, 0) != 1)
		check->damage = BAD_ENTRY;
	else if (dwarf_hasattr(die, DW_AT_ranges) && depth &&
		 !has_sound_start(unit_tables__ranges(check->tables, die)))
		check->damage = "a list of ranges is missing";
	if (depth == MAX_FUNCTION_SCOPE_DEPTH)
		return NULL;
	for (status = dwarf_child(die, &child); !status && !check->damage; child = next) {
		check_entry(check, &child, depth + 1);
		status = dwarf_siblingof(&child, &next);
	}
	if (status < 0)
		check->damage = BAD_ENTRY;
	return next.addr;
}

/* Whether anything but padding lies between an end mark and the end of its unit. */
static bool has_more_after(Dwarf_Die *top, const u8 *mark)
{
	Dwarf_Off offset = dwarf_dieoffset(top), end;

	if (dwarf_nextcu(dwarf_cu_getdwarf(top->cu), offset - dwarf_cuoffset(top), &end, NULL, NULL,
			 NULL, NULL))
		return true;
	for (; mark < (const u8 *)top->addr + (end - offset); mark++) {
		if (*mark)
			return true;
	}
	return false;
}

const char *damage__find(const struct unit_tables *tables, Dwarf_Die *top)
{
	struct check check = { tables, NULL };
	const u8 *mark = check_entry(&check, top, 0);

	if (!check.damage && mark && has_more_after(top, mark))
		return "its entries end early";
	return check.damage;
}
