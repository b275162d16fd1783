// SPDX-License-Identifier: GPL-2.0-only
#include "lib/textbuf.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void textbuf__deinit(struct textbuf *buffer)
{
	vec__deinit(buffer);
}

void textbuf__add_bytes(struct textbuf *buffer, const char *bytes, size_t size)
{
	vec__reserve(buffer, buffer->len + size + 1);
	memcpy(buffer->items + buffer->len, bytes, size);
	buffer->len += size;
	buffer->items[buffer->len] = '\0';
}

void textbuf__add(struct textbuf *buffer, const char *text)
{
	textbuf__add_bytes(buffer, text, strlen(text));
}

void textbuf__printf(struct textbuf *buffer, const char *format, ...)
{
	size_t length = 64;

	do {
		va_list arguments;

		vec__reserve(buffer, buffer->len + length + 1);
		va_start(arguments, format);
		length = vsnprintf(buffer->items + buffer->len, buffer->capacity - buffer->len,
				   format, arguments);
		va_end(arguments);
	} while (buffer->len + length >= buffer->capacity);
	buffer->len += length;
}

void textbuf__truncate(struct textbuf *buffer, size_t len)
{
	if (len < buffer->len) {
		buffer->len = len;
		buffer->items[len] = '\0';
	}
}
