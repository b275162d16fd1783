// SPDX-License-Identifier: GPL-2.0-only
/*
 * An allocatable, pointer or assumed-shape array of Fortran is not where its variable is. There is
 * a descriptor, with the address of the elements and the bounds. DWARF calls it an array all the
 * same, and gives an expression that reads each of those words:
 *
 *	DW_AT_upper_bound: push_object_address; plus_uconst 56; deref
 *
 * Here it becomes a struct, with a member for each such expression.
 */
#include "util/dwarf/descriptors.h"

#include "util/limits.h"

static bool read_word_offset(struct die *die, unsigned int name, s64 *offset)
{
	Dwarf_Attribute attribute;
	size_t nr_ops, load;
	Dwarf_Op *ops;

	if (!die__attribute(die, name, &attribute) ||
	    dwarf_getlocation(&attribute, &ops, &nr_ops) || nr_ops < 2 ||
	    ops[0].atom != DW_OP_push_object_address)
		return false;
	load = ops[1].atom == DW_OP_plus_uconst ? 2 : 1;
	*offset = load == 2 ? (s64)MIN(ops[1].number, TYPE_MAX_SIZE) : 0;
	return load < nr_ops && ops[load].atom == DW_OP_deref;
}

void descriptor__list_words(struct die *array, struct descriptor_words *words)
{
	static const struct {
		unsigned int attribute;
		const char *name;
	} bounds[] = {
		{ DW_AT_byte_stride, "stride" },
		{ DW_AT_lower_bound, "lbound" },
		{ DW_AT_upper_bound, "ubound" },
		{ DW_AT_count, "extent" },
	};
	unsigned int dimension = 0;
	struct die child;
	s64 offset;

	if (read_word_offset(array, DW_AT_data_location, &offset))
		vec__push(words, (struct descriptor_word){ "data", 0, offset });
	for_each_child(child, array) {
		dimension++;
		for (size_t i = 0; i < ARRAY_SIZE(bounds) && dimension <= MAX_ARRAY_DIMENSIONS;
		     i++) {
			if (read_word_offset(&child, bounds[i].attribute, &offset))
				vec__push(words, (struct descriptor_word){ bounds[i].name,
									   dimension, offset });
		}
	}
}
