// SPDX-License-Identifier: GPL-2.0-only
#include "util/dwarf/tables.h"

#include "util/object/dwarf-image.h"

#define LISTS_HEADER_SIZE(offset_size) ((offset_size) == 4 ? 12 : 20)

bool attribute__is_list(const Dwarf_Attribute *attribute)
{
	/* Before DWARF 4, an offset has the form of a constant. */
	return attribute->form == DW_FORM_sec_offset || attribute->form == DW_FORM_data4 ||
	       attribute->form == DW_FORM_data8 || attribute->form == DW_FORM_loclistx ||
	       attribute->form == DW_FORM_rnglistx;
}

/*
 * The offset or index that such an attribute has. dwarf_formudata() would refuse an offset into a
 * section that a .dwo file does not have, so it is asked for a plain number.
 */
static u64 read_number(const struct unit_tables *tables, const Dwarf_Attribute *attribute)
{
	Dwarf_Attribute plain = *attribute;
	Dwarf_Word number;

	plain.code = DW_AT_const_value;
	if (plain.form == DW_FORM_sec_offset)
		plain.form = tables->offset_size == 4 ? DW_FORM_data4 : DW_FORM_data8;
	return dwarf_formudata(&plain, &number) ? UINT64_MAX : number;
}

static u64 number_of(const struct unit_tables *tables, struct die *die, unsigned int name)
{
	Dwarf_Attribute attribute;

	return die__attribute(die, name, &attribute) ? read_number(tables, &attribute) : 0;
}

static struct cursor rest_from(struct cursor section, u64 offset)
{
	cursor__seek(&section, offset);
	return cursor__slice(&section, cursor__left(&section));
}

void unit_tables__init(struct unit_tables *tables, const struct object *object,
		       struct die *skeleton, struct die *die)
{
	struct list_table *locations = &tables->locations, *ranges = &tables->ranges;
	Dwarf_Attribute low;

	*tables = (struct unit_tables){ object, object__traits(object)->arch,
					.address_size = sizeof(u64), .offset_size = 4 };
	tables->big_endian = object__dwarf_images(object).dwarf->big_endian;
	dwarf_cu_info(die->unit->cu, &tables->version, NULL, NULL, NULL, NULL,
		      &tables->address_size, &tables->offset_size);
	tables->is_split = die->unit->cu != skeleton->unit->cu;
	tables->addresses =
		rest_from(die_unit__section(skeleton->unit, ".debug_addr"),
			  number_of(tables, skeleton,
				    tables->version >= 5 ? DW_AT_addr_base : DW_AT_GNU_addr_base));
	dwarf_formaddr(die__attribute(skeleton, DW_AT_low_pc, &low), &tables->base_address);
	if (tables->version < 5) {
		locations->bytes = die_unit__section(
			die->unit, tables->is_split ? ".debug_loc.dwo" : ".debug_loc");
		ranges->bytes = rest_from(die_unit__section(skeleton->unit, ".debug_ranges"),
					  number_of(tables, skeleton, DW_AT_GNU_ranges_base));
	} else if (tables->is_split) {
		locations->bytes = die_unit__section(die->unit, ".debug_loclists.dwo");
		ranges->bytes = die_unit__section(die->unit, ".debug_rnglists.dwo");
		locations->base = ranges->base = LISTS_HEADER_SIZE(tables->offset_size);
	} else {
		locations->bytes = die_unit__section(die->unit, ".debug_loclists");
		locations->base = number_of(tables, die, DW_AT_loclists_base);
	}
	/* GCC before 11 keeps a split unit's ranges with its skeleton too. */
	if (tables->version >= 5 && !cursor__left(&ranges->bytes)) {
		ranges->bytes = die_unit__section(skeleton->unit, ".debug_rnglists");
		ranges->base = number_of(tables, skeleton, DW_AT_rnglists_base);
	}
}

u64 unit_tables__indexed_address(const struct unit_tables *tables, u64 index)
{
	struct cursor addresses = tables->addresses;

	cursor__seek(&addresses, index * tables->address_size);
	return cursor__uint(&addresses, tables->address_size);
}

/* False if the attribute is absent or of another class, as a DW_AT_high_pc that is a length. */
static bool read_address(const struct unit_tables *tables, struct attributes *attributes,
			 enum attribute which, u64 *address)
{
	Dwarf_Attribute *attribute = &attributes->values[which];

	switch (attributes__have(attributes, which) ? attribute->form : 0) {
	case DW_FORM_addr:
		return !dwarf_formaddr(attribute, address);
	case DW_FORM_addrx:
	case DW_FORM_addrx1 ... DW_FORM_addrx4:
	case DW_FORM_GNU_addr_index:
		*address = unit_tables__indexed_address(tables, read_number(tables, attribute));
		return true;
	default:
		return false;
	}
}

bool unit_tables__return_address(const struct unit_tables *tables, struct attributes *call_site,
				 u64 *address)
{
	return read_address(tables, call_site, ATTR_RETURN_PC, address) ||
	       read_address(tables, call_site, ATTR_LOW_PC, address);
}

static struct list_reader open_list(const struct unit_tables *tables,
				    const struct list_table *table, Dwarf_Attribute *attribute)
{
	struct list_reader list = { tables, table->bytes, tables->base_address,
				    .is_of_locations = table == &tables->locations };
	u64 offset = read_number(tables, attribute);

	if (attribute->form == DW_FORM_loclistx || attribute->form == DW_FORM_rnglistx) {
		cursor__seek(&list.bytes, table->base + offset * tables->offset_size);
		offset = table->base + cursor__uint(&list.bytes, tables->offset_size);
	}
	cursor__seek(&list.bytes, offset);
	return list;
}

struct list_reader unit_tables__locations(const struct unit_tables *tables,
					  Dwarf_Attribute *attribute)
{
	return open_list(tables, &tables->locations, attribute);
}

struct list_reader unit_tables__ranges(const struct unit_tables *tables, struct die *die)
{
	struct list_reader list = { .tables = NULL };
	struct attributes attributes;

	die__read(die, &attributes);
	if (attributes__have(&attributes, ATTR_RANGES))
		return open_list(tables, &tables->ranges, &attributes.values[ATTR_RANGES]);
	if (attributes__have(&attributes, ATTR_HIGH_PC) &&
	    read_address(tables, &attributes, ATTR_LOW_PC, &list.only.low) &&
	    !read_address(tables, &attributes, ATTR_HIGH_PC, &list.only.high))
		list.only.high = list.only.low + attributes__number(&attributes, ATTR_HIGH_PC, 0);
	return list;
}

static u64 read_plain_address(struct list_reader *list)
{
	return list->tables->address_size == sizeof(u64) ? cursor__u64(&list->bytes) :
							   cursor__u32(&list->bytes);
}

static bool read_dwarf4_range(struct list_reader *list, struct address_range *range)
{
	u64 low, high,
		new_base = list->tables->address_size == sizeof(u64) ? UINT64_MAX : UINT32_MAX;

	while ((low = read_plain_address(list)) == new_base)
		list->base_address = read_plain_address(list);
	high = read_plain_address(list);
	*range = (struct address_range){ list->base_address + low, list->base_address + high };
	return low || high;
}

/* As a DW_LLE_ constant. Lists of ranges have the same kinds, but for the default location. */
static u8 read_kind(struct list_reader *list)
{
	u8 kind = cursor__u8(&list->bytes);

	return kind + (!list->is_of_locations && kind >= DW_LLE_default_location);
}

/* The kinds of entry whose names have an "x" give an index in place of an address. */
static u64 read_list_address(struct list_reader *list, u8 kind)
{
	return kind <= DW_LLE_startx_length ?
		       unit_tables__indexed_address(list->tables, cursor__uleb128(&list->bytes)) :
		       read_plain_address(list);
}

/* The locations of split DWARF 4 have the first four kinds too, but with a length of 4 bytes. */
static bool read_dwarf5_range(struct list_reader *list, struct address_range *range)
{
	struct cursor *bytes = &list->bytes;
	u8 kind;

	while ((kind = read_kind(list)) == DW_LLE_base_addressx || kind == DW_LLE_base_address)
		list->base_address = read_list_address(list, kind);
	if (kind == DW_LLE_offset_pair) {
		range->low = list->base_address + cursor__uleb128(bytes);
		range->high = list->base_address + cursor__uleb128(bytes);
	} else if (kind == DW_LLE_startx_endx || kind == DW_LLE_start_end) {
		range->low = read_list_address(list, kind);
		range->high = read_list_address(list, kind);
	} else if (kind == DW_LLE_startx_length || kind == DW_LLE_start_length) {
		range->low = read_list_address(list, kind);
		range->high = range->low + (list->tables->version >= 5 ? cursor__uleb128(bytes) :
									 cursor__u32(bytes));
	} else {
		return false;
	}
	return true;
}

bool list_reader__next_range(struct list_reader *list, struct address_range *range)
{
	const struct unit_tables *tables = list->tables;
	bool has_range;

	if (!tables) {
		*range = list->only;
		list->only.high = 0;
		return range->high;
	}
	if (tables->version >= 5 || (tables->is_split && list->is_of_locations))
		has_range = read_dwarf5_range(list, range);
	else
		has_range = read_dwarf4_range(list, range);
	return list->bytes.overrun ? dwarf__note_failure() : has_range;
}

bool list_reader__next_location(struct list_reader *list, struct address_range *range,
				struct cursor *expression)
{
	if (!list_reader__next_range(list, range))
		return false;
	*expression = cursor__slice(&list->bytes, list->tables->version >= 5 ?
							  cursor__uleb128(&list->bytes) :
							  cursor__u16(&list->bytes));
	return true;
}
