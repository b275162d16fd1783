/* SPDX-License-Identifier: GPL-2.0-only */
/* A string that grows. A zeroed one is empty. */
#ifndef LIB_TEXTBUF_H
#define LIB_TEXTBUF_H

#include "lib/vec.h"

struct textbuf {
	char *items;
	size_t len, capacity; /* `len` does not count the terminating NUL */
};

/* Free the text, and leave the buffer empty and usable. */
void textbuf__deinit(struct textbuf *buffer);
/* Append `size` bytes. They must not lie in the buffer itself, which may move. */
void textbuf__add_bytes(struct textbuf *buffer, const char *bytes, size_t size);
/* Append a string, which must not lie in the buffer. */
void textbuf__add(struct textbuf *buffer, const char *text);
/* Append what printf() would print. No argument may lie in the buffer. */
__printf(2, 3) void textbuf__printf(struct textbuf *buffer, const char *format, ...);
/* Keep only the first `len` bytes. A shorter text is left alone. */
void textbuf__truncate(struct textbuf *buffer, size_t len);

/* The text, terminated and never NULL. It is valid until the buffer next changes. */
static inline const char *textbuf__text(const struct textbuf *buffer)
{
	return buffer->len ? buffer->items : "";
}

#endif
