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

static void check_attribute(struct check *check, const struct die *die, Dwarf_Attribute *attribute)
{
	struct die target;

	if (attribute->code == DW_AT_name && !dwarf_formstring(attribute))
		check->damage = "a name is not in the table of strings";
	else if (attribute->code != DW_AT_name && attribute->code != DW_AT_location &&
		 (!attribute__follow(die->unit, attribute, &target) || !die__tag(&target)))
		check->damage = "a reference leads to no entry";
	else if (attribute->code == DW_AT_location && attribute__is_list(attribute) &&
		 !has_sound_start(unit_tables__locations(check->tables, attribute)))
		check->damage = "a list of locations is missing";
}

/* Check an entry and all below it. Returns where the end mark of its children is, if it has any. */
static const u8 *check_entry(struct check *check, struct die *die, unsigned int depth)
{
	static const unsigned int checked[] = { DW_AT_name, DW_AT_type, DW_AT_abstract_origin,
						DW_AT_specification, DW_AT_location };
	struct attribute_reader reader = die__attributes(die);
	Dwarf_Attribute attribute;
	enum walk_step step;
	struct die child;

	while (attribute_reader__next(&reader, &attribute))
		;
	for (size_t i = 0; i < ARRAY_SIZE(checked); i++) {
		if (die__attribute(die, checked[i], &attribute))
			check_attribute(check, die, &attribute);
	}
	if (!reader.value)
		check->damage = BAD_ENTRY;
	else if (die__has(die, DW_AT_ranges) && depth &&
		 !has_sound_start(unit_tables__ranges(check->tables, die)))
		check->damage = "a list of ranges is missing";
	if (depth == MAX_FUNCTION_SCOPE_DEPTH)
		return NULL;
	for (step = die__first_child(die, &child); step == WALK_FOUND && !check->damage;
	     step = die__next_sibling(&child))
		check_entry(check, &child, depth + 1);
	if (step == WALK_DAMAGED)
		check->damage = BAD_ENTRY;
	return step == WALK_ENDED ? child.addr : NULL;
}

/* Whether anything but padding lies between an end mark and the end of its unit. */
static bool has_more_after(const struct die *top, const u8 *mark)
{
	for (; mark < top->unit->end; mark++) {
		if (*mark)
			return true;
	}
	return false;
}

const char *damage__find(const struct unit_tables *tables, struct die *top)
{
	struct check check = { tables, NULL };
	const u8 *mark = check_entry(&check, top, 0);

	if (!check.damage && mark && has_more_after(top, mark))
		return "its entries end early";
	return check.damage;
}
