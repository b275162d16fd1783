/* SPDX-License-Identifier: GPL-2.0-only */
/* A string that grows. A zeroed one is empty. */
#ifndef LIB_TEXTBUF_H
#define LIB_TEXTBUF_H

#include "lib/vec.h"

struct textbuf {
	char *items;
	size_t len, capacity;
};

void textbuf__deinit(struct textbuf *buffer);
void textbuf__add_bytes(struct textbuf *buffer, const char *bytes, size_t size);
void textbuf__add(struct textbuf *buffer, const char *text);
__printf(2, 3) void textbuf__printf(struct textbuf *buffer, const char *format, ...);
void textbuf__truncate(struct textbuf *buffer, size_t len);

static inline const char *textbuf__text(const struct textbuf *buffer)
{
	return buffer->len ? buffer->items : "";
}

#endif
