/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A table of .debug_abbrev (DWARF 5, section 7.5.3). An entry starts with the code of an
 * abbreviation, which gives its tag and the name and form of each value that follows. Most forms
 * have a fixed size, so the sizes are worked out here, once, and not for each entry.
 */
#ifndef UTIL_DWARF_ABBREVIATIONS_H
#define UTIL_DWARF_ABBREVIATIONS_H

#include "lib/cursor.h"
#include "lib/hash.h"
#include "lib/vec.h"

#define SIZE_VARIES UINT8_MAX

/* What the sizes of forms depend on, from a unit's header. */
struct unit_encoding {
	u16 version;
	u8 address_size, offset_size;
};

struct attribute_spec {
	u16 name, form;
	u8 size;	 /* or SIZE_VARIES */
	u8 at;		 /* its offset among the entry's values, or SIZE_VARIES */
	u32 constant_at; /* of DW_FORM_implicit_const: where its value is, from the table's start */
};

struct abbreviation {
	u64 names[2]; /* a bit for each of its attributes whose name is below 128 */
	u32 code;
	u32 first_spec;
	u16 nr_specs;
	u16 tag;
	u8 size;		/* of all the values, or SIZE_VARIES */
	u8 sibling_at, type_at; /* where among them these are, as DW_FORM_ref4; or SIZE_VARIES */
	bool has_children;
	bool is_plain; /* it has a fixed size, and neither children nor a DW_AT_sibling */
};

/* False if its entries are sure to lack an attribute of this name. */
static inline bool abbreviation__may_have(const struct abbreviation *abbreviation,
					  unsigned int name)
{
	return name / 64 >= ARRAY_SIZE(abbreviation->names) ||
	       abbreviation->names[name / 64] & BIT(name % 64);
}

/* It is parsed only as far as it has been asked. To start, set the first two members. */
struct abbreviations {
	struct cursor bytes;
	struct unit_encoding encoding;
	bool is_shared; /* by several units */
	u8 nr_short;	/* of the first in `parsed`, whose code is one byte and their index + 1 */
	VEC(struct abbreviation) parsed;
	VEC(struct attribute_spec) specs;
	struct u64map out_of_order; /* code -> index in `parsed` + 1, where the two differ */
};

/* Free what has been parsed. The table stays usable. */
void abbreviations__clear(struct abbreviations *table);

/* The slow path of abbreviations__find(). */
const struct abbreviation *abbreviations__search(struct abbreviations *table, u64 code);

/* NULL if the table has no such code. The result and its specs hold until the next call. */
static inline const struct abbreviation *abbreviations__find(struct abbreviations *table, u64 code)
{
	/* Compilers number them from 1. */
	if (code - 1 < table->parsed.len && table->parsed.items[code - 1].code == code)
		return &table->parsed.items[code - 1];
	return abbreviations__search(table, code);
}

/* How many bytes a value of this form takes, or SIZE_VARIES, as for a form that is not known. */
u8 form__size(u64 form, struct unit_encoding encoding);

#endif
