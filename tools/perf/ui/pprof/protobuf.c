// SPDX-License-Identifier: GPL-2.0-only
#include "ui/pprof/protobuf.h"

#define WIRE_TYPE_BITS 3
#define VARINT_BITS 7
#define VARINT_MORE 0x80

enum wire_type {
	WIRE_VARINT = 0,
	WIRE_LENGTH_PREFIXED = 2,
};

void protobuf__add_varint(struct textbuf *message, u64 value)
{
	do {
		char byte = (char)(value >= VARINT_MORE ? value | VARINT_MORE : value);

		textbuf__add_bytes(message, &byte, 1);
		value >>= VARINT_BITS;
	} while (value);
}

void protobuf__add_number(struct textbuf *message, unsigned int field, u64 value)
{
	protobuf__add_varint(message, field << WIRE_TYPE_BITS | WIRE_VARINT);
	protobuf__add_varint(message, value);
}

void protobuf__add_bytes(struct textbuf *message, unsigned int field, const char *bytes,
			 size_t size)
{
	protobuf__add_varint(message, field << WIRE_TYPE_BITS | WIRE_LENGTH_PREFIXED);
	protobuf__add_varint(message, size);
	textbuf__add_bytes(message, bytes, size);
}

void protobuf__move_in(struct textbuf *message, unsigned int field, struct textbuf *inner)
{
	protobuf__add_bytes(message, field, textbuf__text(inner), inner->len);
	textbuf__deinit(inner);
}
