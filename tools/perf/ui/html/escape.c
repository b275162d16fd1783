// SPDX-License-Identifier: GPL-2.0-only
#include "ui/html/escape.h"

#include <string.h>

void html__wrap(struct textbuf *html, const char *before, const char *text, const char *after)
{
	textbuf__add(html, before);
	while (*text) {
		size_t plain = strcspn(text, "&<>\"'");

		textbuf__add_bytes(html, text, plain);
		text += plain;
		if (*text)
			textbuf__printf(html, "&#%d;", *text++);
	}
	textbuf__add(html, after);
}
