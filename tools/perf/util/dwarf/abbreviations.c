// SPDX-License-Identifier: GPL-2.0-only
#include "util/dwarf/abbreviations.h"

#include <dwarf.h>

#define USUAL_ABBREVIATIONS 128
#define USUAL_SPECS 768

void abbreviations__clear(struct abbreviations *table)
{
	vec__deinit(&table->parsed);
	vec__deinit(&table->specs);
	u64map__deinit(&table->out_of_order);
	table->nr_short = 0;
	table->bytes.overrun = false;
	cursor__seek(&table->bytes, 0);
}

u8 form__size(u64 form, struct unit_encoding encoding)
{
	/* Each plus one. These are nearly all, and a table has no branch to mispredict. */
	static const u8 fixed[] = {
		[DW_FORM_flag_present] = 1, [DW_FORM_implicit_const] = 1, [DW_FORM_data1] = 2,
		[DW_FORM_flag] = 2,	    [DW_FORM_ref1] = 2,		  [DW_FORM_strx1] = 2,
		[DW_FORM_addrx1] = 2,	    [DW_FORM_data2] = 3,	  [DW_FORM_ref2] = 3,
		[DW_FORM_strx2] = 3,	    [DW_FORM_addrx2] = 3,	  [DW_FORM_strx3] = 4,
		[DW_FORM_addrx3] = 4,	    [DW_FORM_data4] = 5,	  [DW_FORM_ref4] = 5,
		[DW_FORM_ref_sup4] = 5,	    [DW_FORM_strx4] = 5,	  [DW_FORM_addrx4] = 5,
		[DW_FORM_data8] = 9,	    [DW_FORM_ref8] = 9,		  [DW_FORM_ref_sig8] = 9,
		[DW_FORM_ref_sup8] = 9,	    [DW_FORM_data16] = 17,
	};

	if (form < ARRAY_SIZE(fixed) && fixed[form])
		return fixed[form] - 1;
	switch (form) {
	case DW_FORM_addr:
		return encoding.address_size;
	case DW_FORM_ref_addr:
		return encoding.version == 2 ? encoding.address_size : encoding.offset_size;
	case DW_FORM_sec_offset:
	case DW_FORM_strp:
	case DW_FORM_line_strp:
	case DW_FORM_strp_sup:
	case DW_FORM_GNU_ref_alt:
	case DW_FORM_GNU_strp_alt:
		return encoding.offset_size;
	default:
		return SIZE_VARIES;
	}
}

/* False if the list is damaged. */
static bool parse_specs(struct abbreviations *table, struct abbreviation *abbreviation)
{
	struct cursor own = table->bytes, *bytes = &own; /* a copy, to be kept in registers */
	size_t size = 0;

	for (;;) {
		u64 name = cursor__uleb128(bytes), form = cursor__uleb128(bytes);
		struct attribute_spec spec = { name, form, form__size(form, table->encoding),
					       MIN(size, SIZE_VARIES), cursor__offset(bytes) };

		if (!name && !form)
			break;
		if (name > UINT16_MAX || form > UINT16_MAX ||
		    ++abbreviation->nr_specs == UINT16_MAX)
			return false;
		if (form == DW_FORM_implicit_const)
			cursor__uleb128(bytes); /* it is signed, but only its length matters */
		if (name / 64 < ARRAY_SIZE(abbreviation->names))
			abbreviation->names[name / 64] |= BIT(name % 64);
		if (name == DW_AT_sibling && form == DW_FORM_ref4)
			abbreviation->sibling_at = MIN(size, SIZE_VARIES);
		if (name == DW_AT_type && form == DW_FORM_ref4)
			abbreviation->type_at = MIN(size, SIZE_VARIES);
		size += spec.size;
		vec__push(&table->specs, spec);
	}
	abbreviation->size = MIN(size, SIZE_VARIES);
	abbreviation->is_plain = size < SIZE_VARIES && !abbreviation->has_children &&
				 !abbreviation__may_have(abbreviation, DW_AT_sibling);
	table->bytes = own;
	return !own.overrun;
}

/* False at the table's end, or at damage, which ends it too. */
static bool parse_next(struct abbreviations *table)
{
	struct cursor *bytes = &table->bytes;
	u64 code = cursor__uleb128(bytes), tag = cursor__uleb128(bytes);
	struct abbreviation abbreviation = { .code = code,
					     .first_spec = table->specs.len,
					     .tag = tag,
					     .sibling_at = SIZE_VARIES,
					     .type_at = SIZE_VARIES,
					     .has_children = cursor__u8(bytes) == DW_CHILDREN_yes };

	if (!code || code > UINT32_MAX || tag > UINT16_MAX || !parse_specs(table, &abbreviation)) {
		bytes->next = bytes->end;
		return false;
	}
	vec__push(&table->parsed, abbreviation);
	if (code != table->parsed.len)
		u64map__set(&table->out_of_order, code, table->parsed.len);
	else if (code == table->nr_short + 1U && code <= INT8_MAX)
		table->nr_short++;
	return true;
}

const struct abbreviation *abbreviations__search(struct abbreviations *table, u64 code)
{
	u64 number = u64map__get(&table->out_of_order, code);

	if (number)
		return &table->parsed.items[number - 1];
	if (!table->parsed.items) {
		vec__reserve(&table->parsed, USUAL_ABBREVIATIONS);
		vec__reserve(&table->specs, USUAL_SPECS);
	}
	while (code && parse_next(table)) {
		if (vec__last(&table->parsed)->code == code)
			return vec__last(&table->parsed);
	}
	return NULL;
}
