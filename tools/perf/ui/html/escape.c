// SPDX-License-Identifier: GPL-2.0-only
#include "ui/html/escape.h"

#include <string.h>

#include "util/short-names.h"

void html__deinit(struct html *html)
{
	textbuf__deinit(&html->text);
}

void html__quote(struct html *html, const char *before, const char *text, const char *after)
{
	textbuf__add(&html->text, before);
	while (*text) {
		size_t plain = strcspn(text, "&<>\"'");

		textbuf__add_bytes(&html->text, text, plain);
		text += plain;
		if (*text)
			textbuf__printf(&html->text, "&#%d;", *text++);
	}
	textbuf__add(&html->text, after);
}

void html__wrap(struct html *html, const char *before, const char *text, const char *after)
{
	struct textbuf shown __cleanup(textbuf__deinit) = { 0 };

	textbuf__add(&shown, text);
	if (html->short_names)
		short_names__apply(&shown, 0);
	html__quote(html, before, textbuf__text(&shown), after);
}
