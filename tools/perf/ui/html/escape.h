/* SPDX-License-Identifier: GPL-2.0-only */
/* All that comes from a binary, a recording or a source file enters the page through here. */
#ifndef UI_HTML_ESCAPE_H
#define UI_HTML_ESCAPE_H

#include "lib/textbuf.h"

/* Append `before` and `after` as markup, and `text` as text, also fit for a quoted attribute. */
void html__wrap(struct textbuf *html, const char *before, const char *text, const char *after);

#endif
