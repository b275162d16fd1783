/* SPDX-License-Identifier: GPL-2.0-only */
/* A type drawn to scale, one row for each cache line. */
#ifndef UI_HTML_LINE_MAP_H
#define UI_HTML_LINE_MAP_H

#include "ui/html/escape.h"
#include "util/advice/advice.h"

/* Append the map of the type as it is; or, unless `advice` is NULL, as that would have it. */
void html__add_line_map(struct html *html, const struct type_view *view,
			const struct viewed_type *viewed, const struct type_advice *advice);

/* A paragraph that says what the colours of a map mean. */
void html__add_legend(struct html *html);

#endif
