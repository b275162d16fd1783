/* SPDX-License-Identifier: GPL-2.0-only */
/* All that comes from a binary, a recording or a source file enters the page through here. */
#ifndef UI_HTML_ESCAPE_H
#define UI_HTML_ESCAPE_H

#include "lib/textbuf.h"

/* A page in the making. */
struct html {
	struct textbuf text;
	bool short_names;
};

/* Frees the text. */
void html__deinit(struct html *html);

/* Append `before` and `after` as markup, and `text` as text, also fit for a quoted attribute. */
void html__quote(struct html *html, const char *before, const char *text, const char *after);
/* Likewise for text that may hold names, which are shortened if the page's are. */
void html__wrap(struct html *html, const char *before, const char *text, const char *after);

#endif
