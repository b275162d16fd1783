// SPDX-License-Identifier: GPL-2.0-only
#include "util/dwarf-aux.h"

#include <stdatomic.h>

#include "util/dwarf/split-file.h"
#include "util/limits.h"

#define NOT_INHERITED                                                                              \
	(BIT(ATTR_DECLARATION) | BIT(ATTR_LOCATION) | BIT(ATTR_LOW_PC) | BIT(ATTR_HIGH_PC) |       \
	 BIT(ATTR_RANGES) | BIT(ATTR_FRAME_BASE))

static const u8 attribute_by_code[UINT8_MAX + 1] = {
	[DW_AT_name] = ATTR_NAME,
	[DW_AT_linkage_name] = ATTR_LINKAGE_NAME,
	[DW_AT_type] = ATTR_TYPE,
	[DW_AT_abstract_origin] = ATTR_ORIGIN,
	[DW_AT_specification] = ATTR_ORIGIN,
	[DW_AT_call_origin] = ATTR_ORIGIN,
	[DW_AT_signature] = ATTR_SIGNATURE,
	[DW_AT_declaration] = ATTR_DECLARATION,
	[DW_AT_artificial] = ATTR_ARTIFICIAL,
	[DW_AT_byte_size] = ATTR_BYTE_SIZE,
	[DW_AT_bit_size] = ATTR_BIT_SIZE,
	[DW_AT_bit_offset] = ATTR_BIT_OFFSET,
	[DW_AT_data_bit_offset] = ATTR_DATA_BIT_OFFSET,
	[DW_AT_data_member_location] = ATTR_MEMBER_LOCATION,
	[DW_AT_alignment] = ATTR_ALIGNMENT,
	[DW_AT_encoding] = ATTR_ENCODING,
	[DW_AT_count] = ATTR_COUNT,
	[DW_AT_lower_bound] = ATTR_LOWER_BOUND,
	[DW_AT_upper_bound] = ATTR_UPPER_BOUND,
	[DW_AT_data_location] = ATTR_DATA_LOCATION,
	[DW_AT_location] = ATTR_LOCATION,
	[DW_AT_frame_base] = ATTR_FRAME_BASE,
	[DW_AT_low_pc] = ATTR_LOW_PC,
	[DW_AT_high_pc] = ATTR_HIGH_PC,
	[DW_AT_ranges] = ATTR_RANGES,
	[DW_AT_call_return_pc] = ATTR_RETURN_PC,
	[DW_AT_noreturn] = ATTR_NORETURN,
	[DW_AT_calling_convention] = ATTR_CALLING_CONVENTION,
	[DW_AT_vtable_elem_location] = ATTR_VTABLE_SLOT,
	[DW_AT_variable_parameter] = ATTR_IS_RESULT,
};

static atomic_bool has_failed;

bool dwarf__has_failed(void)
{
	return has_failed;
}

bool dwarf__note_failure(void)
{
	has_failed = true;
	return false;
}

/* Storing an attribute of no interest, as ATTR_OTHER, is quicker than a branch around it. */
static __always_inline enum attribute attribute_of(const struct attribute_spec *spec)
{
	if (spec->name <= UINT8_MAX)
		return attribute_by_code[spec->name];
	return spec->name == DW_AT_MIPS_linkage_name ? ATTR_LINKAGE_NAME : ATTR_OTHER;
}

void die__read(struct die *die, struct attributes *attributes)
{
	const u8 *values;
	const struct abbreviation *abbreviation = die__decode(die, &values);
	struct attribute_reader reader = { 0 };
	u32 present = 0;

	if (abbreviation)
		reader = abbreviation__attributes(abbreviation, die->unit, values);
	/* Most entries have only values of fixed sizes, whose places are known. */
	if (abbreviation && abbreviation->size != SIZE_VARIES &&
	    abbreviation->size <= die->unit->end - values) {
		for (; reader.next != reader.end; reader.next++) {
			enum attribute which = attribute_of(reader.next);

			attributes->values[which] = die_unit__attribute(reader.unit, reader.next,
									values + reader.next->at);
			present |= BIT(which);
		}
	}
	while (reader.next != reader.end) {
		enum attribute which = attribute_of(reader.next);

		attribute_reader__next(&reader, &attributes->values[which]);
		present |= BIT(which);
	}
	attributes->present = reader.value ? present & ~BIT(ATTR_OTHER) : dwarf__note_failure();
	attributes->unit = die->unit;
}

void die__read_inherited(struct die *die, struct attributes *attributes)
{
	struct attributes inherited, *last = attributes;
	struct die origin;

	die__read(die, attributes);
	for (int i = 0; i < MAX_DIE_ORIGINS && attributes__die(last, ATTR_ORIGIN, &origin); i++) {
		u32 gained;

		die__read(&origin, &inherited);
		gained = inherited.present & ~attributes->present & ~NOT_INHERITED;
		for_each_bit(which, gained)
			attributes->values[which] = inherited.values[which];
		attributes->present |= gained;
		last = &inherited;
	}
}

const char *attributes__string(struct attributes *attributes, enum attribute which)
{
	const char *text;

	if (!attributes__have(attributes, which))
		return NULL;
	text = die_unit__string(attributes->unit, &attributes->values[which]);
	if (!text)
		dwarf__note_failure();
	return text;
}

bool attributes__flag(struct attributes *attributes, enum attribute which)
{
	bool flag;

	return attributes__have(attributes, which) &&
	       !dwarf_formflag(&attributes->values[which], &flag) && flag;
}

u64 attributes__number(struct attributes *attributes, enum attribute which, u64 otherwise)
{
	Dwarf_Word number;

	if (!attributes__have(attributes, which) ||
	    dwarf_formudata(&attributes->values[which], &number))
		return otherwise;
	return number;
}

bool attribute__follow_elsewhere(const struct die_unit *near, Dwarf_Attribute *reference,
				 struct die *to)
{
	Dwarf_Die found;

	if (!split_file__follow_signature(reference, &found))
		return dwarf__note_failure();
	*to = die__from_libdw(near->all, &found);
	return true;
}

const char *attributes__symbol_name(struct attributes *attributes)
{
	return attributes__string(attributes, ATTR_LINKAGE_NAME) ?:
		       attributes__string(attributes, ATTR_NAME);
}

bool die__follow_any(const struct die *die, unsigned int attribute, struct die *to)
{
	Dwarf_Attribute reference;

	return die__attribute(die, attribute, &reference) &&
	       attribute__follow(die->unit, &reference, to);
}

static bool follow_origin(struct die *die)
{
	return die__follow(die, DW_AT_abstract_origin, die) ||
	       die__follow(die, DW_AT_specification, die);
}

Dwarf_Attribute *die__inherited(const struct die *die, unsigned int name, Dwarf_Attribute *found)
{
	struct die origin = *die;

	for (int i = 0; !die__attribute(&origin, name, found); i++) {
		if (i == MAX_DIE_ORIGINS || !follow_origin(&origin))
			return NULL;
	}
	return found;
}

const char *die__name(const struct die *die)
{
	Dwarf_Attribute name;

	return die__inherited(die, DW_AT_name, &name) ? die_unit__string(die->unit, &name) : NULL;
}

u64 die__number(const struct die *die, unsigned int name, u64 otherwise)
{
	Dwarf_Attribute attribute;
	Dwarf_Word number;

	return dwarf_formudata(die__attribute(die, name, &attribute), &number) ? otherwise : number;
}

int die__language(const struct die *top)
{
	return (int)die__number(top, DW_AT_language, -1);
}

void die__go_to_origin(struct die *die)
{
	for (int i = 0; i < MAX_DIE_ORIGINS && follow_origin(die); i++)
		;
}

bool die__go_to_bare_type(struct die *die)
{
	for (int i = 0; i < TYPE_MAX_DEPTH; i++) {
		int tag = die__tag(die);

		if (tag != DW_TAG_typedef && !dwarf_tag__qualifier(tag)) {
			die__follow(die, DW_AT_signature, die);
			return true;
		}
		if (!die__follow(die, DW_AT_type, die))
			break;
	}
	return false;
}

bool die__go_to_innermost_type(struct die *die)
{
	for (int i = 0; i < TYPE_MAX_DEPTH && die__go_to_bare_type(die); i++) {
		int tag = die__tag(die);

		if (tag != DW_TAG_pointer_type && tag != DW_TAG_reference_type &&
		    tag != DW_TAG_rvalue_reference_type && tag != DW_TAG_array_type)
			return true;
		if (!die__follow(die, DW_AT_type, die))
			break;
	}
	return false;
}

bool die__may_be_static(struct die *die)
{
	Dwarf_Attribute location;
	Dwarf_Block expression;

	if (!die__attribute(die, DW_AT_location, &location) ||
	    dwarf_formblock(&location, &expression) || !expression.length)
		return false;
	return expression.data[0] < DW_OP_reg0 || expression.data[0] > DW_OP_bregx;
}

const char *dwarf_tag__qualifier(int tag)
{
	static const char *const keywords[] = {
		[DW_TAG_const_type] = "const",
		[DW_TAG_volatile_type] = "volatile",
		[DW_TAG_restrict_type] = "__restrict",
		[DW_TAG_atomic_type] = "_Atomic",
	};

	return (size_t)tag < ARRAY_SIZE(keywords) ? keywords[tag] : NULL;
}
