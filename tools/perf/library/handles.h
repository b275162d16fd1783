/* SPDX-License-Identifier: GPL-2.0-only */
/* What stands behind the opaque handles of perf-datatype.h. */
#ifndef LIBRARY_HANDLES_H
#define LIBRARY_HANDLES_H

#include "library/perf-datatype.h"
#include "util/access.h"

struct perf_dt_type {
	const struct data_type *inner;
	struct perf_dt_member members[];
};

struct perf_dt_access {
	struct typed_access inner;
	const struct perf_dt_type *type;
	const char *text, *remedy;
};

#endif
