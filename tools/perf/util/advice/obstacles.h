/* SPDX-License-Identifier: GPL-2.0-only */
/* When a new layout would be impossible, unsafe or pointless. Reasons are clauses, or NULL. */
#ifndef UTIL_ADVICE_OBSTACLES_H
#define UTIL_ADVICE_OBSTACLES_H

#include "util/advice/arrangement.h"
#include "util/view/affinity.h"
#include "util/view/footprint.h"

/* Whether a source file is the system's or a compiler's, and so not the user's to edit. */
bool obstacles__is_foreign(const char *path);

/* Why its members cannot be moved. `declared_in` may be NULL. The text may be in `arena`. */
const char *obstacles__why_fixed(const struct pieces *pieces, const char *declared_in,
				 struct arena *arena);

/* Why touching fewer cache lines would gain nothing. `footprint` may be NULL. The text may be in
 * `arena`. */
const char *obstacles__why_pointless(const struct type_view *view, const struct viewed_type *viewed,
				     const struct affinity_groups *groups,
				     const struct footprint *footprint, struct arena *arena);

/*
 * How many leading members must stay first, because C code casts between types that start alike.
 * Only sampled types can be compared.
 */
u32 obstacles__count_header(const struct type_view *view, const struct data_type *type);

#endif
