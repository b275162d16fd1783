/* SPDX-License-Identifier: GPL-2.0-only */
/* The descriptor that stands for an array whose shape is known only at run time. */
#ifndef UTIL_DWARF_DESCRIPTORS_H
#define UTIL_DWARF_DESCRIPTORS_H

#include "lib/vec.h"
#include "util/dwarf-aux.h"

struct descriptor_word {
	const char *name;
	unsigned int dimension; /* from 1; 0 for the address of the elements */
	s64 offset;
};

struct descriptor_words {
	struct descriptor_word *items;
	size_t len, capacity;
};

/* Append the words that an array type with a DW_AT_data_location is known to have. */
void descriptor__list_words(struct die *array, struct descriptor_words *words);

#endif
