/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The keys of `report -s`: what tells rows apart, in which order they stand, and their text.
 *
 * To add one, write its `value` function in sort-key.c and add a row to the table `keys` there. If
 * it reads something of a sample that entries do not keep yet, add an enum profile_detail for that.
 */
#ifndef UTIL_PROFILE_SORT_KEY_H
#define UTIL_PROFILE_SORT_KEY_H

#include "util/profile/profile.h"

/* What a key is read from. */
struct key_source {
	struct profile *profile;
	const struct profile_entry *entry;
	const struct profile_place *code; /* the entry's own or, for --children, a caller's */
};

/* Equal values are equal bytes: the strings are static, or interned in the profile or its engine.
 */
struct key_value {
	const char *name;
	const char *field;
	u64 number;
	u64 scope; /* keeps apart what only has one name: two layouts, two static functions */
};

struct key_style {
	bool verbose, nanoseconds;
	u64 samples; /* of the row */
};

enum sort_key_flag {
	KEY_FITS_TEXT = 1 << 0,	  /* upstream widens the column for its text */
	KEY_ALWAYS_PADS = 1 << 1, /* even as the last column */
	KEY_NAME_DESCENDS = 1 << 2,
	KEY_NUMBER_DESCENDS = 1 << 3,
};

struct sort_key {
	const char *name;
	const char *header;
	unsigned int details; /* enum profile_detail: what `value` reads */
	unsigned int flags;   /* enum sort_key_flag */
	/* Samples with equal values are one row. */
	struct key_value (*value)(const struct key_source *source);
	/* Append the row's cell. `source` is one of the row's entries. */
	void (*format)(const struct key_source *source, const struct key_value *value,
		       const struct key_style *style, struct textbuf *text);
	unsigned int min_width;
	/* Optional: the width that upstream reserves for a row, where that is not its text's. */
	size_t (*reserved_width)(const struct key_source *source);
};

/* By name or, as upstream allows, by its beginning: "sym". NULL if there is none. */
const struct sort_key *sort_key__find(const char *name);
/* For listing them; NULL past the last. */
const struct sort_key *sort_key__at(size_t index);

/* Negative if `a` stands before `b` in this key's order, positive if after, 0 if they are equal. */
int sort_key__compare(const struct sort_key *key, const struct key_value *a,
		      const struct key_value *b);

/* Drop what a rebuild changes, so that two builds' rows match: layouts, offsets, addresses. */
void key_value__keep_names(struct key_value *value, struct profile *profile);

/* Append "4K", "2M", or for 0 "N/A". */
void page_size__describe(u64 size, struct textbuf *text);

#endif
