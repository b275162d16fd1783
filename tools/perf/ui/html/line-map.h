/* SPDX-License-Identifier: GPL-2.0-only */
/* A type drawn to scale, one row for each cache line. */
#ifndef UI_HTML_LINE_MAP_H
#define UI_HTML_LINE_MAP_H

#include "util/advice/advice.h"

/* As it is; or, with `advice`, as that would have it. */
void html__add_line_map(struct textbuf *html, const struct type_view *view,
			const struct viewed_type *viewed, const struct type_advice *advice);

void html__add_legend(struct textbuf *html);

#endif
