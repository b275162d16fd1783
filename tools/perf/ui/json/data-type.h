/* SPDX-License-Identifier: GPL-2.0-only */
/* The document of `annotate --data-type --json`. */
#ifndef UI_JSON_DATA_TYPE_H
#define UI_JSON_DATA_TYPE_H

#include "ui/json/document.h"
#include "util/advice/advice.h"
#include "util/view/type-stats.h"

/* Print the whole document. `advice` and `stats` may be NULL. */
void type_view__print_json(struct type_view *view, const struct advice *advice,
			   const struct type_stats *stats, bool short_names, FILE *out);

#endif
