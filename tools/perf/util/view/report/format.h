/* SPDX-License-Identifier: GPL-2.0-only */
/* What `-s`, `-F` and their kin ask for: the keys of a report, its columns and its order. */
#ifndef UTIL_VIEW_REPORT_FORMAT_H
#define UTIL_VIEW_REPORT_FORMAT_H

#include "util/profile/sort-key.h"
#include "util/recording/data-source.h"

/* The figures that a row can show. */
enum report_field {
	FIELD_OVERHEAD,
	FIELD_OVERHEAD_SYS,
	FIELD_OVERHEAD_US,
	FIELD_OVERHEAD_CHILDREN,
	FIELD_SAMPLES,
	FIELD_PERIOD,
	FIELD_WEIGHT1,
	FIELD_WEIGHT2,
	FIELD_WEIGHT3,
	FIELD_BREAKDOWN, /* plus an enum breakdown */
	NR_REPORT_FIELDS = FIELD_BREAKDOWN + NR_BREAKDOWNS,
};

struct report_column {
	const struct sort_key *key; /* NULL for a field */
	u32 index;		    /* in the format's `keys`, or an enum report_field */
};

struct report_columns {
	struct report_column items[REPORT_MAX_COLUMNS];
	u32 len;
};

struct report_format_options {
	const char *default_sort;
	const char *sort, *fields; /* NULL: the default; a leading "+" adds to it */
	bool hierarchy;
	bool children;
	bool show_samples, show_period, show_cpu_modes;
};

struct report_format {
	const struct sort_key *keys[REPORT_MAX_COLUMNS];
	u32 nr_keys;
	/* Level L has the keys from level_starts[L] up to level_starts[L + 1]. */
	u32 level_starts[REPORT_MAX_COLUMNS + 1];
	u32 nr_levels; /* 1 unless it is a hierarchy */
	struct report_columns columns, order;
	unsigned int details; /* what the profile must have */
	bool is_hierarchy;
	bool has_children; /* a sample also counts for the rows of its callers */
};

/* Parse the lists. -1 and `error` for an unknown name, or if there is no key. It owns nothing. */
int report_format__init(struct report_format *format, const struct report_format_options *options,
			struct error *error);

/* The index in `keys` of the key with exactly this name, or -1. */
int report_format__find_key(const struct report_format *format, const char *name);
/* Whether one of its columns is this figure. */
bool report_format__has_field(const struct report_format *format, enum report_field field);

#endif
