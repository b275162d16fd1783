/* SPDX-License-Identifier: GPL-2.0-only */
/* --html: one page that needs no network and runs no script. */
#ifndef UI_HTML_PAGE_H
#define UI_HTML_PAGE_H

#include "ui/html/escape.h"
#include "util/advice/advice.h"
#include "util/view/source-files.h"

/* Append the whole page. Hot lines are quoted from `sources`, which reads files as needed. */
void html_page__write(struct type_view *view, const struct advice *advice,
		      struct source_files *sources, struct html *html);

#endif
